"""A game's description of its board, from which lichsim draws a figure."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Spot:
    """One space of the board, with all that stands on it."""

    name: str
    position: tuple[float, float] | None
    """The spot's x and y, where y grows downward. With None, the spot is drawn among its neighbours."""
    region: str | None
    """The part of the board that the spot belongs to, which gives it its colour."""
    figures: Mapping[str, int]
    """The number of figures of each kind that stand here. Every spot lists every kind, in the same order."""
    pawns: Sequence[str]
    """The names of the players who stand here."""
    goal: str
    """A few words on what can be achieved here, or an empty text."""
    threatened: bool
    """True marks the spot as being in the danger that `Picture.threat` names."""


@dataclass(frozen=True)
class Picture:
    """A position, described as spots and the links between them."""

    headline: str
    """One line that sums up the position."""
    spots: Sequence[Spot]
    links: Sequence[tuple[int, int]]
    """The pairs of spots that are joined, as indexes into `spots`."""
    threat: str
    """The legend's words for a threatened spot."""
    notes: Sequence[str]
    """Lines of text that go with the board, such as the players' hands."""
    region_word: str = "region"
    """The legend's word for a spot's `region`."""
    is_globe: bool = False
    """True means that positions are degrees: crowded spots are moved apart, and a link can go round the back."""
