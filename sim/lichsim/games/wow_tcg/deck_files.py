"""A user's deck list, as the hero and the cards that it names."""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from lichsim.core.errors import InputError
from lichsim.core.names import fold, nearest
from lichsim.core.reading import read_text
from lichsim.games.wow_tcg.content import Content
from lichsim.games.wow_tcg.deck_layouts import Entry, Role, entries_in

_MOST_LINES, _MOST_NAMES = 30, 4
"""In one message."""


@dataclass
class DeckList:
    hero: str
    cards: dict[str, int] = field(default_factory=dict)
    side: dict[str, int] = field(default_factory=dict)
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
        """The one that `text` spells, or else all that it starts."""
        if exact := self.exact(text):
            return [exact] * (exact.is_hero or not heroes_only)
        started = (own for spelling, own in self.spelt.items() if _folded(text) and spelling.startswith(_folded(text)))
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


def read_deck(path: Path, content: Content) -> DeckList:
    """Whatever its layout. It need not be legal."""
    text, names = read_text(path), _Names(content)
    if "\0" in text:
        raise InputError(f"{path} is not a text file. Save the deck as text, CSV or .o8d.")
    try:
        entries = entries_in(text, lambda name: names.exact(name) is not None)
    except InputError as error:
        raise InputError(f"{path}, {error}") from None
    found, notes = _matched(path, entries, names)
    deck = DeckList(_hero(path, found, entries, names), notes=notes)
    faces = Counter[tuple[_Named, Role, bool]]()
    for entry, named in found:
        copies = 1 if entry.copies is None else entry.copies
        if entry.has_empty_cell and not named.is_hero:
            raise InputError(f"{path}, line {entry.line}: {named.name} has no count. Give it one, or 0 for none.")
        if not named.is_hero and copies:
            part = deck.side if entry.is_side else deck.cards
            part[named.key] = part.get(named.key, 0) + copies
        elif named.is_hero and not named.is_back and entry.role in (Role.CARD, Role.HERO):
            faces[named, entry.role, entry.is_side] += copies
    # The hero may be both marked and listed.
    deck.spare_heroes = list(dict.fromkeys(own.key for (own, *_), n in faces.items() if n > (own.key == deck.hero)))
    # Cards are dealt by their place, so the order of the lines must not count.
    deck.cards = dict(sorted(deck.cards.items()))
    return deck


def _matched(path: Path, entries: list[Entry], names: _Names) -> tuple[list[tuple[Entry, _Named]], list[str]]:
    found, notes, misses = [], [], []
    for entry in entries:
        heroes_only = entry.role in (Role.HERO, Role.REMARK, Role.TITLE)
        fitting = names.fitting(entry.name, heroes_only)
        if len(fitting) == 1:
            found.append((entry, fitting[0]))
            if not names.exact(entry.name):
                notes.append(f"line {entry.line}: {entry.name!r} is read as {fitting[0].name}.")
        elif entry.role in (Role.CARD, Role.HERO):
            misses.append((entry, heroes_only))
        elif entry.role is Role.OPENING or (entry.role is Role.TITLE and names.fitting(entry.name, False)):
            notes.append(
                f"line {entry.line}: {entry.name[:80]!r} is read as a title. If it is a card, give it a count."
            )
    if misses:
        told = [f"line {entry.line}: {names.miss(entry.name, only)}" for entry, only in misses[:_MOST_LINES]]
        told += [f"and {len(misses) - _MOST_LINES:,} more."] * (len(misses) > _MOST_LINES)
        fix = "See `lichsim show cards --game wow-tcg`. Start a line that is no card with #."
        if len(told) == 1:
            raise InputError(f"{path}, {told[0]} {fix}")
        raise InputError("\n  ".join([f"{path} has {len(misses):,} lines that name no one card. {fix}", *told]))
    return found, notes


def _hero(path: Path, found: list[tuple[Entry, _Named]], entries: list[Entry], names: _Names) -> str:
    def doubt(entry: Entry, named: _Named) -> int:
        if named.is_back or entry.role in (Role.TITLE, Role.OPENING):
            return 3
        return 1 + entry.is_side if entry.role is Role.CARD else 0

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
