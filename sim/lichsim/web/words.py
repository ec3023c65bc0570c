"""Words the library's sentences for a page, with the glossary a hover away. Users' text stays text."""

import re
from collections.abc import Callable, Iterable
from datetime import datetime
from typing import Any

from markupsafe import Markup, escape

from lichsim.analysis.words import ASSUMED_MARK, whole_percent
from lichsim.text import capitalized, counted, for_shell, without_controls

_RANGE = "The true number probably lies in this range. It allows for the luck of the games, and for nothing else."
_ASSUMED = "No source gives this value, so a stand-in is played. You can type in your own box in the Workshop."
GLOSSARY = {
    "win rate": "The share of games that were won.",
    "points": "A difference between win rates. From 50% to 54% is 4 points.",
    "95% interval": _RANGE,
    "bots": "The programs that play in place of people.",
    "skill": "From 0 to 100, how well the bots play. Novice, casual and regular win 30, 50 and 70% on normal.",
    "lineups": "The ways to fill the seats with heroes.",
    "assumed values": _ASSUMED,
    ASSUMED_MARK: _ASSUMED,
    "seed": "A number that decides every die and card. The same seed gives the same games.",
    "capped": "Stopped because it ran too long. Such a game is neither won nor lost.",
    "even share": "What each side would win if all were equally good.",
}
_TERMS = re.compile(rf"(?<!\w)({'|'.join(map(re.escape, GLOSSARY))})(?!\w)", re.IGNORECASE)
_TERM = Markup('<abbr tabindex="0" data-bs-toggle="tooltip" data-bs-title="{}">{}</abbr>')
_WORDED_FOR_A_PAGE: dict[str, str | Callable[[re.Match[str]], str]] = {
    r" See `lichsim show assumptions`\.": " You can type in your own box in the Workshop.",
    r"this key is missing\. Add it\.": "fill this in.",
    r" Separate them with commas.*": " Tick that many.",
    r", with `policy=\['A', 'B'\]` or `mistakes=\[0, 0\.1\]`": " too",
    r"For example, in \[[^]]*\] write:\s*": "For example: ",
    r"^[a-z]+_[a-z_]+(?=:| is )": lambda key: key[0].replace("_", " "),
    r"(?:(?<=change )|(?<=; ))[a-z]+\.[^.\s]+\.(\S+)(?= from )": lambda path: _in_words(path[1]),
}
"""The library writes for people who edit files. This says the same to those who use menus."""


def _in_words(path: str) -> str:
    """Return the path of a card's value without the steps that only a file needs, such as "storm bolt: amount"."""
    keys = [key for key in path.split(".") if key not in ("abilities", "effects") and not key.isdecimal()]
    return ": ".join(keys).replace("-", " ").replace("_", " ")


def _code(code: str) -> Markup:
    """Return a setting as the form's field that it is, and any other code as it is typed."""
    if setting := re.fullmatch(r"([a-z_]+)=(.*)", code):
        return Markup("<em>{}</em>").format(": ".join(filter(None, [setting[1], setting[2].strip("'")])))
    return Markup("<code>{}</code>").format(for_shell(f"`{code}`").strip("`"))


def _explained(text: str) -> Markup:
    # Splitting on a group puts the terms at the odd places.
    return Markup().join(
        _TERM.format(GLOSSARY[piece.lower()], piece) if place % 2 and piece.lower() in GLOSSARY else piece
        for place, piece in enumerate(_TERMS.split(text))
    )


def sentence(text: str, with_glossary: bool = True) -> Markup:
    """Return a sentence as HTML."""
    for pattern, ours in _WORDED_FOR_A_PAGE.items():
        text = re.sub(pattern, ours, text)
    starts_with_a_file = re.match(r"\S+\.\w", text)
    pieces = re.split(r"`([^`\n]+)`", without_controls(text if starts_with_a_file else capitalized(text)))
    plain = _explained if with_glossary else escape
    return Markup().join(_code(piece) if place % 2 else plain(piece) for place, piece in enumerate(pieces))


def outline(lines: Iterable[str]) -> list[tuple[str, list[str]]]:
    """Return each line of a text for the terminal, with the indented lines that follow it."""
    parts: list[tuple[str, list[str]]] = []
    for line in filter(None, lines):
        if line.startswith(" ") and parts:
            parts[-1][1].append(line.strip())
        else:
            parts.append((line, []))
    return parts


def _when(time: float) -> str:
    return f"{datetime.fromtimestamp(time):%d %b %Y, %H:%M}".lstrip("0")


FILTERS: dict[str, Callable[..., Any]] = {
    "outline": outline,
    "when": _when,
    "percent": whole_percent,
    "counted": counted,
    "capitalized": capitalized,
}
