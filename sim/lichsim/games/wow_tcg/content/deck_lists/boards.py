"""Finds the main deck in a list that does not say where it ends or begins.

Many programs set a side deck apart by nothing but a blank line, and many people group a main deck the same way. The
sizes and card types of the groups tell the two apart. Where they do not, the user is asked for a heading.
"""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from lichsim.errors import InputError
from lichsim.games.wow_tcg.content.deck_lists.entries import Board, Entry, Gap

_EQUIPMENT = {"weapon", "armor", "item"}
_UNLABELLED = (Gap.NONE, Gap.BLANK, Gap.COMMENT, Gap.SIDE_HINT)


@dataclass
class Listed:
    """A card in a list, with the board that it is so far taken to be in."""

    entry: Entry
    copies: int
    card_type: str
    board: Board
    gap: Gap
    """This stands between the card and the card before it. Heroes and titles between them are passed over."""


class Sizes(NamedTuple):
    """The sizes that the rules expect of a main deck and a side deck."""

    least: int
    """A main deck must have at least this many cards."""
    side: int | None
    """A side deck has this many cards. It is None in sealed play, where it is the rest of the player's cards."""


Group = list[Listed]


def _groups(cards: Iterable[Listed]) -> list[Group]:
    """Split cards into groups wherever there is a gap."""
    groups: list[Group] = []
    for card in cards:
        if card.gap is not Gap.NONE or not groups:
            groups.append([])
        groups[-1].append(card)
    return groups


def _main_groups(cards: Sequence[Listed]) -> list[Group]:
    """Return the groups of the cards that nothing marks as left out."""
    # Programs mix lines that start with SB: in with the rest. But a lone one may be meant for the lines below it too.
    is_lone = sum(card.board is not Board.MAIN for card in cards) == 1
    for above, card in itertools.pairwise(cards):
        if above.board is not Board.MAIN and not above.entry.heading_line and above.gap in _UNLABELLED:
            card.gap = max(card.gap, above.gap, Gap.COMMENT if is_lone else Gap.NONE)
    return _groups(card for card in cards if card.board is Board.MAIN)


def _size(groups: Iterable[Group]) -> int:
    return sum(card.copies for group in groups for card in group)


def _types(groups: Iterable[Group]) -> set[str]:
    return {card.card_type for group in groups for card in group}


def _gap(group: Group) -> Gap:
    return group[0].gap


def _are_by_type(groups: Sequence[Group]) -> bool:
    """Return whether each group holds one type of card, or only equipment, and no type is in two groups."""
    types = [_types([group]) for group in groups]
    return sum(map(len, types)) == len(_types(groups)) and all(
        len(found) == 1 or found <= _EQUIPMENT for found in types
    )


def _unclear(groups: Sequence[Group]) -> InputError:
    """Return the error that asks for a heading above some groups."""
    first, last, size = groups[0][0].entry.line, groups[-1][-1].entry.line, _size(groups)
    cards = f"the {size} cards in lines {first} to {last} are" if last > first else "this card is"
    if _gap(groups[0]) is Gap.UNKNOWN_ZONE:
        fix = 'Name the zone above it "Main" or "Sideboard".'
    else:
        fix = f'Above line {first}, add a line that says "Main deck" or "Sideboard".'
    return InputError(f"line {first}: it is unclear whether {cards} part of the main deck. {fix}")


def _splits(groups: list[Group]) -> Iterator[tuple[list[Group], list[Group], Group]]:
    """Yield each way to take a side deck off an end: the rest, that side deck, and the second group at the break."""
    for place in range(1, len(groups)):
        if _gap(groups[place]) in _UNLABELLED:
            yield groups[:place], groups[place:], groups[place]
    if len(groups) > 1 and _gap(groups[0]) in _UNLABELLED:
        yield groups[1:], groups[:1], groups[1]


def _unmarked_side_deck(groups: list[Group], sizes: Sizes, has_side_deck: bool) -> list[Group]:
    """Return the groups of the main deck that are plainly a side deck. Raises InputError if some could be."""
    for place, group in enumerate(groups):
        if (_gap(group) is Gap.SIDE_HINT and place) or (_gap(group) is Gap.UNKNOWN_ZONE and len(groups) > 1):
            raise _unclear([group])
    if _size(groups) == sizes.least:  # Any other reading would leave too few cards to play.
        return []
    is_by_type = len(groups) > 2 and _are_by_type(groups)
    doubtful: list[list[Group]] = []
    for rest, extra, after_break in _splits(groups):
        has_side_size, has_least_size = _size(extra) == sizes.side, _size(rest) == sizes.least
        if is_by_type:
            if has_side_size and has_least_size and extra[-1] is groups[-1]:
                doubtful.append(extra)
            continue
        # If the other groups follow no pattern, the author probably breaks the list wherever it suits them.
        is_orderly = len(rest) == 1 or _are_by_type(rest) or all(_gap(part) not in _UNLABELLED for part in rest)
        repeats_types = bool(_types(extra) & _types(rest))
        looks_like_side_deck = has_side_size and is_orderly and repeats_types
        if _size(rest) < sizes.least:
            # The main deck may be a few cards short, and must not be made up with its side deck.
            if looks_like_side_deck:
                doubtful.append(extra)
            continue
        continues_a_type = len(rest) > 1 and _types(extra) == _types(rest[-1:])
        is_set_apart = _gap(after_break) is Gap.BLANK and all(_gap(part) in _UNLABELLED for part in extra)
        if looks_like_side_deck and is_set_apart and not continues_a_type and not has_side_deck:
            return extra
        if is_orderly or has_side_size or has_least_size:
            doubtful.append(extra)
    if doubtful:
        raise _unclear(doubtful[0])
    return []


def _unheaded_main_deck(cards: Sequence[Listed], sizes: Sizes) -> list[Group]:
    """Return the groups that are the main deck, in a list whose side deck comes first and has the only heading."""
    heading = max(card.entry.heading_line for card in cards)
    if not heading:
        return []
    groups = _groups(card for card in cards if card.entry.heading_line == heading)
    # Lines that start with SB: stand under the heading too.
    marked = sum(card.copies for card in cards if card.entry.line > heading and not card.entry.heading_line)
    places = [place for place in range(0 if marked else 1, len(groups)) if _size(groups[place:]) >= sizes.least]
    places = [place for place in places if marked + _size(groups[:place]) == sizes.side] or places
    if len(places) != 1:
        raise InputError(
            f"line {heading}: cards under this heading are not played, and it is unclear where the main deck starts. "
            'Add a line that says "Main deck" above the first card to play.'
        )
    return groups[places[0] :]


def settle_boards(cards: Sequence[Listed], sizes: Sizes) -> list[str]:
    """Move cards to the board that the list implies for them, and return a note on each move.

    Raises an InputError that starts with a line number if it is unclear which cards are the main deck.
    """
    notes = []
    main = _main_groups(cards)
    if cards and not main and (main := _unheaded_main_deck(cards, sizes)):
        for card in itertools.chain(*main):
            card.board = Board.MAIN
        main[0][0].gap = Gap.BOARD
        notes.append(f"line {main[0][0].entry.line}: the main deck is taken to start here.")
    if side := _unmarked_side_deck(main, sizes, any(card.board is Board.SIDE for card in cards)):
        for card in itertools.chain(*side):
            card.board = Board.SIDE
        notes.append(
            f"line {side[0][0].entry.line}: these {_size(side)} cards stand apart, and are read as the side deck. "
            'To play them, add a line that says "Main deck" above them.'
        )
    return notes
