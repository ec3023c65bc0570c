"""Puts markers and pawns on the keys of a position, and draws those keys whether or not they are possible yet."""

import dataclasses
from collections.abc import Iterator
from typing import Any

from lichsim.api.forms import Marker, PositionForm
from lichsim.api.picture import Picture, Spot


def _piles(keys: dict[str, Any], marker: Marker) -> list[list[str]]:
    """Return the lists of spaces under a marker's key. A deck can hold several batches of cards."""
    spaces = keys.get(marker.key) or []
    return spaces if spaces and isinstance(spaces[0], list) else [spaces]


def count_on(keys: dict[str, Any], marker: Marker, spot: Spot) -> int:
    """Return how many of a marker a spot has."""
    if marker.most == 1:
        return sum(spot.name in pile for pile in _piles(keys, marker))
    counts = keys.get(marker.key, {}).get(spot.name, 0)
    if marker.colour is None:
        return int(counts)
    return int(counts.get(marker.colour, 0) if isinstance(counts, dict) else counts * (marker.colour == spot.region))


def with_count(keys: dict[str, Any], marker: Marker, spot: Spot, count: int) -> dict[str, Any]:
    """Return the keys with this many of a marker on a spot."""
    if marker.most == 1:
        piles = [[space for space in pile if space != spot.name] for pile in _piles(keys, marker)]
        piles = list(filter(None, [piles[0] + [spot.name] * count, *piles[1:]]))
        changed: Any = piles[0] if len(piles) == 1 else piles
    else:
        old, own = keys.get(marker.key, {}).get(spot.name, 0), count
        if marker.colour is not None:
            by_colour = (old if isinstance(old, dict) else {spot.region: old}) | {marker.colour: count}
            own = {colour: cubes for colour, cubes in by_colour.items() if cubes}  # type: ignore[assignment]
        changed = {space: value for space, value in (keys.get(marker.key, {}) | {spot.name: own}).items() if value}
    # A pile that is left out is guessed, which an empty one is not.
    return {key: value for key, value in (keys | {marker.key: changed}).items() if key != marker.key or changed}


def with_pawn(keys: dict[str, Any], form: PositionForm, seat: int, spot: Spot) -> dict[str, Any]:
    """Return the keys with one player's pawn on a spot."""
    players, _, space = form.pawns
    return keys | {players: [own | {space: spot.name} if at == seat else own for at, own in enumerate(keys[players])]}


def _pawns_on(keys: dict[str, Any], form: PositionForm, spot: Spot) -> Iterator[str]:
    """Yield the pawns on a spot. One that has not been placed stays where the picture has it."""
    players, name, space = form.pawns
    for player in keys.get(players, []):
        if player.get(space) == spot.name or (not player.get(space) and player.get(name) in spot.pawns):
            yield player.get(name, "?")


def drawn(keys: dict[str, Any], form: PositionForm, board: Picture) -> Picture:
    """Return a board with just the markers and the pawns that some keys put on it."""

    def marked(spot: Spot) -> Spot:
        figures = {marker.name: count_on(keys, marker, spot) for marker in form.markers}
        threatened = bool(figures.pop(board.threat, spot.threatened))
        pawns = list(_pawns_on(keys, form, spot))
        return dataclasses.replace(spot, figures=figures, pawns=pawns, threatened=threatened)

    return dataclasses.replace(board, spots=list(map(marked, board.spots)))
