"""The rules for making a claim. Every table, sentence and study takes its verdicts from here.

- A handful of games supports no claim.
- A claim must hold however the capped games would have ended.
- Near a win rate of 0 or 100% everything looks alike, so nothing is called the same there.
- A mean counts a capped game as it stood, so it supports no claim if more than a few games were capped.
- A small mean over several scenarios is not "the same" if the difference is large in some of them.
- A bot that never used an ability says nothing about that ability.
- The claims of one answer are a family. The chance that any of them is false is at most 5% (Holm's method).
- Whatever cannot be told apart is tied.
"""

from collections.abc import Callable, Collection, Hashable, Sequence
from enum import StrEnum
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

from lichsim.analysis.statistics.estimates import Estimate, Mean, Measured
from lichsim.analysis.statistics.intervals import Array, Z

RISK = 0.05
"""The highest chance allowed that a family of claims holds a false one."""
MARGIN = 0.02
"""By default, a difference of win rates that is surely smaller than this counts as none.

For means, it is a share of the baseline's mean.
"""
MOST_CAPPED = 0.01
"""A mean supports no claim if a larger share of its games were capped."""
FEWEST_GAMES = 30
"""A claim needs this many games that do not share their luck."""
LOPSIDED = 0.1
"""Within this distance of 0 or 100%, a change moves the win rate at most a third as much as in an even game."""
FEWEST_USES = 0.01
"""An ability that is used less often than this, per game, can move the win rate by a point at most."""


class Reason(StrEnum):
    """The reasons for giving no verdict, as a table's `reason` column spells them."""

    FEW_GAMES = "too few games"
    UNUSED = "unused ability"
    CAPPED = "capped games"
    FIXED_SEATS = "fixed seats"
    UNEVEN = "differs by table"
    CEILING = "nearly all won"
    FLOOR = "nearly all lost"
    CHANCE = "may be chance"


class Evidence(NamedTuple):
    """A difference between two sides, with all that decides what may be said of it."""

    difference: Estimate
    rate: float
    baseline_rate: float
    unused: Sequence[str] = ()
    """The names of abilities that the sides differ in, and that the bot never used."""
    exception: str = ""
    """If the sides pool several scenarios, why a small mean does not make them the same."""
    scale: float = 1.0
    """What a margin is a share of."""
    is_cut_short: bool = False
    """True if the sides are means, of which too many games were capped."""

    @property
    def extreme(self) -> Reason | None:
        """CEILING or FLOOR if both sides are win rates too near 100% or 0 for a difference to show."""
        return None if self.difference.is_of_means else lopsided(self.rate, self.baseline_rate)


class Verdict(NamedTuple):
    """What may be said of a difference: that it is clearly above or below 0, that it is none, or nothing."""

    direction: int = 0
    """1 if the difference is clearly above 0, -1 if it is clearly below, and otherwise 0."""
    is_same: bool = False
    reason: Reason | None = None
    """Why there is no verdict. It is set if the sides are neither the same nor clearly different."""

    def in_words(self, above: str = "easier", below: str = "harder") -> str:
        """Return the verdict as a table's `verdict` column spells it."""
        return "same" if self.is_same else {1: above, -1: below, 0: "undecided"}[self.direction]


def has_enough_games(games: int) -> bool:
    """Return whether this many games, each with luck of its own, can support a claim."""
    return games >= FEWEST_GAMES


def has_too_many_capped(capped: int, games: int) -> bool:
    """Return whether so many games were capped that their mean supports no claim."""
    return capped > MOST_CAPPED * games


def is_unused(uses: float, games: int) -> bool:
    """Return whether an ability was used too seldom in these games to be judged."""
    return uses < FEWEST_USES * games


def lopsided(*rates: float) -> Reason | None:
    """Return CEILING or FLOOR if all these win rates are too near 100% or 0 for a difference to show, or else None."""
    if all(rate > 1 - LOPSIDED for rate in rates):
        return Reason.CEILING
    return Reason.FLOOR if all(rate < LOPSIDED for rate in rates) else None


def holm(p_values: Sequence[float] | Array) -> Array:
    """Return which claims of a family can be made, by Holm's step-down method (1979)."""
    values = np.asarray(p_values, float)
    order = np.argsort(values, kind="stable")
    passed = np.zeros(len(values), bool)
    passed[order] = np.logical_and.accumulate(values[order] * np.arange(len(values), 0, -1) <= RISK)
    return passed


