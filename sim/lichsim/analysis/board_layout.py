"""Decides where a board's spots and links go, and what its pawns are called, for any way of drawing it."""

from collections.abc import Iterable, Iterator

import numpy as np

from lichsim.analysis.statistics.intervals import Array
from lichsim.api.picture import Picture
from lichsim.text import without_controls

_SPOTS_THAT_FIT, _USUAL_SPOTS = np.array([13, 6.5]), 48
"""How many spots fit across the figure, and down it, on a board with so many. Fewer get more room each."""


def _positions(picture: Picture) -> Array:
    """Return where each spot is drawn. A spot with no position goes in a free place near those that it is linked to."""
    placed = {number: np.array(spot.position, float) for number, spot in enumerate(picture.spots) if spot.position}
    step = max(1.0, float(np.ptp([*placed.values(), np.zeros(2)], axis=0).max()) / 9)
    ring = [
        step * reach * np.array([np.cos(turn), np.sin(turn)])
        for reach in (0, 1, 2)
        for turn in np.arange(12) * np.pi / 6
    ]
    while len(placed) < len(picture.spots):
        near = {
            number: [
                placed[sum(link) - number] for link in picture.links if number in link and sum(link) - number in placed
            ]
            for number in range(len(picture.spots))
            if number not in placed
        }
        number = max(near, key=lambda candidate: len(near[candidate]))
        centre = np.mean(near[number] or [np.zeros(2)], axis=0)
        placed[number] = max(
            (centre + shift for shift in ring),
            key=lambda place: min([step, *(float(np.hypot(*(place - other))) for other in placed.values())]),
        )
    return np.array([placed[number] for number in range(len(picture.spots))])


def _spread(places: Array) -> Array:
    """Push apart the spots that would overlap. A spot needs more room across than down, for its name."""
    room = np.ptp(places, axis=0) / (_SPOTS_THAT_FIT * (len(places) / _USUAL_SPOTS) ** 0.5) + 1e-3
    places = places + np.arange(len(places))[:, None] * 1e-3
    for _ in range(200):
        apart = (places[:, None] - places[None]) / room
        distance = np.hypot(apart[..., 0], apart[..., 1])[..., None] + 1e-9
        places += 0.2 * room * (apart / distance * np.maximum(1 - distance, 0)).sum(axis=1)
    return np.asarray(places)


def places_of(picture: Picture, needs_room: bool = False) -> Array:
    """Return the x and y of each spot. Crowded ones are moved apart on a globe, or for a drawing that `needs_room`."""
    return _spread(_positions(picture)) if picture.is_globe or needs_room else _positions(picture)


def lines_of(picture: Picture, places: Array) -> Iterator[Array]:
    """Yield the two ends of each line to draw. A link that goes round the back of a globe leaves by both edges."""
    for link in picture.links:
        ends = places[list(link)]
        west, east = sorted(ends, key=lambda end: end[0])
        if picture.is_globe and east[0] - west[0] > 180:
            margin, height = np.ptp(places[:, 0]) / 25, ends[:, 1].mean()
            yield np.array([west, [places[:, 0].min() - margin, height]])
            yield np.array([east, [places[:, 0].max() + margin, height]])
        else:
            yield ends


def initials(names: Iterable[str]) -> dict[str, str]:
    """Return two characters for each name, with no two alike. Beside Warrior, for example, Warlock is Wl."""
    shown = {name: without_controls(" ".join(name.split())) for name in sorted(names)}
    chosen = dict[str, str]()
    for number, (name, text) in enumerate(shown.items(), 1):
        alike = [other for key, other in shown.items() if key != name and other[:2] == text[:2]]
        telling = [
            text[:1] + letter
            for place, letter in enumerate(text)
            if place and letter.isalnum() and all(other[place : place + 1] != letter for other in alike)
        ]
        options = [*(telling if alike else [text[:2]]), f"{text[:1]}{number}", str(number)]
        chosen[name] = next(option for option in options if option not in chosen.values())
    return chosen
