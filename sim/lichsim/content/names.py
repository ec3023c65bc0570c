"""Matches the names that people type to the keys that they mean."""

import difflib
import functools
import unicodedata
from collections.abc import Iterable, Mapping

from lichsim.content.numerals import shown
from lichsim.errors import InputError

Choices = Mapping[str, Iterable[str]] | Iterable[str]
"""The valid keys. In a mapping, each key comes with the other names that it answers to."""


@functools.lru_cache(maxsize=1 << 14)
def fold(name: str) -> str:
    """Return a name without its case, accents, spaces and punctuation, for comparing."""
    return "".join(letter for letter in unicodedata.normalize("NFKD", name).casefold() if letter.isalnum())


def as_key(name: str) -> str:
    """Return the form in which a new name is stored, so that its case and its Unicode form change no result."""
    return " ".join(unicodedata.normalize("NFC", name.lower()).split())


def _spellings(choices: Choices) -> dict[str, set[str]]:
    """Return all the folded names of each key, with and without a leading "the"."""
    spellings = {}
    for key in choices:
        names = [key, *choices[key]] if isinstance(choices, Mapping) else [key]
        bare = [name[4:] for name in names if name.lower().startswith(("the ", "the-"))]
        spellings[key] = {fold(name) for name in names + bare}
    return spellings


def exactly(text: str, choices: Choices) -> str | None:
    """Return the key that `text` spells in full, or the only key with that other name. Return None if there is none."""
    if text in choices or not fold(text):
        return text if text in choices else None
    found = [key for key in choices if fold(key) == fold(text)]
    if not found and isinstance(choices, Mapping):
        found = [key for key, names in _spellings(choices).items() if fold(text) in names]
    return found[0] if len(found) == 1 else None


def nearest(text: str, choices: Choices) -> str | None:
    """Return the key that `text` is most likely a misspelling of, or None if none is close."""
    owners = {name: key for key, names in _spellings(choices).items() for name in names}
    close = difflib.get_close_matches(fold(text), owners, n=1, cutoff=0.6)
    return owners[close[0]] if close else None


def advice(text: str, choices: Choices) -> str:
    """Return sentences that say what to write instead of `text`."""
    guess = nearest(text, choices)
    keys = list(choices)
    listed = ", ".join(keys[:40]) + (", ..." if len(keys) > 40 else "")
    return (f"Did you mean '{guess}'? " if guess else "") + f"Choose from: {listed}."


def match(text: str, choices: Choices, what: str) -> str:
    """Return the key that `text` names, in full or by a unique prefix.

    Raises InputError if there is none or several. `what` is the kind of thing that is named, for the message.
    """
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
    """Return the key that each text names. Raises InputError if one is unknown or is named twice."""
    keys = [match(text, choices, what) for text in texts]
    for key in keys:
        if keys.count(key) > 1:
            raise InputError(f"the {what} '{key}' is named twice. Name each one once.")
    return keys
