"""Finds the smallest edit that reaches a win rate or a mean, with few games. It knows knobs only as numbers of steps.

A Gaussian process over the log-odds learns what each step of each knob does, and so predicts edits that were never
played. Games go to the smallest edits that may yet be on target.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy.special import expit, logit, ndtr

from lichsim.analysis.statistics.claims import clear_of_zero, is_on_target, miss
from lichsim.analysis.statistics.estimates import Measured
from lichsim.analysis.statistics.intervals import Array

Edit = tuple[int, ...]
"""The number of steps by which each knob is moved."""
Play = Callable[[Sequence[tuple[Edit, int]]], Sequence[Measured]]
"""A function that is given edits, with the number of games for each, and returns their win rates."""

_BASE, _MIRRORED, _FLOOR = 4.0, 0.3, 0.12
"""The prior's spreads in log-odds: of the unchanged game, of a step that mirrors its opposite, and of any step."""
_BEND, _INTERACTION, _QUIRK = 0.35, 0.2, 0.1
"""The prior's spreads as shares of a knob's effect: for a later step, for two knobs together, and for one edit."""
SHORTLIST, _AT_ONCE, _BEAM = 3, 4, 60
"""How many edits are confirmed together, looked at together, and kept at each size while searching."""
_NEAR = 3
"""Up to this many steps, a knob's first step is a fair guide to the rest."""
_SEARCH_SHARE = 0.6
"""The share of the remaining budget that is spent on searching. The rest confirms the winner."""
_SURE, _WORTH_TRYING = 0.9, 0.04
"""Chances of being on target: above the first the search stops, and below the second an edit is not tried."""


def size_of(edit: Edit) -> tuple[int, int]:
    """Return an edit's total steps, and then how many knobs it moves. Smaller edits sort first."""
    return sum(map(abs, edit)), sum(map(bool, edit))


def one_step_on(edit: Edit, reaches: Sequence[range]) -> Iterator[Edit]:
    """Yield each edit that moves one knob a step further from its value, within the knob's reach."""
    for knob, (steps, reach) in enumerate(zip(edit, reaches, strict=True)):
        for further in (steps - 1, steps + 1):
            if abs(further) > abs(steps) and further in reach:
                yield (*edit[:knob], further, *edit[knob + 1 :])


