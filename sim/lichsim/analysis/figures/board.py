"""A picture of a position."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.transforms import offset_copy

from lichsim.analysis.figures import style
from lichsim.analysis.figures.style import BLUE, GREY, INK, Chart, label, styled, wrapped
from lichsim.analysis.intervals import Array
from lichsim.core.picture import Picture, Spot

_BY_NAME = {"red": style.VERMILION, "yellow": style.YELLOW, "purple": style.PINK, "green": style.GREEN}
_FIGURE_LOOKS = (("^", style.GREEN), ("X", INK), ("p", style.SKY), ("v", style.ORANGE))
_TOKEN_POINTS, _PAWN_POINTS = 10, 17


def _positions(picture: Picture) -> Array:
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


def _mark(axes: Axes, place: Array, right: float = 0, up: float = 0, **look: Any) -> Line2D:
    shifted = offset_copy(axes.transData, axes.get_figure(root=True), right, up, "points")
    look = {"mec": INK, "mew": 0.6, **look}
    return axes.plot(*place, linestyle="none", transform=shifted, clip_on=False, **look)[0]


def _write(axes: Axes, place: Array, text: str, right: float, up: float, **look: Any) -> None:
    axes.annotate(text, tuple(place), (right, up), textcoords="offset points", ha="center", **look)


def _draw_tokens(axes: Axes, place: Array, spot: Spot) -> None:
    """In one row above the spot."""
    kinds = [kind for kind, count in enumerate(spot.figures.values()) for _ in range(count)]
    right = -(len(kinds) * _TOKEN_POINTS + len(spot.pawns) * _PAWN_POINTS) / 2
    for kind in kinds:
        marker, colour = _FIGURE_LOOKS[kind % len(_FIGURE_LOOKS)]
        _mark(axes, place, right + _TOKEN_POINTS / 2, 17, marker=marker, mfc=colour, ms=9.5, zorder=5)
        right += _TOKEN_POINTS
    for pawn in spot.pawns:
        _mark(axes, place, right + _PAWN_POINTS / 2, 19, marker="o", mfc=BLUE, mec="white", ms=17, zorder=5)
        _write(
            axes,
            place,
            label(pawn)[:2],
            right + _PAWN_POINTS / 2,
            18.5,
            va="center",
            size=7.5,
            c="white",
            weight="bold",
            zorder=6,
        )
        right += _PAWN_POINTS


def board(picture: Picture, title: str, source: str) -> Chart:
    places, legend = _positions(picture), dict[str, Artist]()
    regions = list(dict.fromkeys(spot.region for spot in picture.spots if spot.region))
    with styled():
        chart = Chart(figsize=(12.5, 7.6))
        axes = chart.add_subplot()
        for link in picture.links:
            axes.plot(*places[list(link)].T, color="#bbbbbb", linewidth=1, zorder=1)
        for spot, place in zip(picture.spots, places, strict=True):
            if spot.threatened:
                _mark(axes, place, marker="o", mfc=style.PALE, mec=GREY, ms=22, zorder=2)
                legend[label(picture.threat)] = Line2D([], [], ls="none", marker="o", mfc=style.PALE, mec=GREY, ms=13)
            if spot.region:
                number = regions.index(spot.region)
                colour = _BY_NAME.get(spot.region, style.COLOURS[-1 - number % len(style.COLOURS)])
                legend[label(f"{spot.region} region")] = _mark(
                    axes, place, marker="osDh"[number % 4], mfc=colour, ms=11, zorder=3
                )
            else:
                _mark(axes, place, marker="*", mfc="white", ms=17, zorder=3)
            name = wrapped(label(spot.name), 1.15) + f"\n{spot.goal}" * bool(spot.goal)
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
            _draw_tokens(axes, place, spot)
        legend = dict(sorted(legend.items(), key=lambda entry: entry[0] == label(picture.threat)))
        for kind, (marker, colour) in zip(picture.spots[0].figures, _FIGURE_LOOKS, strict=False):
            legend[kind] = Line2D([], [], ls="none", marker=marker, mfc=colour, mec=INK, mew=0.6, ms=9.5)
        axes.margins(0.05, 0.07)
        axes.invert_yaxis()
        axes.set_axis_off()
        axes.set_title(wrapped(picture.headline, 10))
        chart.frame(title, legend, [*picture.notes, source])
    return chart
