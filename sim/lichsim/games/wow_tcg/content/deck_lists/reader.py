"""Reads a user's deck list, and matches its lines to the hero and the cards that they name."""

import contextlib
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from lichsim.api.diagnostics import Diagnostic, Severity
from lichsim.content.names import fold, nearest
from lichsim.content.reading import read_text
from lichsim.content.writing import toml_value
from lichsim.errors import InputError
from lichsim.games.wow_tcg.content.deck_lists.boards import Listed, Sizes, settle_boards
from lichsim.games.wow_tcg.content.deck_lists.entries import Board, Entry, Gap, Role
from lichsim.games.wow_tcg.content.deck_lists.text_layouts import text_entries
from lichsim.games.wow_tcg.content.deck_lists.xml_layouts import xml_entries
from lichsim.games.wow_tcg.content.schema import Content
from lichsim.games.wow_tcg.content.teams import file_key
from lichsim.games.wow_tcg.engine.codes import MAX_DECK
from lichsim.text import setting

_MOST_LINES, _MOST_NAMES = 100, 4
"""One message lists at most this many lines, which is more than a deck has, and this many names."""


@dataclass
class DeckList:
    """What a deck list says. Each of its three boards holds copies by card key."""

    hero: str
    cards: dict[str, int] = field(default_factory=dict)
    """This is the main deck."""
    unknown: dict[str, str] = field(default_factory=dict)
    """The main deck's cards that are to be played as blanks have their names here, by the keys made up for them."""
    side: dict[str, int] = field(default_factory=dict)
    maybe: dict[str, int] = field(default_factory=dict)
    """Here and in `side`, an unknown card stands under its name as written."""
    side_errors: list[Diagnostic] = field(default_factory=list)
    """Each unknown card of the side deck has an error here. These fail `check`, but do not stop a run."""
    spare_heroes: list[str] = field(default_factory=list)
    """The list has these hero cards besides the one that starts in play."""
    notes: list[str] = field(default_factory=list)
    """Each note says something that was guessed, and starts with its line number."""


class _Named(NamedTuple):
    """A card or a hero that a line can name."""

    key: str
    name: str
    is_hero: bool
    is_back: bool = False
    """The line names the back of a hero, since programs list its two faces as two cards."""


def _folded(text: str) -> str:
    # To Unicode, this apostrophe is a letter.
    return fold(text.replace("\N{MODIFIER LETTER APOSTROPHE}", ""))


class _Names:
    """Looks up cards and heroes by any spelling that a list may use."""

    def __init__(self, content: Content) -> None:
        self.heroes = [_Named(key, hero.name, True) for key, hero in content.heroes.items()]
        self.every = [*self.heroes, *(_Named(key, card.name, False) for key, card in content.cards.items())]
        self.spelt = {
            **{_folded(f"{named.name} back"): named._replace(is_back=True) for named in self.heroes},
            **{_folded(re.sub("^the ", "", named.name, flags=re.IGNORECASE)): named for named in self.every},
            **{_folded(named.name): named for named in self.every},
            **{_folded(named.key): named for named in self.every},
        }

    def exact(self, text: str) -> _Named | None:
        """Return the card or hero that `text` names in full, or None."""
        return self.spelt.get(_folded(text))

    def fitting(self, text: str, heroes_only: bool) -> list[_Named]:
        """Return the card or hero that `text` names in full, or else all whose names start with it."""
        if exact := self.exact(text):
            return [exact] if exact.is_hero or not heroes_only else []
        start = _folded(text)
        started = (named for spelling, named in self.spelt.items() if start and spelling.startswith(start))
        return list(
            dict.fromkeys(named for named in started if not named.is_back and (named.is_hero or not heroes_only))
        )

    def guess(self, text: str, heroes_only: bool) -> str | None:
        """Return the name that `text` is most likely a misspelling of, or None."""
        return nearest(text, [named.name for named in (self.heroes if heroes_only else self.every)])

    def miss(self, text: str, heroes_only: bool) -> Diagnostic:
        """Return the error for a text that names no card, or could name several."""
        shown, names = text[:80], [named.name for named in self.fitting(text, heroes_only)]
        if names:
            more = " or others" if len(names) > _MOST_NAMES else ""
            message = f"{shown!r} could be {' or '.join(names[:_MOST_NAMES])}{more}."
            return Diagnostic(Severity.ERROR, "", message, "Write more of the name.")
        guess = self.guess(text, heroes_only)
        message = f"unknown {'hero' if heroes_only else 'card'} {shown!r}."
        return Diagnostic(Severity.ERROR, "", message, f"Did you mean {guess!r}?" if guess else "")


def unknown_key(name: str) -> str:
    """Return the key under which a card that the content lacks is kept."""
    return f"unknown-{_folded(name)}"


