"""A user's deck list, as the hero and the cards that it names."""

import contextlib
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from lichsim.content.names import fold, nearest
from lichsim.content.reading import read_text
from lichsim.errors import InputError
from lichsim.games.wow_tcg.content.deck_boards import Listed, Sizes, settle_boards
from lichsim.games.wow_tcg.content.deck_entries import Board, Entry, Gap, Role
from lichsim.games.wow_tcg.content.deck_layouts import text_entries
from lichsim.games.wow_tcg.content.deck_xml import xml_entries
from lichsim.games.wow_tcg.content.schema import Content
from lichsim.games.wow_tcg.engine.codes import MAX_DECK

_MOST_LINES, _MOST_NAMES = 30, 4
"""The most lines, and the most names, that one message lists."""


@dataclass
class DeckList:
    hero: str
    cards: dict[str, int] = field(default_factory=dict)
    """The main deck, as copies by key."""
    side: dict[str, int] = field(default_factory=dict)
    maybe: dict[str, int] = field(default_factory=dict)
    """In this and in `side`, an unknown card stands under its name as written."""
    side_faults: list[str] = field(default_factory=list)
    """A message for each unknown card of the side deck. They keep no one from playing the main deck."""
    spare_heroes: list[str] = field(default_factory=list)
    """Hero cards beyond the one that starts in play."""
    notes: list[str] = field(default_factory=list)
    """What was guessed, each after its line."""


class _Named(NamedTuple):
    key: str
    name: str
    is_hero: bool
    is_back: bool = False
    """Programs list the two faces of a hero as two cards."""


def _folded(text: str) -> str:
    # To Unicode, this apostrophe is a letter.
    return fold(text.replace("\N{MODIFIER LETTER APOSTROPHE}", ""))


class _Names:
    def __init__(self, content: Content) -> None:
        self.heroes = [_Named(key, hero.name, True) for key, hero in content.heroes.items()]
        self.every = [*self.heroes, *(_Named(key, card.name, False) for key, card in content.cards.items())]
        self.spelt = {
            **{_folded(f"{own.name} back"): own._replace(is_back=True) for own in self.heroes},
            **{_folded(re.sub("^the ", "", own.name, flags=re.IGNORECASE)): own for own in self.every},
            **{_folded(own.name): own for own in self.every},
            **{_folded(own.key): own for own in self.every},
        }

    def exact(self, text: str) -> _Named | None:
        return self.spelt.get(_folded(text))

    def fitting(self, text: str, heroes_only: bool) -> list[_Named]:
        """Return the card or hero that `text` names in full, or else all whose names start with it."""
        if exact := self.exact(text):
            return [exact] * (exact.is_hero or not heroes_only)
        start = _folded(text)
        started = (own for spelling, own in self.spelt.items() if start and spelling.startswith(start))
        return list(dict.fromkeys(own for own in started if not own.is_back and (own.is_hero or not heroes_only)))

    def guess(self, text: str, heroes_only: bool) -> str | None:
        return nearest(text, [own.name for own in (self.heroes if heroes_only else self.every)])

    def miss(self, text: str, heroes_only: bool) -> str:
        shown, names = text[:80], [own.name for own in self.fitting(text, heroes_only)]
        if names:
            more = " or others" * (len(names) > _MOST_NAMES)
            return f"{shown!r} could be {' or '.join(names[:_MOST_NAMES])}{more}. Write more of the name."
        guess = self.guess(text, heroes_only)
        return f"unknown {'hero' if heroes_only else 'card'} {shown!r}." + f" Did you mean {guess!r}?" * bool(guess)


def read_deck(path: Path, content: Content, sealed: bool = False) -> DeckList:
    """Read a deck list in any layout. The deck need not be legal.

    `sealed` says which deck sizes to expect, where only blank lines divide the list. Raises InputError if the file
    cannot be read, the main deck names an unknown card, or it is unclear which cards or hero are to be played.
    """
    text, names, numbers = read_text(path), _Names(content), content.numbers
    sizes = Sizes(numbers.sealed_deck_size, None) if sealed else Sizes(numbers.deck_size, numbers.side_deck)
    with _errors_in(path):
        is_xml = text.lstrip().startswith("<")
        entries = xml_entries(text) if is_xml else text_entries(text, lambda name: names.exact(name) is not None)
    named, notes = _matched(entries, names)
    cards = _cards(named, content)
    try:
        with _errors_in(path):
            notes += settle_boards([card for card, _ in cards], sizes)
    except InputError:
        # An unknown line may be a heading, and so the very cause of the doubt.
        _refuse_misses(path, named, cards, names)
        raise
    _refuse_misses(path, named, cards, names)
    found = [(entry, own) for entry, own in named if own]
    deck = DeckList(_hero(path, found, entries, names), notes=notes)
    with _errors_in(path):
        _fill(deck, cards, names)
    faces = Counter[tuple[_Named, Role, Board]]()
    for entry, own in found:
        if own.is_hero and not own.is_back and entry.role in (Role.CARD, Role.HERO) and entry.board is not Board.MAYBE:
            faces[own, entry.role, entry.board] += 1 if entry.copies is None else entry.copies
    # The hero may be both marked and listed.
    deck.spare_heroes = list(dict.fromkeys(own.key for (own, *_), n in faces.items() if n > (own.key == deck.hero)))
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
    for entry, own in named:
        gap = entry.gap if entry.gap is Gap.UNKNOWN_ZONE else max(gap, entry.gap)
        if not own.is_hero if own else entry.role is Role.CARD:
            copies, card_type = 1 if entry.copies is None else entry.copies, content.cards[own.key].type if own else ""
            cards.append((Listed(entry, copies, card_type, entry.board, gap), own))
            gap = Gap.NONE
    return cards


