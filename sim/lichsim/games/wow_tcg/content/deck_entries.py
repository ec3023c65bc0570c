"""What every layout of a deck list comes down to, and the headings that divide one."""

import re
from enum import Enum, IntEnum, auto
from typing import NamedTuple

from lichsim.content.names import fold
from lichsim.errors import InputError

MAX_LINES = 2000
COUNT_WORDS = ("count", "qty", "quantity", "copies", "amount", "number", "num", "no")
"""What a column or an attribute of counts is called, likeliest first: beside a count, a number is the collector's."""
TIMES = "[x\N{MULTIPLICATION SIGN}*]"
_COUNT = re.compile(rf"{TIMES}? ?(\d{{1,9}})(?:\.0+|,00?)?(?:e\+?0+)? ?{TIMES}?", re.IGNORECASE)


class Board(Enum):
    """A part of a list. Only the main deck is played."""

    MAIN = auto()
    SIDE = auto()
    MAYBE = auto()
    """Cards under consideration, tokens and the like, to which no deck rule applies."""


class Role(Enum):
    CARD = auto()
    HERO = auto()
    """Marked as the hero."""
    REMARK = auto()
    """A comment that starts with the word hero. It may name one."""
    TITLE = auto()
    """Words above a table."""
    OPENING = auto()
    """Words with no count, above every card: a title or a card."""


class Gap(IntEnum):
    """What stands between an entry and the one before. Where several things do, the last in this order counts."""

    NONE = auto()
    BLANK = auto()
    """A blank line, or a rule such as -----."""
    COMMENT = auto()
    """Words that do not say which board follows."""
    CARD_TYPE = auto()
    """A heading such as Allies."""
    SIDE_HINT = auto()
    """Words that speak of a side deck, and may or may not be its heading."""
    UNKNOWN_ZONE = auto()
    """The start of an XML zone whose name does not say whether it is played."""
    BOARD = auto()
    """A heading such as Main deck or Sideboard."""


class Entry(NamedTuple):
    line: int
    name: str
    copies: int | None = None
    role: Role = Role.CARD
    board: Board = Board.MAIN
    has_empty_cell: bool = False
    """True if the cell for its count is empty, which could mean none or one."""
    gap: Gap = Gap.NONE
    heading_line: int = 0
    """The line of the heading that names its board. It is 0 if there is none, or if its own line names the board."""


_FORGE_SECTIONS = ("planes", "schemes", "conspiracy", "dungeon", "attractions", "contraptions")
"""Forge writes these even when they are empty. Outside its square brackets, they are no headings."""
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
"""A longer line is prose. Dashes and the like on either side do not count."""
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
    return next((own for own in (word, re.sub("^cards|cards?$", "", word)) if own in _HEADINGS), None)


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
