"""A card that is added to the content needs a test in this folder."""

import ast
from pathlib import Path

from lichsim.games.wow_tcg.content.schema import boxed_content


def words_in_strings(path):
    nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
    # A docstring that happens to say "heal" or "charge" tests nothing.
    docstrings, words = set(), set()
    for node in nodes:
        if isinstance(node, ast.Expr):
            docstrings.add(node.value)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in docstrings:
            words.update(node.value.split())
    return words


def test_every_supported_hero_and_card_is_named_by_a_test():
    content, here = boxed_content(), Path(__file__)
    named = {word for path in here.parent.glob("test_*.py") if path != here for word in words_in_strings(path)}
    supported = {*content.heroes, *(key for key, card in content.cards.items() if not card.unsupported)}
    assert sorted(supported - named) == []
