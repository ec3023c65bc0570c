"""Writes docs/effects.md and the JSON Schema from the vocabulary's one definition. With --check, it only compares."""

import inspect
import json
import re
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

import jinja2
from pydantic import BaseModel

from lichsim.api.queries import explanations
from lichsim.experiment.content_schema import field_descriptions, schema_of_content
from lichsim.experiment.layers import read_content
from lichsim.games.lich_king.content import effect_words, vocabulary, words
from lichsim.games.lich_king.game import GAME
from lichsim.text import capitalized

ROOT = Path(__file__).parents[1]
TEMPLATE, EXAMPLES = Path(__file__).with_name("effects.md.jinja"), ROOT / "experiments" / "homebrew" / "showcase.toml"
KEY_GROUPS = {
    "heroes": ("who", "heroes"),
    "place": ("where", "around", "having", "other"),
    "count": ("amount", "per", "every"),
}
"""Keys that mostly come together, which the tables name as one."""
STAND_INS = {
    **dict.fromkeys(("amount", "number", "size", "fully"), "N"),
    **dict.fromkeys(("among", "each", "to", "origin", "a_space", "space"), "a place"),
    **{"up_to": "up to N", "signed": "±N", "how_often": "N times", "cards": "N cards", "dice": "dice"},
    **{"s": "s", "es": "es", "ies": "ies", "more": "more", "less": "more", "raise": "advance", "forward": "forward"},
    **{"who": "a hero", "actor": "you", "actors": "your", "rolls": "fight, quest or rest", "card": "a card"},
    **{"quest": "a quest", "quests": "a quest", "end": "top", "pile": "hero discard pile", "of_any": "N"},
    **{"next": "the next time", "own": "your"},
}
"""What the page shows for the blanks in a card's wording. Any other blank is left out."""


def quoted(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def table(headings: list[str], rows: Iterable[Iterable[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(f"| {' | '.join(' '.join(cell.split()) for cell in line)} |" for line in lines)


def card_words(wording: str) -> str:
    """Return a wording with plain stand-ins for its blanks."""
    text = re.sub(r"{(\w+)}", lambda blank: STAND_INS.get(blank[1], ""), re.sub(r"\[(\w+)]", r"\1", wording))
    return capitalized(" ".join(text.split()))


def keys_of(model: type[BaseModel]) -> str:
    """Return a table of the keys that a model itself defines."""
    described = dict(field_descriptions(model))
    return table(["Key", "Meaning"], ([f"`{key}`", described[key]] for key in inspect.get_annotations(model)))


def words_of(heading: str, definitions: Mapping[str, object]) -> str:
    """Return a table of some words. Each has its wording on a card, if it has one, and then its meaning."""

    def meaning(definition: object) -> str:
        if isinstance(definition, str):
            return definition
        wording = card_words(getattr(definition, "wording", "")).removesuffix(".")
        return f"{wording}{'.' * bool(wording)} {getattr(definition, 'meaning', '')}"

    return table([heading, "Meaning"], ([f"`{word}`", meaning(own)] for word, own in definitions.items()))


def triggers() -> str:
    rows = (
        [f"`{when}`", card_words(word.opening), word.meaning, quoted(word.during)]
        for when, word in words.TRIGGERS.items()
    )
    return table(["`when`", "A card says", "Notes", "`during`"], rows)


def effects(group: Mapping[str, effect_words.EffectWord]) -> str:
    """Return a table of some effects, each with the keys that it takes."""

    def keys(word: effect_words.EffectWord) -> str:
        whole = [name for name, own in KEY_GROUPS.items() if set(own) <= set(word.keys)]
        single = [key for key in word.keys if not any(key in KEY_GROUPS[name] for name in whole)]
        return ", ".join(filter(None, [*(f"*{name}*" for name in whole), quoted(single)]))

    def meaning(word: effect_words.EffectWord) -> str:
        notes = [f"Only with {quoted(word.triggers)}." * bool(word.triggers), f"At most {word.most}." * bool(word.most)]
        return " ".join([word.meaning, *notes])

    if any(word.rolls for word in group.values()):
        rows = (
            [f"`{do}`", card_words(word.wording), meaning(word), quoted(word.rolls), keys(word)]
            for do, word in group.items()
        )
        return table(["`do`", "A card says", "Notes", "`during`", "Its keys"], rows)
    return table(
        ["`do`", "A card says", "Notes", "Its keys"],
        ([f"`{do}`", card_words(word.wording), meaning(word), keys(word)] for do, word in group.items()),
    )


def recipe(path: str) -> str:
    """Return one ability of the example file, under the sentence that `check` says of it."""
    found = re.search(rf"^\[{re.escape(path)}]\n(?:.+\n)+", EXAMPLES.read_text(encoding="utf-8"), re.MULTILINE)
    assert found, f"{EXAMPLES.name} has no {path}."
    sentence = explanations(GAME, read_content(GAME, [EXAMPLES], {}))[path]
    return f"> {sentence}\n\n```toml\n{found[0]}```"


def files() -> dict[Path, str]:
    template = jinja2.Template(
        TEMPLATE.read_text(encoding="utf-8"), undefined=jinja2.StrictUndefined, keep_trailing_newline=True
    )
    helpers = {own.__name__: own for own in (quoted, keys_of, words_of, triggers, effects, recipe)}
    page = template.render(**helpers, words=words, effect_words=effect_words, models=vocabulary, key_groups=KEY_GROUPS)
    schema = json.dumps(schema_of_content(GAME), indent=1) + "\n"
    return {ROOT / "docs" / "effects.md": page, ROOT / "docs" / "lich-king.schema.json": schema}


if __name__ == "__main__":
    for path, text in files().items():
        if "--check" not in sys.argv:
            path.write_text(text, encoding="utf-8")
        elif path.read_text(encoding="utf-8") != text:
            sys.exit(f"{path.relative_to(ROOT)} is out of date. Run: make docs")
