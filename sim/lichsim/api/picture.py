"""A position, described for drawing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Spot:
    name: str
    position: tuple[float, float] | None
    """y grows downward. Without one, it is drawn among its neighbours."""
    region: str | None
    figures: Mapping[str, int]
    """How many of each kind stand here. Every spot lists every kind, in one order."""
    pawns: Sequence[str]
    goal: str
    threatened: bool


@dataclass(frozen=True)
class Picture:
    headline: str
    spots: Sequence[Spot]
    links: Sequence[tuple[int, int]]
    threat: str
    """What makes a spot threatened."""
    notes: Sequence[str]
    region_word: str = "region"
    """What the legend calls a spot's `region`."""
    is_globe: bool = False
    """Positions are degrees. Crowded spots are moved apart, and a link can go round the back."""