@dataclass
class Search:
    """The state of one search for an edit that brings the win rate within `tolerance` of `target`."""

    reach: Sequence[range]
    """The steps that each knob may take, 0 among them."""
    is_playable: Callable[[Edit], bool]
    play: Play
    target: float
    tolerance: float
    batch: int
    """The number of games in the first look at an edit."""
    counts: dict[Edit, tuple[float, int]] = field(default_factory=dict)
    """Each edit's wins and games. To steer the search, capped games are taken to go as the finished ones did."""
    confirmed: dict[Edit, Measured] = field(default_factory=dict)
    """Each confirmed edit's win rate, from fresh games that had no part in choosing it."""

    @property
    def unchanged(self) -> Edit:
        """The edit that moves nothing."""
        return (0,) * len(self.reach)

    @property
    def games(self) -> int:
        """The number of games played so far."""
        return sum(games for _, games in self.counts.values())

    def record(self, edit: Edit, rate: Measured) -> None:
        """Add some games to an edit's counts."""
        wins, games = self.counts.get(edit, (0, 0))
        self.counts[edit] = (wins + rate.games * (0.5 if math.isnan(rate.value) else rate.value), games + rate.games)

    def look_at(self, edits: Sequence[Edit], most: int) -> None:
        """Give each edit half as many games again as it has, and all together at most `most`."""
        wanted = {edit: max(self.batch, self.counts.get(edit, (0, 0))[1] // 2) for edit in edits[:most]}
        spare = min(1, (most - len(wanted)) / max(1, sum(wanted.values()) - len(wanted)))
        batches = [(edit, 1 + int((games - 1) * spare)) for edit, games in wanted.items()]
        for (edit, _), rate in zip(batches, self.play(batches), strict=True):
            self.record(edit, rate)

    def _on_scale(self, values: Any) -> Any:
        """Return win rates on the scale of the model, which is the log-odds."""
        return logit(np.clip(values, 1e-9, 1 - 1e-9))

    def _seen(self, wins: Any, games: Any) -> Any:
        """Return what some games show, on the scale of the model."""
        return logit((wins + 0.5) / (games + 1))

    def _fit(self, prior: Array, wins: Array, games: Array) -> tuple[Array, Array]:
        """Return the inverse of the covariance of what was seen, and that times what was seen, by Laplace's method."""
        odds = self._seen(wins, games)
        for _ in range(8):
            rate = expit(np.clip(odds, -9, 9))
            noise = 1 / (games * rate * (1 - rate))
            inverse = np.linalg.inv(prior + np.diag(noise))
            pull = inverse @ (np.clip(odds, -9, 9) + (wins - games * rate) * noise)
            odds = prior @ pull
        return inverse, pull

    def _first_effects(self) -> Array:
        """Return how far each knob's first step seems to move the log-odds, with a row for down and one for up."""
        odds = {edit: self._seen(*counts) for edit, counts in self.counts.items()}
        effects = np.ones((2, len(self.reach)))
        for edit in (edit for edit in one_step_on(self.unchanged, self.reach) if edit in odds):
            effects[int(sum(edit) > 0), np.flatnonzero(edit)] = abs(odds[edit] - odds[self.unchanged])
        return effects

    def predictor(self) -> Callable[[Sequence[Edit]], tuple[Array, Array]]:
        """Return a function that gives the mean and the spread of edits' log-odds.

        Knobs differ a hundredfold in strength, and a step up need not mirror a step down. So the prior for each
        direction of each knob is scaled by what its first step did.
        """
        known = {edit: place for place, edit in enumerate(self.counts)}
        wins, games = np.array(list(self.counts.values()), float).T
        effects = self._first_effects()
        beyond = [
            (step > 0, knob, abs(step)) for knob, reach in enumerate(self.reach) for step in reach if abs(step) > 1
        ]
        ways, knobs, later = np.array(beyond, int).reshape(-1, 3).T

        def by_direction(edits: Sequence[Edit]) -> Array:
            return np.asarray(np.maximum(np.array(edits)[:, None, :] * [[-1], [1]], 0))

        def features_of(edits: Sequence[Edit]) -> Array:
            steps = by_direction(edits)
            bends = (steps[:, ways, knobs] >= later) * (_FLOOR + _BEND * effects[ways, knobs])
            parts = (_MIRRORED * np.array(edits), steps * (_FLOOR + effects), bends)
            return np.column_stack(
                [np.full(len(edits), _BASE), *(part.reshape(len(edits), part.size // len(edits)) for part in parts)]
            )

        def moves_of(edits: Sequence[Edit]) -> Array:
            return np.asarray((by_direction(edits) * (_FLOOR + effects)).reshape(len(edits), -1))

        def interactions(products: Array, squared_products: Array) -> Array:
            """Return the covariance from pairs of knobs, which interact by a share of their effects' product."""
            return np.asarray(_INTERACTION**2 * (products**2 - squared_products) / 2)

        def own_variance(moves: Array) -> Array:
            return np.asarray(np.minimum(_QUIRK * (moves.sum(axis=1) - moves.max(axis=1)), 2 * _FLOOR) ** 2)

        features, moves = features_of(list(known)), moves_of(list(known))
        prior = (
            features @ features.T
            + interactions(moves @ moves.T, moves**2 @ (moves**2).T)
            + np.diag(own_variance(moves))
        )
        inverse, pull = self._fit(prior, wins, games)

        def predict(edits: Sequence[Edit]) -> tuple[Array, Array]:
            new_features, moved = features_of(edits), moves_of(edits)
            shared, alone = (
                new_features @ features.T + interactions(moved @ moves.T, moved**2 @ (moves**2).T),
                own_variance(moved),
            )
            for row, edit in enumerate(edits):
                if edit in known:
                    shared[row, known[edit]] += alone[row]
            variance = (
                (new_features**2).sum(axis=1)
                + interactions((moved**2).sum(axis=1), (moved**4).sum(axis=1))
                + alone
                - ((shared @ inverse) * shared).sum(axis=1)
            )
            return shared @ pull, np.sqrt(np.maximum(variance, 1e-8))

        return predict

    def _chances(self, mean: Array, spread: Array) -> Array:
        """Return the chance that each edit is on target, given the mean and the spread of its log-odds."""
        low, high = self._on_scale(self.target + np.array([-self.tolerance, self.tolerance]))
        return np.asarray(ndtr((high - mean) / spread) - ndtr((low - mean) / spread))

    def _far_ends(self) -> Iterable[Edit]:
        """Yield the ends of wide ranges. A supply, for one, does nothing near its value and much far from it."""
        for knob, reach in enumerate(self.reach):
            for end in (step for step in (reach[0], reach[-1]) if abs(step) > _NEAR):
                yield (*self.unchanged[:knob], end, *self.unchanged[knob + 1 :])

    def _ranked(self, threshold: float) -> tuple[list[Edit], Array, bool]:
        """Return the smallest playable edits whose chance of being on target reaches `threshold`, likeliest first.

        Their chances and True follow. If there are none, return the edits nearest to the target, their chances and
        False.
        """
        predict, goal = self.predictor(), self._on_scale(self.target)
        edits, nearest = [self.unchanged], list[tuple[float, float, Edit]]()
        while edits:
            mean, spread = predict(edits)
            chances, gaps = self._chances(mean, spread), np.abs(mean - goal)
            # Of edits with equal steps, those of fewer knobs get the benefit of the doubt.
            merit = chances / np.array([size_of(edit)[1] or 1 for edit in edits])
            hopeful = (place for place in np.argsort(-merit, kind="stable") if chances[place] >= threshold)
            if best := self._playable(edits, hopeful, _AT_ONCE):
                return [edits[place] for place in best], chances[best], True
            beam = self._playable(edits, np.argsort(gaps - spread / 2, kind="stable"), _BEAM, is_lazy=True)
            # A step must bring a real gain, or the nearest would move every knob that does nothing.
            nearest += [(gaps[place] + 0.02 * size_of(edits[place])[0], chances[place], edits[place]) for place in beam]
            edits = list(dict.fromkeys(further for place in beam for further in one_step_on(edits[place], self.reach)))
        nearest.sort()
        best = self._playable([edit for *_, edit in nearest], range(len(nearest)), _AT_ONCE)
        return [nearest[place][2] for place in best], np.array([nearest[place][1] for place in best]), False

    def _playable(self, edits: Sequence[Edit], places: Iterable[int], most: int, is_lazy: bool = False) -> list[int]:
        """Return the first `most` of these places whose edits are playable and not yet confirmed.

        Checking an edit is slow, so with `is_lazy` every edit is taken on trust.
        """
        found: list[int] = []
        for place in places:
            if len(found) == most:
                break
            if is_lazy or (edits[place] not in self.confirmed and self.is_playable(edits[place])):
                found.append(int(place))
        return found

    def _next_look(self, threshold: float) -> list[Edit]:
        """Return the edits whose games would decide most, or none once there is a likely winner or no hope of one."""
        edits, chances, are_hopeful = self._ranked(threshold)
        if unseen := [
            edit
            for edit in one_step_on(self.unchanged, self.reach)
            if edit not in self.counts and self.is_playable(edit)
        ]:
            return unseen
        if not are_hopeful:
            edits, chances, are_hopeful = self._ranked(_WORTH_TRYING)
        if not are_hopeful and (unseen := [edit for edit in self._far_ends() if edit not in self.counts]):
            return unseen
        if not are_hopeful:
            return [edit for edit in edits if self.counts.get(edit, (0, 0))[1] < 2 * self.batch]
        return [
            edit
            for edit, chance in zip(edits, chances, strict=True)
            if chances.max() / 3 < chance and chances.max() < _SURE
        ]

    def _shortlist(self, budget: int) -> tuple[list[Edit], bool]:
        """Play up to `budget` more games, and return the edits to confirm and whether they may be on target at all."""
        end = self.games + budget
        while True:
            # Long shots are dropped as the games run out.
            threshold = _WORTH_TRYING + 0.5 * (1 - max(0, end - self.games) / max(budget, 1)) ** 2
            if self.games >= end or not (edits := self._next_look(threshold)):
                break
            self.look_at(edits, end - self.games)
        edits, _, are_hopeful = self._ranked(threshold)
        if not are_hopeful:
            edits, _, are_hopeful = self._ranked(_WORTH_TRYING)
        return edits, are_hopeful or self.games >= end

    def miss(self, edit: Edit) -> float:
        """Return how far a confirmed edit's win rate may be from the target."""
        return miss(self.confirmed[edit], self.target)

    def hits(self) -> list[Edit]:
        """Return the confirmed edits that are on target, the smallest first."""
        hits = [edit for edit, rate in self.confirmed.items() if is_on_target(rate, self.target, self.tolerance)]
        return sorted(hits, key=lambda edit: (size_of(edit), self.miss(edit)))

    def needs_a_change(self) -> bool:
        """Return whether the unchanged game is clearly off the target. If it is not, an edit could be chasing luck."""
        return clear_of_zero([self.confirmed[self.unchanged].less(self.target)])[0]

    def _confirm(self, edits: Sequence[Edit], games: int, play_afresh: Play) -> None:
        for edit, rate in zip(edits, play_afresh([(edit, games) for edit in edits]), strict=True):
            self.confirmed[edit] = rate
            self.record(edit, rate)

    def run(self, budget: int, enough: int, play_afresh: Play) -> bool:
        """Search and confirm until an edit holds, and return whether one does or might with more games.

        The unchanged game and each candidate are confirmed with `enough` games. No more than `budget` are played.
        """
        self._confirm([self.unchanged], enough, play_afresh)
        are_hopeful = True
        while are_hopeful and not self.hits() and self.needs_a_change() and (left := budget - self.games) >= enough:
            edits, are_hopeful = self._shortlist(min(math.ceil(_SEARCH_SHARE * left), left - enough))
            if not edits:
                return False
            count = min(SHORTLIST, (budget - self.games) // enough) if are_hopeful else 1
            self._confirm(edits[:count], enough if are_hopeful else math.ceil(enough / 4), play_afresh)
        return are_hopeful


@dataclass
class MeanSearch(Search):
    """A search for an edit that brings the mean of a column to the target. Its `counts` hold sums in place of wins."""

    start: float = 0
    """About the mean of the unchanged game."""
    spread: float = 1
    """About the standard deviation of one game."""

    def _on_scale(self, values: Any) -> Any:
        """Return means in units in which one game tells as much as it does of an even game's log-odds."""
        return 2 * (values - self.start) / self.spread

    def _seen(self, wins: Any, games: Any) -> Any:
        return self._on_scale(wins / games)

    def _fit(self, prior: Array, wins: Array, games: Array) -> tuple[Array, Array]:
        inverse = np.linalg.inv(prior + np.diag(4 / games))
        return inverse, inverse @ self._seen(wins, games)