def _entries_in(path: Path, names: _Names) -> list[Entry]:
    text = read_text(path)
    with _errors_in(path):
        is_xml = text.lstrip().startswith("<")
        return xml_entries(text) if is_xml else text_entries(text, lambda name: names.exact(name) is not None)


def read_collection(path: Path, content: Content) -> tuple[dict[str, int], list[str]]:
    """Return the copies of each card in a list that need be no deck, and the names in it that are unknown."""
    names, copies, unknown = _Names(content), Counter[str](), []
    for entry in _entries_in(path, names):
        if entry.has_empty_cell or entry.board is Board.MAYBE:
            continue
        # A collection holds many cards of later sets, so the start of a name is not enough.
        if (match := names.exact(entry.name)) and not match.is_hero:
            copies[match.key] += 1 if entry.copies is None else entry.copies
        elif not match and entry.role is Role.CARD:
            unknown.append(entry.name[:80])
    if not copies:
        raise InputError(f"{path} lists no card that lichsim knows. Write a line for each, such as: 4 Fire Blast")
    return dict(copies), list(dict.fromkeys(unknown))


def read_deck(path: Path, content: Content, sealed: bool = False, takes_unknown: bool = False) -> DeckList:
    """Read a deck list in any layout. The deck need not be legal.

    `sealed` says which deck sizes to expect, where only blank lines divide the list. Raises InputError if the file
    cannot be read, the main deck names an unknown card without `takes_unknown`, or it is unclear what is to be played.
    """
    names, numbers = _Names(content), content.numbers
    sizes = Sizes(numbers.sealed_deck_size, None) if sealed else Sizes(numbers.deck_size, numbers.side_deck)
    entries = _entries_in(path, names)
    named, notes = _matched(entries, names)
    cards = _cards(named, content)
    try:
        with _errors_in(path):
            notes += settle_boards([card for card, _ in cards], sizes)
    except InputError:
        # An unknown line may be a heading, and so the very cause of the doubt.
        _refuse_misses(path, named, cards, names, takes_unknown)
        raise
    _refuse_misses(path, named, cards, names, takes_unknown)
    found = [(entry, match) for entry, match in named if match]
    deck = DeckList(_hero(path, found, entries, names), notes=notes)
    with _errors_in(path):
        _fill(deck, cards, names)
    faces = Counter[tuple[_Named, Role, Board]]()
    for entry, match in found:
        if (
            match.is_hero
            and not match.is_back
            and entry.role in (Role.CARD, Role.HERO)
            and entry.board is not Board.MAYBE
        ):
            faces[match, entry.role, entry.board] += 1 if entry.copies is None else entry.copies
    # The hero may be both marked and listed.
    deck.spare_heroes = list(
        dict.fromkeys(match.key for (match, *_), count in faces.items() if count > (match.key == deck.hero))
    )
    return deck