def _refuse_misses(
    path: Path, named: list[tuple[Entry, _Named | None]], cards: list[tuple[Listed, _Named | None]], names: _Names
) -> None:
    """Refuse an unknown hero, and unknown cards of the main deck.

    In another board, an unknown line with no count is refused too, since it may be the main deck's heading.
    """
    misses = [entry for entry, own in named if not own and entry.role is Role.HERO]
    misses += [card.entry for card, own in cards if not own and (card.board is Board.MAIN or card.entry.copies is None)]
    told = [
        f"line {entry.line}: {names.miss(entry.name, entry.role is Role.HERO)}"
        for entry in sorted(misses, key=lambda entry: entry.line)[:_MOST_LINES]
    ]
    told += [f"and {len(misses) - _MOST_LINES:,} more."] * (len(misses) > _MOST_LINES)
    fix = (
        "See `lichsim show cards --game wow-tcg`. Start a line that is no card with #, "
        'and head cards that are not played with "Sideboard" or "Maybeboard".'
    )
    if len(told) == 1:
        raise InputError(f"{path}, {told[0]} {fix}") from None
    if told:
        raise InputError(
            "\n  ".join([f"{path} has {len(misses):,} lines that name no one card. {fix}", *told])
        ) from None


def _fill(deck: DeckList, cards: list[tuple[Listed, _Named | None]], names: _Names) -> None:
    boards = {Board.MAIN: deck.cards, Board.SIDE: deck.side, Board.MAYBE: deck.maybe}
    for card, own in cards:
        line, board = card.entry.line, boards[card.board]
        key, name = (own.key, own.name) if own else (card.entry.name[:80],) * 2
        if card.entry.has_empty_cell:
            raise InputError(f"line {line}: {name} has no count. Give it one, or 0 for none.")
        if card.copies:
            board[key] = board.get(key, 0) + card.copies
        if board.get(key, 0) > MAX_DECK:
            raise InputError(f"line {line}: {board[key]:,} copies of {name} are more than a deck holds. Give fewer.")
        if not own and card.board is Board.SIDE and len(deck.side_faults) < _MOST_LINES:
            deck.side_faults.append(f"In the side deck, line {line}: {names.miss(card.entry.name, False)}")
    # Cards are dealt by their place, so the order of the lines must not count.
    deck.cards = dict(sorted(deck.cards.items()))


def _hero(path: Path, found: list[tuple[Entry, _Named]], entries: list[Entry], names: _Names) -> str:
    def doubt(entry: Entry, named: _Named) -> int:
        if entry.board is Board.MAYBE and entry.role is Role.CARD:
            return 4
        if named.is_back or entry.role in (Role.TITLE, Role.OPENING):
            return 3
        return 1 + (entry.board is Board.SIDE) if entry.role is Role.CARD else 0

    heroes = [(doubt(entry, named), entry.line, named) for entry, named in found if named.is_hero and entry.copies != 0]
    if not heroes:
        for entry in (own for own in entries if own.role is Role.REMARK):
            raise InputError(f"{path}, line {entry.line}: {names.miss(entry.name, True)} A deck needs one hero.")
        if not found:
            raise InputError(f"{path} lists no cards. Write a line for each, such as: 4 Fire Blast")
        raise InputError(f"{path} names no hero. Add a line such as: Hero: {names.heroes[0].name}")
    (least, line, hero), *others = sorted(heroes)
    for own, other_line, other in others:
        if own == least and other.key != hero.key:
            raise InputError(
                f"{path} names two heroes: {hero.name} in line {line}, and {other.name} in line {other_line}. Keep one."
            )
    return hero.key
