"""Names the entrants of a run, which are its decks, and reads the teams that they form."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import PurePath

from lichsim.constants import SEPARATOR
from lichsim.content.names import exactly, fold, match
from lichsim.errors import InputError
from lichsim.games.wow_tcg.content.schema import Content
from lichsim.games.wow_tcg.engine.codes import MAX_PLAYERS
from lichsim.text import setting

_LONGEST_NAME = 60
_TEAM_FORMS = "Write A+B,C+D, or 2v2 to take the decks in order."


def is_path(text: str) -> bool:
    """Return whether a text looks like the path of a file, and not like the name of a deck."""
    return bool(re.search(r"[/\\]|\.[a-z]\w*$", text, re.IGNORECASE))


def file_key(path: str | PurePath) -> str:
    """Return the key of the deck in a file: the file's stem, made fit for a cell's key and a dotted path."""
    words = re.findall(r"[^\W_]+_*", unicodedata.normalize("NFC", PurePath(path).stem.lower().replace("'", "")))
    return "-".join(words).replace("_-", "_")[:_LONGEST_NAME] or "deck"


def deck_names(content: Content) -> dict[str, list[str]]:
    """Return the full name of each deck by its key, in the form that `names.match` takes."""
    return {key: [deck.name] for key, deck in content.decks.items()}


def deck_key(content: Content, text: str) -> str:
    """Return the key of the deck that a name or a path stands for. Raises InputError for an unknown name."""
    if text in content.decks:
        return text
    if is_path(text):
        return file_key(text)
    try:
        return match(text, deck_names(content), "deck")
    except InputError as error:
        raise InputError(f"deck: {error} Or give the path of a deck list.") from None


def entrant_names(keys: Sequence[str]) -> list[str]:
    """Return a different name for each of some decks, by numbering the repeats, as in "mage" and "mage-2".

    Names that differ only in case or punctuation count as repeats, since the content cannot tell such keys apart.
    """
    stems, names = [re.sub("[+/,]", "-", key) for key in keys], list[str]()
    for stem in stems:
        name, number = stem, 1
        while exactly(name, names) or (number > 1 and exactly(name, stems)):
            number += 1
            name = f"{stem}-{number}"
        names.append(name)
    return names


def _sizes(teams: Sequence[str]) -> list[int] | None:
    """Return the team sizes in a shape such as "2v2", or None if the teams are given by name."""
    is_shape = len(teams) == 1 and re.fullmatch(r"\d{1,2}(vs?\d{1,2})+", fold(teams[0]), re.ASCII)
    return [int(size) for size in re.findall(r"\d+", teams[0])] if is_shape else None


def _members(team: str) -> list[str]:
    return [name.strip() for name in team.split(SEPARATOR)]


def named_in(teams: Sequence[str]) -> list[str]:
    """Return the decks that the teams name, which is none for a shape such as "2v2"."""
    return [] if _sizes(teams) else [name for team in teams for name in _members(team)]


def team_sizes(teams: Sequence[str]) -> list[int]:
    """Return the size of each team. Raises InputError if such teams cannot play."""
    sizes = _sizes(teams) or [len(_members(team)) for team in teams]
    if len(sizes) < 2 or min(sizes) < 2:
        raise InputError(f"teams: there must be two teams or more, of two decks or more. {_TEAM_FORMS}")
    if len(set(sizes)) > 1:
        raise InputError("teams: they sit alternately, so they must be of one size. Move a deck, or add one.")
    if sum(sizes) > MAX_PLAYERS:
        raise InputError(f"teams: that is {sum(sizes)} players, and the most is {MAX_PLAYERS}. Name fewer.")
    return sizes


def _entrant(text: str, entrants: Sequence[str]) -> str:
    """Return the entrant that a team names by its name, its number or its file."""
    if known := exactly(text, entrants):
        return known
    if text.isdecimal():
        if not 1 <= int(text[:9]) <= len(entrants):
            raise InputError(f"teams: there is no deck {text}. Count them from 1 to {len(entrants)}.")
        return entrants[int(text) - 1]
    try:
        return match(file_key(text) if is_path(text) else text, entrants, "deck")
    except InputError as error:
        raise InputError(f"teams: {error}") from None


def teams_of(teams: Sequence[str], entrants: Sequence[str]) -> list[list[str]]:
    """Return the entrants of each team. Raises InputError unless every entrant is in exactly one."""
    sizes = team_sizes(teams)
    if sum(sizes) != len(entrants):
        fix = f"Give {setting('deck')} for each player."
        raise InputError(f"teams: these need {sum(sizes)} decks, not {len(entrants)}. {fix}")
    order = [_entrant(text, entrants) for text in named_in(teams)] or list(entrants)
    for entrant in order:
        if order.count(entrant) > 1:
            raise InputError(f"teams: '{entrant}' is named twice. Name each of these once: {', '.join(entrants)}.")
    return [order[first : first + sizes[0]] for first in range(0, len(order), sizes[0])]