@contextlib.contextmanager
def _errors_in(path: Path) -> Iterator[None]:
    """Put the file's name before an error that starts with a line number."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}, {error}") from None


def _matched(entries: list[Entry], names: _Names) -> tuple[list[tuple[Entry, _Named | None]], list[str]]:
    """Return each entry with the one card or hero that it names, or None, and notes on what was guessed."""
    named, notes = [], []
    for entry in entries:
        fitting = names.fitting(entry.name, entry.role in (Role.HERO, Role.REMARK, Role.TITLE))
        named.append((entry, fitting[0] if len(fitting) == 1 else None))
        if len(fitting) == 1:
            if not names.exact(entry.name):
                notes.append(f"line {entry.line}: {entry.name!r} is read as {fitting[0].name}.")
        elif entry.role is Role.OPENING or (entry.role is Role.TITLE and names.fitting(entry.name, False)):
            notes.append(
                f"line {entry.line}: {entry.name[:80]!r} is read as a title. If it is a card, give it a count."
            )
    return named, notes


def _cards(named: list[tuple[Entry, _Named | None]], content: Content) -> list[tuple[Listed, _Named | None]]:
    """Return the entries that are neither heroes nor titles. A gap above any other passes to the next card."""
    cards, gap = [], Gap.NONE
    for entry, match in named:
        gap = entry.gap if entry.gap is Gap.UNKNOWN_ZONE else max(gap, entry.gap)
        is_card = not match.is_hero if match else entry.role is Role.CARD
        if is_card:
            copies, card_type = (
                1 if entry.copies is None else entry.copies,
                content.cards[match.key].type if match else "",
            )
            cards.append((Listed(entry, copies, card_type, entry.board, gap), match))
            gap = Gap.NONE
    return cards


def _how_to_add(name: str) -> str:
    """Return the ways to play a card that the content lacks, with the start of one as content."""
    return (
        f"lichsim has the first set only. To play other cards as blanks, add {setting('unknown_as_blanks', True)}. "
        f"To play one as it is printed, write it in a file for {setting('content')}, with its own type and numbers:\n\n"
        f"  [cards.{file_key(name + '.txt')}]\n  name = {toml_value(name)}\n"
        '  type = "ally"\n  cost = 3\n  atk = 3\n  health = 3\n\n'
        f"`lichsim show content` with {setting('game', 'wow-tcg')} prints every card as an example."
    )


def _refuse_misses(
    path: Path,
    named: list[tuple[Entry, _Named | None]],
    cards: list[tuple[Listed, _Named | None]],
    names: _Names,
    takes_unknown: bool,
) -> None:
    """Refuse an unknown hero and, unless they are to be blanks, unknown cards of the main deck.

    An unknown line with no count is always refused, since it may be a heading.
    """
    unknown = [card for card, match in cards if not match]
    counted = [card.entry for card in unknown if card.board is Board.MAIN and card.entry.copies is not None]
    misses = [entry for entry, match in named if not match and entry.role is Role.HERO]
    misses += [card.entry for card in unknown if card.entry.copies is None] + counted * (not takes_unknown)
    lines = [
        f"line {entry.line}: {names.miss(entry.name, entry.role is Role.HERO)}"
        for entry in sorted(misses, key=lambda entry: entry.line)[:_MOST_LINES]
    ]
    if len(misses) > _MOST_LINES:
        lines.append(f"and {len(misses) - _MOST_LINES:,} more.")
    fix = (
        f"`lichsim show cards` with {setting('game', 'wow-tcg')} lists the cards. Start a line that is no card with #, "
        'and head cards that are not played with "Sideboard" or "Maybeboard".'
    )
    ways = f"\n{_how_to_add(counted[0].name[:80])}" if counted and not takes_unknown else ""
    if len(lines) == 1:
        raise InputError(f"{path}, {lines[0]} {fix}{ways}") from None
    if lines:
        heading = f"{path} has {len(misses):,} lines that name no one card. {fix}"
        raise InputError("\n  ".join([heading, *lines]) + ways) from None


def _fill(deck: DeckList, cards: list[tuple[Listed, _Named | None]], names: _Names) -> None:
    """Add each card's copies to its board of `deck`. Raises an InputError that starts with a line number."""
    boards = {Board.MAIN: deck.cards, Board.SIDE: deck.side, Board.MAYBE: deck.maybe}
    for card, match in cards:
        line, board = card.entry.line, boards[card.board]
        key, name = (match.key, match.name) if match else (card.entry.name[:80],) * 2
        if not match and card.board is Board.MAIN:
            key = unknown_key(name)
            deck.unknown.setdefault(key, name)
            if guess := names.guess(name, False):
                deck.notes.append(f"line {line}: {name!r} plays as a blank. The nearest known name is {guess!r}.")
        if card.entry.has_empty_cell:
            raise InputError(f"line {line}: {name} has no count. Give it one, or 0 for none.")
        if card.copies:
            board[key] = board.get(key, 0) + card.copies
        if board.get(key, 0) > MAX_DECK:
            raise InputError(f"line {line}: {board[key]:,} copies of {name} are more than a deck holds. Give fewer.")
        if not match and card.board is Board.SIDE and len(deck.side_errors) < _MOST_LINES:
            miss = names.miss(card.entry.name, False)
            deck.side_errors.append(replace(miss, message=f"In the side deck, line {line}: {miss.message}"))
    # Cards are dealt by their place, so the order of the lines must not count.
    deck.cards = dict(sorted(deck.cards.items()))


def _hero(path: Path, found: list[tuple[Entry, _Named]], entries: list[Entry], names: _Names) -> str:
    """Return the key of the hero that the list marks most plainly. Raises InputError if there is none, or a tie."""

    def doubt(entry: Entry, named: _Named) -> int:
        """Return how unlikely it is that an entry is the deck's hero, from 0 for one that is marked as such."""
        if entry.board is Board.MAYBE and entry.role is Role.CARD:
            return 4
        if named.is_back or entry.role in (Role.TITLE, Role.OPENING):
            return 3
        return 1 + (entry.board is Board.SIDE) if entry.role is Role.CARD else 0

    heroes = [(doubt(entry, named), entry.line, named) for entry, named in found if named.is_hero and entry.copies != 0]
    if not heroes:
        if remark := next((entry for entry in entries if entry.role is Role.REMARK), None):
            raise InputError(f"{path}, line {remark.line}: {names.miss(remark.name, True)} A deck needs one hero.")
        if not found:
            raise InputError(f"{path} lists no cards. Write a line for each, such as: 4 Fire Blast")
        raise InputError(f"{path} names no hero. Add a line such as: Hero: {names.heroes[0].name}")
    (least, line, hero), *others = sorted(heroes)
    for other_doubt, other_line, other in others:
        if other_doubt == least and other.key != hero.key:
            raise InputError(
                f"{path} names two heroes: {hero.name} in line {line}, and {other.name} in line {other_line}. Keep one."
            )
    return hero.key
