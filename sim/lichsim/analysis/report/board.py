"""Lays a position out for `board.html`, which draws it as SVG in the report and in the browser app."""

import textwrap
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lichsim.analysis.board_layout import initials, lines_of, places_of
from lichsim.analysis.statistics.intervals import Array
from lichsim.api.picture import Picture, Spot
from lichsim.text import counted

_WIDTH, _HEIGHT, _MARGIN_X, _MARGIN_Y = 1040, 660, 52, 52
_FIGURE_WIDTH, _PAWN_WIDTH, _MOST_SHOWN = 15, 25, 4
_COLOURS = ("red", "yellow", "purple", "green", "blue", "black", "grey")
_OUTLINES = (
    "M-11 0a11 11 0 1 0 22 0a11 11 0 1 0-22 0",
    "M-10-10h20v20h-20z",
    "M0-13L13 0 0 13-13 0z",
    "M-6-11h12l6 11-6 11h-12l-6-11z",
)
_STAR = "M0-16L4-5 16-5 7 3 10 14 0 7-10 14-7 3-16-5-4-5z"
_FIGURES = (
    ("M0-8L7 6H-7z", "green"),
    ("M-7-4L-4-7 0-3 4-7 7-4 3 0 7 4 4 7 0 3-4 7-7 4-3 0z", "black"),
    ("M-6 7V-7h3v3h1.5v-3h3v3H3v-3h3V7z", "blue"),
    ("M-6-6H6V6H-6z", "purple"),
    ("M0-8L7-1V7H-7V-1z", "white"),
    ("M-5-7H5V7H-5z", "grey"),
    ("M0-8L7 0 0 8-7 0z", "yellow"),
)
"""Each kind of figure has a shape of its own, so that colour is never the only sign."""


class Look(NamedTuple):
    """A shape and a colour, and what they stand for."""

    path: str
    colour: str
    name: str
    scale: float = 1


class Token(NamedTuple):
    """A figure or a pawn, this far right of its spot. A pawn has no look."""

    right: float
    look: Look | None
    text: str = ""


class Place(NamedTuple):
    """One spot, as it is drawn."""

    spot: Spot
    x: int
    y: int
    look: Look
    lines: list[str]
    tokens: list[Token]
    description: str


@dataclass(frozen=True)
class Board:
    """All that the template needs to draw a position."""

    picture: Picture
    places: list[Place]
    links: str
    """Every link, as one SVG path."""
    legend: list[Look]
    pawns: dict[str, str]
    """The letters on each pawn, by its name."""
    width: int = _WIDTH
    height: int = _HEIGHT


def _region_looks(picture: Picture) -> dict[str | None, Look]:
    regions = dict.fromkeys(spot.region for spot in picture.spots if spot.region)
    return {
        region: Look(
            _OUTLINES[number % len(_OUTLINES)],
            region if region in _COLOURS else _COLOURS[-1 - number % len(_COLOURS)],
            f"{region} {picture.region_word}",
        )
        for number, region in enumerate(regions)
    }


def _figure_looks(picture: Picture, regions: dict[str | None, Look]) -> dict[str, Look]:
    """Return the look of each kind of figure. One that is named for a region, as a cube is, is a small copy of it."""
    looks = {}
    for number, name in enumerate(picture.spots[0].figures):
        region = regions.get(name.partition(" ")[0])
        looks[name] = (
            region._replace(name=name, scale=0.58) if region else Look(*_FIGURES[number % len(_FIGURES)], name)
        )
    return looks


def _tokens(spot: Spot, looks: dict[str, Look], letters: dict[str, str]) -> list[Token]:
    """Return a spot's figures and pawns in one row. A heap of one kind is drawn once, with its number."""
    row: list[tuple[int, Look | None, str]] = []
    for name, count in spot.figures.items():
        is_heap = count > _MOST_SHOWN
        row += [(_FIGURE_WIDTH, looks[name], str(count) * is_heap)] * (1 if is_heap else count)
    row += [(_PAWN_WIDTH, None, letters[pawn]) for pawn in spot.pawns]
    widths = np.array([width for width, _, _ in row])
    middles = widths.cumsum() - (widths + widths.sum()) / 2
    return [Token(float(middle), look, text) for middle, (_, look, text) in zip(middles, row, strict=True)]


def _description(spot: Spot, look: Look, threat: str) -> str:
    figures = [counted(count, name) if count > 1 else name for name, count in spot.figures.items() if count]
    return ", ".join(filter(None, [spot.name, look.name, spot.goal, *figures, *spot.pawns, threat * spot.threatened]))


def board_of(picture: Picture) -> Board:
    """Return a position, laid out for drawing."""
    places, margins = places_of(picture, needs_room=True), np.array([_MARGIN_X, _MARGIN_Y])
    scale = (np.array([_WIDTH, _HEIGHT - 10]) - 2 * margins) / np.maximum(np.ptp(places, axis=0), 1e-9)

    def in_pixels(points: Array) -> list[list[int]]:
        return list(((points - places.min(axis=0)) * scale + margins).round().astype(int).tolist())

    regions = _region_looks(picture)
    figures = _figure_looks(picture, regions)
    letters = initials(pawn for spot in picture.spots for pawn in spot.pawns)
    drawn = []
    for spot, (x, y) in zip(picture.spots, in_pixels(places), strict=True):
        look = regions.get(spot.region, Look(_STAR, "white", ""))
        lines = textwrap.wrap(spot.name, 13, max_lines=2, placeholder="…", break_long_words=len(spot.name) > 26)
        tokens = _tokens(spot, figures, letters)
        drawn.append(Place(spot, x, y, look, lines, tokens, _description(spot, look, picture.threat)))
    links = "".join(f"M{a} {b}L{c} {d}" for (a, b), (c, d) in map(in_pixels, lines_of(picture, places)))
    return Board(picture, drawn, links, [*regions.values(), *figures.values()], letters)