def p_above(estimate: Estimate, line: float = 0) -> Array:
    """Return the p-value of the claim that the truth is above `line`. It is two-sided, to agree with the intervals."""
    return np.where(has_enough_games(estimate.games), 2 * estimate.tail_below(line), 1.0)


def p_below(estimate: Estimate, line: float = 0) -> Array:
    """Return the p-value of the claim that the truth is below `line`."""
    return p_above(estimate.negated(), -line)


def p_nonzero(estimate: Estimate) -> Array:
    """Return the p-value of the claim that the truth is not 0."""
    return np.asarray(np.minimum(p_above(estimate), p_below(estimate)))


def clear_of_zero(estimates: Sequence[Estimate], claims: Sequence[Hashable] | None = None) -> list[bool]:
    """Return which of a family of estimates are clearly not 0.

    Estimates with equal items in `claims` say one thing, such as a matchup seen from each side, and count once.
    """
    names = range(len(estimates)) if claims is None else claims
    p_values: dict[Hashable, float] = {}
    for name, estimate in zip(names, estimates, strict=True):
        p_values[name] = max(p_values.get(name, 0), float(p_nonzero(estimate)))
    passed = dict(zip(p_values, holm(list(p_values.values())).tolist(), strict=True))
    return [passed[name] for name in names]


def clear_columns(
    estimates: Sequence[Estimate], withheld: Sequence[Reason | None] = (), claims: Sequence[Hashable] | None = None
) -> dict[str, Any]:
    """Return a table's `clear` and `reason` columns. A row that only chance keeps from being clear has no reason.

    `withheld` gives a reason for each row that can have no verdict, whatever it measured.
    """
    given = list(withheld) or [None] * len(estimates)
    clear = [passed and not reason for passed, reason in zip(clear_of_zero(estimates, claims), given, strict=True)]

    def why(estimate: Estimate, reason: Reason | None) -> str:
        if not has_enough_games(estimate.games):
            return Reason.FEW_GAMES.value
        if reason:
            return reason.value
        return Reason.CAPPED.value if hangs_on_capped_games(estimate) else ""

    reasons = [
        "" if passed else why(estimate, reason)
        for passed, estimate, reason in zip(clear, estimates, given, strict=True)
    ]
    return {"clear": clear, "reason": reasons}


def exception_in(
    whole: Evidence,
    scenarios: Sequence[Collection[str]],
    measure: Callable[[list[int]], Evidence],
    margin: float,
    in_words: Callable[[float], str],
) -> str:
    """Say why a pool of scenarios that is the same on the whole is not so throughout, or return "" if it is.

    Each scenario has labels that begin with "on" for its difficulty and "with" for its heroes. `measure` gives the
    difference in some of the scenarios. For example, a change to one hero is diluted by the lineups without that hero.
    """
    (low, high), margin = whole.difference.interval(), margin * whole.scale
    if not -margin <= low <= high <= margin:
        return ""
    places = {
        label: [n for n, labels in enumerate(scenarios) if label in labels] for label in sorted(set().union(*scenarios))
    }
    parts = {label: measure(chosen) for label, chosen in places.items() if len(chosen) < len(scenarios)}
    levels = [part for label, part in parts.items() if label.startswith("on ")]
    if levels and all(part.extreme for part in levels):
        return "each difficulty is either nearly always won or nearly always lost"
    for label, part in sorted(parts.items(), key=lambda item: -abs(item[1].difference.value)):
        if abs(part.difference.value) > margin and is_clear_among(part.difference, 1):
            return f"{label} the difference is {in_words(part.difference.value)}"
    return ""


def is_clear_among(estimate: Estimate, candidates: int) -> bool:
    """Return whether an estimate is clearly not 0, given that it was picked as the largest of that many."""
    return bool(p_nonzero(estimate) * candidates <= RISK)


def size_that_would_show(half_width: float, family_size: int) -> float:
    """Return the effect that is found four times in five, among that many claims with intervals of this half-width."""
    normal = NormalDist()
    return half_width / Z * (normal.inv_cdf(1 - RISK / 2 / family_size) + normal.inv_cdf(0.8))


def judge(family: Sequence[Evidence], margin: float = MARGIN) -> list[Verdict]:
    """Give each difference its verdict. One that is surely within `margin` is the same, even if it is clearly not 0."""
    differences, margins = [own.difference for own in family], [margin * own.scale for own in family]
    different = clear_of_zero(differences)
    alike = holm(
        [
            max(float(p_above(one, -own)), float(p_below(one, own)))
            for one, own in zip(differences, margins, strict=True)
        ]
    )
    return [_verdict(*facts) for facts in zip(family, different, alike.tolist(), margins, strict=True)]


