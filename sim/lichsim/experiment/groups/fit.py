"""Finds the skills that could have given a record, and the win rates that follow from them.

A group is taken to play as one skill on the dial does, but not exactly. At each difficulty,

    the group's log-odds = the bots' log-odds at its skill + gap * ease + noise

where `ease` is how much easier the bots find that difficulty than those that the group played. `gap` is one normal
number for the group, which may feel the steps between difficulties more or less than the bots do. `noise` is a normal
number for each difficulty. The posterior is worked out on a grid, with Jeffreys' prior on the skill.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import expit, log_expit, logsumexp

from lichsim.analysis.statistics.intervals import Array
from lichsim.constants import TOP_SKILL
from lichsim.experiment.groups.curves import SKILLS, Curve, measure
from lichsim.experiment.groups.record import Record, totals

_GRID = np.arange(-100, TOP_SKILL + 100.1, 0.5)
"""The skills that are tried. People can be weaker or stronger than any bot, so these reach past the dial."""
_RISE_PAST_THE_DIAL = 0.06
"""Past either end of the dial, each point of skill adds this to the log-odds."""
_GAP_SPREAD, _NOISE_SPREAD = 0.25, 0.25
"""The standard deviations of `gap` and `noise`."""
_NORMAL_GRID = np.linspace(-3, 3, 25)
_LOG_NORMAL_WEIGHTS = -(_NORMAL_GRID**2) / 2
_TAIL = 0.02
"""The posterior's share beyond each end of a range. With few plays, 2.5% would miss some true rates too often."""
_MOST_WEIGHT = 400
"""A difficulty's plays count as at most this many. Groups change, so more would overstate the precision."""


class Range(NamedTuple):
    """A best guess, which is a median, and a 95% range."""

    value: float
    low: float
    high: float


class Fit(NamedTuple):
    """What a record says of a group."""

    skill: Range
    """The group's skill, which can lie below 0 or above 100."""
    rates: dict[str, Range]
    """The group's win rate at each difficulty, at its usual mix of tables."""

    @property
    def skill_on_the_dial(self) -> int:
        """The whole skill from 0 to 100 that plays most like the group."""
        return on_the_dial(self.skill.value)


def on_the_dial(skill: float) -> int:
    """Return the nearest skill that a bot can have."""
    return min(max(round(skill), 0), TOP_SKILL)


class Curves(NamedTuple):
    """The bots' log-odds of winning, with a row for each difficulty and a column for each of SKILLS."""

    as_played: Array
    """At the tables where the group played that difficulty."""
    as_usual: Array
    """At the tables of all the group's plays."""


def curves_for(
    record: Record, jobs: int | None = None, progress: Callable[[int, int], None] | None = None, share: float = 1
) -> Curves:
    """Play the games with which a record is compared, or a share of them."""
    as_played = [Curve(level, record.on(level) or record.plays) for level in record.difficulties]
    as_usual = [Curve(level, record.plays) for level in record.difficulties]
    return Curves(*np.split(measure(record, [*as_played, *as_usual], jobs, progress, share), 2))


def _on_the_grid(curves: Array) -> Array:
    beyond = _RISE_PAST_THE_DIAL * (_GRID - np.clip(_GRID, 0, TOP_SKILL))
    return np.array([np.interp(_GRID, SKILLS, curve) + beyond for curve in curves])


def _range_of(values: Array, log_weights: Array) -> Range:
    order = np.argsort(values, axis=None, kind="stable")
    weights = np.cumsum(np.exp(log_weights - log_weights.max()).ravel()[order])
    return Range(
        *values.ravel()[order[np.searchsorted(weights, np.array([0.5, _TAIL, 1 - _TAIL]) * weights[-1])]].tolist()
    )


def fit(record: Record, curves: Curves) -> Fit:
    """Return the group's skill and win rates. If every play was won, or every one lost, the ranges are one-sided."""
    won, played = np.array([totals(record.on(level)) for level in record.difficulties], float).T
    weight = np.minimum(1, _MOST_WEIGHT / np.maximum(played, 1))
    as_played, as_usual = map(_on_the_grid, curves)
    ease = curves.as_usual.mean(axis=1)
    ease -= np.average(ease, weights=played * weight)
    # The axes are the difficulty, the skill, the gap and the noise.
    departure = (_GAP_SPREAD * ease[:, None, None] * _NORMAL_GRID[::2, None] + _NOISE_SPREAD * _NORMAL_GRID)[:, None]
    odds = as_played[:, :, None, None] + departure
    wins, losses = (np.reshape(count * weight, (-1, 1, 1, 1)) for count in (won, played - won))
    by_noise = wins * log_expit(odds) + losses * log_expit(-odds) + _LOG_NORMAL_WEIGHTS
    by_level = logsumexp(by_noise, axis=3, keepdims=True)
    # Jeffreys' prior is the root of the Fisher information.
    information = (played * weight) @ (expit(as_played) * expit(-as_played) * np.gradient(as_played, axis=1) ** 2)
    joint = by_level.sum(axis=0) + np.log(information)[:, None, None] / 2 + _LOG_NORMAL_WEIGHTS[::2, None]
    skill = _range_of(_GRID, logsumexp(joint, axis=(1, 2)))
    # Each difficulty's own noise was summed out of `joint`, and is put back for its rate.
    rates = [
        _range_of(expit(as_usual[level, :, None, None] + departure[level]), joint - by_level[level] + by_noise[level])
        for level in range(len(played))
    ]
    if won.sum() == played.sum():
        skill, rates = skill._replace(high=np.inf), [rate._replace(high=1.0) for rate in rates]
    if not won.any():
        skill, rates = skill._replace(low=-np.inf), [rate._replace(low=0.0) for rate in rates]
    return Fit(skill, dict(zip(record.difficulties, rates, strict=True)))
