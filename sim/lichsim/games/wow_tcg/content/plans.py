"""Reads the plans by which decks use their side decks in a match."""

import logging
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lichsim.content.names import exactly, fold, match
from lichsim.content.numerals import shown
from lichsim.content.reading import read_toml
from lichsim.errors import InputError
from lichsim.games.wow_tcg.content.schema import OTHERS, Content
from lichsim.games.wow_tcg.content.teams import file_key, is_path
from lichsim.text import listed

logger = logging.getLogger("lichsim")
Plans = dict[str, dict[str, int]]
"""For each opponent, the copies of each card that come in or, where negative, go out."""
_FORM = 'Write a table such as [mine.elendril], with out = ["2 Vanquish"] and in = ["2 Frost Shock"].'
_SIGNS = {"in": 1, "out": -1}


def _swaps(content: Content, table: Any) -> dict[str, int]:
    """Return the changes in one table of a plan file."""
    if not isinstance(table, dict):
        raise InputError(f"this is not a plan. {_FORM}")
    names, changes = {key: [card.name] for key, card in content.cards.items() if not card.is_unknown}, Counter[str]()
    for way, lines in table.items():
        if fold(way) not in _SIGNS:
            raise InputError(f"unknown key {shown(way)}. {_FORM}")
        for line in lines if isinstance(lines, list) else [lines]:
            if not (parts := re.fullmatch(r"\s*(\d{1,2}) ?x?\s+(.+)", str(line))):
                raise InputError(f"{shown(line)} does not start with a count. {_FORM}")
            changes[match(parts[2].strip(), names, "card")] += _SIGNS[fold(way)] * int(parts[1])
    return {key: change for key, change in changes.items() if change}


def read_plans(path: Path, content: Content, entrants: Sequence[str]) -> dict[str, Plans]:
    """Return the plans of each entrant that has any. Raises InputError if the file is wrong, or names none of them.

    One file can serve many runs, so a deck that is not playing only gets a note.
    """
    plans, absent = dict[str, Plans](), list[str]()

    def entrant(name: str, others: Sequence[str] = ()) -> str | None:
        found = exactly(file_key(name) if is_path(name) else name, [*entrants, *others])
        absent.extend([name] * (found is None))
        return found

    for deck, tables in read_toml(path).items():
        if not isinstance(tables, dict) or _SIGNS.keys() & map(fold, tables):
            raise InputError(f"{path}: {deck} must name a deck and its opponent. {_FORM}")
        owner = entrant(deck)
        for opponent, table in tables.items():
            if owner and (rival := entrant(opponent, [OTHERS])):
                if rival in plans.setdefault(owner, {}):
                    raise InputError(f"{path}: {owner} has two plans against {rival}. Keep one.")
                try:
                    plans[owner][rival] = _swaps(content, table)
                except InputError as error:
                    raise InputError(f"{path}: {deck}.{opponent}: {error}") from None
    if not plans:
        hint = f"It names {listed(sorted({*absent}))}." if absent else _FORM
        raise InputError(f"{path} has no plan for a match among these decks: {listed(list(entrants))}. {hint}")
    if absent:
        logger.warning("%s names decks that are not playing, so that is left out: %s.", path, listed(sorted({*absent})))
    return plans