def _verdict(evidence: Evidence, is_different: bool, is_alike: bool, margin: float) -> Verdict:
    difference, extreme = evidence.difference, evidence.extreme
    if difference.is_exact:
        return Verdict(is_same=True)
    if not has_enough_games(difference.games):
        return Verdict(reason=Reason.FEW_GAMES)
    if evidence.unused:
        return Verdict(reason=Reason.UNUSED)
    if evidence.is_cut_short:
        return Verdict(reason=Reason.CAPPED)
    if is_alike and not extreme:
        return Verdict(reason=Reason.UNEVEN) if evidence.exception else Verdict(is_same=True)
    if is_different:
        return Verdict(1 if difference.least > 0 else -1)
    return Verdict(reason=Reason.CAPPED if hangs_on_capped_games(difference, margin) else extreme or Reason.CHANCE)


def hangs_on_capped_games(estimate: Estimate, margin: float = 0) -> bool:
    """Return whether the capped games make most of the doubt, or stand between the finished games and a verdict."""
    if not estimate.has_capped_games:
        return False
    low, high = estimate.interval()
    if estimate.most - estimate.least > (high - low) / 2:
        return True
    low, high = estimate._replace(least=estimate.value, most=estimate.value).interval()
    return bool(low > 0 or high < 0 or -margin <= low <= high <= margin)


def is_within_range(gaps: Sequence[Evidence], family_size: int) -> bool:
    """Return whether something is surely at most the margin above its best rival, and that far below its worst.

    `gaps` hold its win rate, or mean, less each rival's. Any one rival can prove either half, so the tests allow for
    all of them.
    """
    if any(gap.is_cut_short for gap in gaps):
        return False
    halves = (
        [p_below(gap.difference, MARGIN * gap.scale) for gap in gaps],
        [p_above(gap.difference, -MARGIN * gap.scale) for gap in gaps],
    )
    # Only one half can be false, and only in one direction, so one-sided tests are enough.
    return all(min(map(float, half)) / 2 * family_size <= RISK for half in halves)


def miss(rate: Measured, target: float) -> float:
    """Return how far a measured rate may be from a target, however its capped games would have ended."""
    return max(abs(rate.least - target), abs(rate.most - target))


def is_on_target(rate: Measured, target: float, tolerance: float) -> bool:
    """Return whether a rate rests on enough games, and measured within the tolerance of the target."""
    if isinstance(rate, Mean) and has_too_many_capped(rate.capped, rate.games):
        return False
    return has_enough_games(rate.games) and miss(rate, target) <= tolerance


def doubt_about_target(rates: Sequence[Measured], target: float, tolerance: float) -> Reason | None:
    """Return why rates that measured on target may truly be off it, or None if their intervals are on it too."""
    intervals = [rate.interval() for rate in rates]
    if all(target - tolerance <= low and high <= target + tolerance for low, high in intervals):
        return None
    if any(rate.most - rate.least > (high - low) / 2 for rate, (low, high) in zip(rates, intervals, strict=True)):
        return Reason.CAPPED
    return Reason.FEW_GAMES if any(high - low > 2 * tolerance for low, high in intervals) else Reason.CHANCE


class Ranks(NamedTuple):
    """The ranks that each item of a field could truly have. Items whose ranges overlap may be tied."""

    best: Array
    worst: Array


def possible_ranks(fields: Sequence[Array]) -> list[Ranks]:
    """Rank the items of each field, with all pairs of all fields as one family.

    A field is a square matrix, which holds the p-value of the claim that the row's item beats the column's.
    """
    pairs = [np.triu_indices(len(field), 1) for field in fields]
    p_values = [np.minimum(field, field.T)[triangle] for field, triangle in zip(fields, pairs, strict=True)]
    passed = np.split(holm(np.concatenate(p_values)), np.cumsum([len(values) for values in p_values])[:-1])
    ranks = []
    for field, triangle, is_clear in zip(fields, pairs, passed, strict=True):
        differs = np.zeros(field.shape, bool)
        differs[triangle] = is_clear
        beats = (differs | differs.T) & (field < field.T)
        ranks.append(Ranks(1 + beats.sum(axis=0), len(field) - beats.sum(axis=1)))
    return ranks
