"""The entries that every layout of a deck list is read into, and the headings that divide a list."""

import re
from enum import Enum, IntEnum, auto
from typing import NamedTuple

from lichsim.content.names import fold
from lichsim.errors import InputError

MAX_LINES = 2000
COUNT_WORDS = ("count", "qty", "quantity", "copies", "owned", "have", "amount", "number", "num", "no")
"""A column or attribute of counts has one of these names. "number" comes late, as it may be a collector's number."""
TIMES = "[x\N{MULTIPLICATION SIGN}*]"
_COUNT = re.compile(rf"{TIMES}? ?(\d{{1,9}})(?:\.0+|,00?)?(?:e\+?0+)? ?{TIMES}?", re.IGNORECASE)


class Board(Enum):
    """A part of a list."""

    MAIN = auto()
    SIDE = auto()
    MAYBE = auto()
    """These are cards under consideration, tokens and the like, to which no deck rule applies."""


class Role(Enum):
    """What the layout of a list says about one of its lines, before the name on it is looked up."""

    CARD = auto()
    HERO = auto()
    """The line is marked as the hero."""
    REMARK = auto()
    """The line is a comment that starts with the word hero, so it may name one."""
    TITLE = auto()
    """The line holds words above a table."""
    OPENING = auto()
    """The line has no count and stands above every card, so it could be a title or a card."""


class Gap(IntEnum):
    """What stands between an entry and the one before. Where several things do, the last in this order counts."""

    NONE = auto()
    BLANK = auto()
    """There is a blank line, or a line of dashes."""
    COMMENT = auto()
    """There are words that do not say which board follows."""
    CARD_TYPE = auto()
    """There is a heading such as Allies."""
    SIDE_HINT = auto()
    """There are words about a side deck, which may or may not be its heading."""
    UNKNOWN_ZONE = auto()
    """An XML zone starts, and its name does not say whether it is played."""
    BOARD = auto()
    """There is a heading such as Main deck or Sideboard."""


class Entry(NamedTuple):
    """One line or element of a list that may name a card. `copies` is None if it gives no count."""

    line: int
    name: str
    copies: int | None = None
    role: Role = Role.CARD
    board: Board = Board.MAIN
    has_empty_cell: bool = False
    """The cell for the count is empty, which could mean no copies or one."""
    gap: Gap = Gap.NONE
    heading_line: int = 0
    """The heading that names the entry's board is on this line. It is 0 if no heading does."""


_FORGE_SECTIONS = ("planes", "schemes", "conspiracy", "dungeon", "attractions", "contraptions")
"""Forge writes these sections even when they are empty. They are headings only within square brackets."""
BOARD_WORDS = {
    **dict.fromkeys(("main", "maindeck", "mainboard", "deck", "decklist", "library"), Board.MAIN),
    **dict.fromkeys(("side", "sideboard", "sidedeck", "sb", "reserve", "reserves", "companion"), Board.SIDE),
    **dict.fromkeys(("maybe", "maybes", "maybeboard", "maybedeck", "considering", "wishlist"), Board.MAYBE),
    **dict.fromkeys(("token", "tokens", "scratchpad", "acquireboard", *_FORGE_SECTIONS), Board.MAYBE),
}
HERO_WORDS = {"hero", "heroes", "startinghero", "starting", "commander", "commandzone", "avatar"}
"""Programs that were made for Magic have no place for a hero but that of a commander or an avatar."""
TYPE_WORDS = {
    *("ability", "abilities", "ally", "allies", "armor", "armors", "armour", "weapon", "weapons", "item", "items"),
    *("equipment", "quest", "quests", "resource", "resources", "location", "locations"),
}
_LONGEST_HEADING = 80
"""A line with more characters than this is prose. Dashes and the like on either side do not count."""
_NEUTRAL_WORDS = {"total", "cards", "metadata", "about", "other"}
_HEADINGS = {*BOARD_WORDS, *HERO_WORDS, *TYPE_WORDS, *_NEUTRAL_WORDS}
SIDE_HINT = re.compile(r"(?:side|maybe)[ -]?(?:board|deck)|^\W*(?:sb|side)\b", re.IGNORECASE)
_QUALIFIED_BOARD = re.compile(
    r"[\W\d_]*+(?:my |the )?(side[ -]?(?:board|deck)|maybe[ -]?board)\W*?"
    r"(?:\(.*\)|\b(?:vs|versus|against|for|none|empty)\b.*)?\W*",
    re.IGNORECASE,
)


def count_in(cell: str) -> int | None:
    """Return the count that a text such as 4, 4x or 4.0 gives, or None if it is no count."""
    found = _COUNT.fullmatch(cell)
    return int(found[1]) if found else None


def heading_in(text: str) -> str | None:
    """Return the word of a heading such as `4 Allies` or `== Side deck (10 cards) ==`, or None if it is no heading."""
    if len(text := text.strip("=-*_~#/ ")) > _LONGEST_HEADING:
        return None
    if qualified := _QUALIFIED_BOARD.fullmatch(text):
        return fold(qualified[1])
    word = re.sub(r"\d", "", fold(text))
    if word in _FORGE_SECTIONS and not text.startswith("["):
        return None
    return next((candidate for candidate in (word, re.sub("^cards|cards?$", "", word)) if candidate in _HEADINGS), None)


def board_aside(text: str) -> Board | None:
    """Return the board that a cell or a remark on a card's line names, unless that is the main deck or none.

    Raises an InputError if it speaks of a side deck without plainly naming one.
    """
    # A word such as Companion or Token could as well be the user's own name for a group of cards.
    board = BOARD_WORDS.get(fold(text)) if re.match("side|sb|maybe|considering|reserve", fold(text)) else None
    if board is None and SIDE_HINT.search(text):
        raise InputError(
            f"it is unclear whether {text.strip()[:60]!r} marks cards that are not played. "
            'Remove those words, and list any such cards under a line that says "Sideboard".'
        )
    return board
