"""Draws the board of one position."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.transforms import offset_copy

from lichsim.analysis.figures import style
from lichsim.analysis.figures.style import BLUE, GREY, INK, Chart, label, styled, wrapped
from lichsim.analysis.statistics.intervals import Array
from lichsim.api.picture import Picture, Spot

_BY_NAME = {"red": style.VERMILION, "yellow": style.YELLOW, "purple": style.PINK, "green": style.GREEN, "grey": GREY}
_BY_NAME |= {"blue": BLUE, "black": INK}
_FIGURE_LOOKS = (("^", style.GREEN), ("X", INK), ("p", style.SKY), ("v", style.ORANGE), ("P", "white"), ("*", GREY))
_TOKEN_POINTS, _PAWN_POINTS = 10, 17
_SPOTS_THAT_FIT = (13, 6.5)
"""How many spots fit across the figure, and down it."""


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
    places, room = places + np.arange(len(places))[:, None] * 1e-3, np.ptp(places, axis=0) / _SPOTS_THAT_FIT + 1e-3
    for _ in range(200):
        apart = (places[:, None] - places[None]) / room
        distance = np.hypot(apart[..., 0], apart[..., 1])[..., None] + 1e-9
        places += 0.2 * room * (apart / distance * np.maximum(1 - distance, 0)).sum(axis=1)
    return np.asarray(places)


def _draw_link(axes: Axes, ends: Array, places: Array, is_globe: bool) -> None:
    """Draw the line between two spots. A line that goes round the back of a globe leaves by both edges."""
    west, east = sorted(ends, key=lambda end: end[0])
    lines: list[Any] = [ends]
    if is_globe and east[0] - west[0] > 180:
        margin, height = np.ptp(places[:, 0]) / 25, ends[:, 1].mean()
        lines = [[west, [places[:, 0].min() - margin, height]], [east, [places[:, 0].max() + margin, height]]]
    for line in lines:
        axes.plot(*np.array(line).T, color="#bbbbbb", linewidth=1, zorder=1)


def _look_of(name: str, kind: int) -> tuple[str, str]:
    """Return the marker and colour of a kind of game piece. A piece that is named for a colour has that colour."""
    marker, colour = _FIGURE_LOOKS[kind % len(_FIGURE_LOOKS)]
    return marker, _BY_NAME.get(name.partition(" ")[0], colour)


def _mark(axes: Axes, place: Array, right: float = 0, up: float = 0, **look: Any) -> Line2D:
    """Draw a marker at a place, shifted right and up by some points."""
    shifted = offset_copy(axes.transData, axes.get_figure(root=True), right, up, "points")
    look = {"mec": INK, "mew": 0.6, **look}
    return axes.plot(*place, linestyle="none", transform=shifted, clip_on=False, **look)[0]


def _write(axes: Axes, place: Array, text: str, right: float, up: float, **look: Any) -> None:
    """Write a text at a place, shifted right and up by some points."""
    axes.annotate(text, tuple(place), (right, up), textcoords="offset points", ha="center", **look)


def initials(names: Iterable[str]) -> dict[str, str]:
    """Return two characters for each name, with no two alike. Beside Warrior, for example, Warlock is Wl."""
    shown = {name: label(name) for name in sorted(names)}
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


def _draw_tokens(axes: Axes, place: Array, spot: Spot, letters: dict[str, str]) -> None:
    """Draw a spot's pieces and pawns in one row above it."""
    kinds = [_look_of(name, kind) for kind, (name, count) in enumerate(spot.figures.items()) for _ in range(count)]
    right = -(len(kinds) * _TOKEN_POINTS + len(spot.pawns) * _PAWN_POINTS) / 2
    for marker, colour in kinds:
        _mark(axes, place, right + _TOKEN_POINTS / 2, 17, marker=marker, mfc=colour, ms=9.5, zorder=5)
        right += _TOKEN_POINTS
    for pawn in spot.pawns:
        _mark(axes, place, right + _PAWN_POINTS / 2, 19, marker="o", mfc=BLUE, mec="white", ms=17, zorder=5)
        _write(
            axes,
            place,
            letters[pawn],
            right + _PAWN_POINTS / 2,
            18.5,
            va="center",
            size=7.5,
            c="white",
            weight="bold",
            zorder=6,
        )
        right += _PAWN_POINTS


def board(picture: Picture, title: str, caption: str) -> Chart:
    """Return a figure of a position. `caption` is the last line of the notes under it."""
    places, legend = _positions(picture), dict[str, Artist]()
    places = _spread(places) if picture.is_globe else places
    regions = list(dict.fromkeys(spot.region for spot in picture.spots if spot.region))
    letters = initials(pawn for spot in picture.spots for pawn in spot.pawns)
    with styled():
        chart = Chart(figsize=(12.5, 7.6))
        axes = chart.add_subplot()
        for link in picture.links:
            _draw_link(axes, places[list(link)], places, picture.is_globe)
        for spot, place in zip(picture.spots, places, strict=True):
            if spot.threatened:
                _mark(axes, place, marker="o", mfc=style.PALE, mec=GREY, ms=22, zorder=2)
                legend[label(picture.threat)] = Line2D([], [], ls="none", marker="o", mfc=style.PALE, mec=GREY, ms=13)
            if spot.region:
                number = regions.index(spot.region)
                colour = _BY_NAME.get(spot.region, style.COLOURS[-1 - number % len(style.COLOURS)])
                legend[label(f"{spot.region} {picture.region_word}")] = _mark(
                    axes, place, marker="osDh"[number % 4], mfc=colour, ms=11, zorder=3
                )
            else:
                _mark(axes, place, marker="*", mfc="white", ms=17, zorder=3)
            name = wrapped(label(spot.name), 1.15) + (f"\n{spot.goal}" if spot.goal else "")
            box = {
                "boxstyle": "round,pad=0.15",
                "fc": "white",
                "ec": INK if spot.goal else "none",
                "lw": 0.7,
                "alpha": 0.9,
            }
            _write(
                axes,
                place,
                name,
                0,
                -13,
                va="top",
                size=7.5,
                weight="bold" if spot.goal else "normal",
                bbox=box,
                zorder=4,
            )
            _draw_tokens(axes, place, spot, letters)
        legend = dict(sorted(legend.items(), key=lambda entry: entry[0] == label(picture.threat)))
        for kind, name in enumerate(picture.spots[0].figures):
            marker, colour = _look_of(name, kind)
            legend[label(name)] = Line2D([], [], ls="none", marker=marker, mfc=colour, mec=INK, mew=0.6, ms=9.5)
        axes.margins(0.05, 0.07)
        axes.invert_yaxis()
        axes.set_axis_off()
        axes.set_title(wrapped(picture.headline, 10))
        chart.frame(title, legend, [*picture.notes, caption])
    return chart
