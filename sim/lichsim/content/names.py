"""Matching the names that people type."""

import difflib
import functools
import unicodedata
from collections.abc import Iterable, Mapping

from lichsim.content.numerals import shown
from lichsim.errors import InputError

Choices = Mapping[str, Iterable[str]] | Iterable[str]
"""Keys, each with the other names that it answers to if this is a mapping."""


@functools.lru_cache(maxsize=1 << 14)
def fold(name: str) -> str:
    """Drop case, accents, spaces and punctuation."""
    return "".join(letter for letter in unicodedata.normalize("NFKD", name).casefold() if letter.isalnum())


def as_key(name: str) -> str:
    """How a new name is stored, so that its case and its Unicode form change no result."""
    return " ".join(unicodedata.normalize("NFC", name.lower()).split())


def _spellings(choices: Choices) -> dict[str, set[str]]:
    spellings = {}
    for key in choices:
        names = [key, *choices[key]] if isinstance(choices, Mapping) else [key]
        bare = [name[4:] for name in names if name.lower().startswith(("the ", "the-"))]
        spellings[key] = {fold(name) for name in names + bare}
    return spellings


def exactly(text: str, choices: Choices) -> str | None:
    """The key that `text` spells in full or, failing that, the only one with such another name."""
    if text in choices or not fold(text):
        return text if text in choices else None
    found = [key for key in choices if fold(key) == fold(text)]
    if not found and isinstance(choices, Mapping):
        found = [key for key, names in _spellings(choices).items() if fold(text) in names]
    return found[0] if len(found) == 1 else None


def nearest(text: str, choices: Choices) -> str | None:
    """The key that `text` is most likely a misspelling of."""
    owners = {name: key for key, names in _spellings(choices).items() for name in names}
    close = difflib.get_close_matches(fold(text), owners, n=1, cutoff=0.6)
    return owners[close[0]] if close else None


def advice(text: str, choices: Choices) -> str:
    """What to write instead of `text`, as whole sentences."""
    guess = nearest(text, choices)
    keys = list(choices)
    listed = ", ".join(keys[:40]) + (", ..." if len(keys) > 40 else "")
    return (f"Did you mean '{guess}'? " if guess else "") + f"Choose from: {listed}."


def match(text: str, choices: Choices, what: str) -> str:
    """The key that `text` names: exactly if it can, otherwise by a unique prefix."""
    wanted = fold(text)
    spellings = _spellings(choices)
    found = (
        [key for key in spellings if fold(key) == wanted]
        or [key for key, names in spellings.items() if wanted in names]
        or [key for key, names in spellings.items() if wanted and any(n.startswith(wanted) for n in names)]
    )
    if len(found) == 1:
        return found[0]
    if found:
        raise InputError(f"{shown(text)} could be more than one {what}: {', '.join(found)}. Write more of the name.")
    raise InputError(f"unknown {what} {shown(text)}. {advice(text, choices)}")


def match_each(texts: Iterable[str], choices: Choices, what: str) -> list[str]:
    """Match every name of a list in which none may stand twice."""
    keys = [match(text, choices, what) for text in texts]
    for key in keys:
        if keys.count(key) > 1:
            raise InputError(f"the {what} '{key}' is named twice. Name each one once.")
    return keys
