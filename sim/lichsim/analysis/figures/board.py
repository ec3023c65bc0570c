"""Draws the board of one position."""

from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.transforms import offset_copy

from lichsim.analysis.board_layout import initials, lines_of, places_of
from lichsim.analysis.figures import style
from lichsim.analysis.figures.style import BLUE, GREY, INK, Chart, label, styled, wrapped
from lichsim.analysis.statistics.intervals import Array
from lichsim.api.picture import Picture, Spot

_BY_NAME = {"red": style.VERMILION, "yellow": style.YELLOW, "purple": style.PINK, "green": style.GREEN, "grey": GREY}
_BY_NAME |= {"blue": BLUE, "black": INK}
_FIGURE_LOOKS: tuple[tuple[str, str], ...] = (
    ("^", style.GREEN),
    ("X", INK),
    ("p", style.SKY),
    ("v", style.ORANGE),
    ("P", "white"),
    ("*", GREY),
)
_FIGURE_LOOKS += ((">", style.PINK), ("<", BLUE))
_TOKEN_POINTS, _PAWN_POINTS = 10, 17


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
    places, legend = places_of(picture), dict[str, Artist]()
    regions = list(dict.fromkeys(spot.region for spot in picture.spots if spot.region))
    letters = initials(pawn for spot in picture.spots for pawn in spot.pawns)
    with styled():
        chart = Chart(figsize=(12.5, 7.6))
        axes = chart.add_subplot()
        for line in lines_of(picture, places):
            axes.plot(*line.T, color="#bbbbbb", linewidth=1, zorder=1)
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
