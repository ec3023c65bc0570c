"""Finding the smallest edit that reaches a win rate, with few games. It knows knobs only as numbers of steps.

A Gaussian process over the log-odds learns what each step of each knob does, and so predicts edits that were never
played. Games go to the smallest edits that may yet be on target.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.special import expit, logit, ndtr

from lichsim.analysis.intervals import Array

Edit = tuple[int, ...]
"""The steps of each knob."""
Play = Callable[[Sequence[tuple[Edit, int]]], Sequence[int]]
"""Given edits and the games for each, returns their wins."""

# Spreads of the prior, in log-odds.
_BASE, _SLOPE, _BEND, _INTERACTION = 4.0, 0.7, 0.25, 0.06
_BEAM, _AT_ONCE = 60, 4
_SURE, _WORTH_TRYING = 0.85, 0.04
"""Chances of being on target."""


def size_of(edit: Edit) -> tuple[int, int]:
    """Steps in all, and then knobs moved."""
    return sum(map(abs, edit)), sum(map(bool, edit))


@dataclass
class Search:
    reach: Sequence[range]
    """The steps that each knob may take, 0 among them."""
    is_playable: Callable[[Edit], bool]
    play: Play
    target: float
    tolerance: float
    batch: int
    """The games of a first look at an edit."""
    counts: dict[Edit, tuple[int, int]] = field(default_factory=dict)
    """Wins and games."""
    closed: set[Edit] = field(default_factory=set)
    """Not to be offered again."""

    @property
    def unchanged(self) -> Edit:
        return (0,) * len(self.reach)

    @property
    def games(self) -> int:
        return sum(games for _, games in self.counts.values())

    def record(self, edit: Edit, wins: int, games: int) -> None:
        had = self.counts.get(edit, (0, 0))
        self.counts[edit] = (had[0] + wins, had[1] + games)

    def look_at(self, edits: Iterable[Edit], most: int) -> None:
        """Each gets half as many games again as it has, and all together at most `most`."""
        wanted = {edit: max(self.batch, self.counts.get(edit, (0, 0))[1] // 2) for edit in edits}
        scale = min(1, most / max(1, sum(wanted.values())))
        batches = [(edit, max(1, int(games * scale))) for edit, games in wanted.items()]
        for (edit, games), wins in zip(batches, self.play(batches) if batches else (), strict=True):
            self.record(edit, wins, games)

    def _features(self, edits: Sequence[Edit]) -> Array:
        steps = np.array(edits).reshape(len(edits), -1)
        bends = [
            steps[:, knob] >= step if step > 0 else steps[:, knob] <= step
            for knob, reach in enumerate(self.reach)
            for step in reach
            if step
        ]
        # The finer a knob's steps, the less each can do.
        fineness = np.array([min(1, 7 / len(reach)) for reach in self.reach])
        scales = [_BEND * own for own, reach in zip(fineness, self.reach, strict=True) for _ in range(len(reach) - 1)]
        return np.column_stack([np.full(len(edits), _BASE), _SLOPE * steps, np.array(bends).T * scales])

    def predictor(self) -> Callable[[Sequence[Edit]], tuple[Array, Array]]:
        """The mean and the spread of edits' log-odds, by Laplace's approximation."""
        known = {edit: place for place, edit in enumerate(self.counts)}
        wins, games = np.array(list(self.counts.values()), float).T
        features = self._features(list(known))

        def own_variance(edits: Iterable[Edit]) -> Array:
            return np.array([_INTERACTION**2 * steps * (knobs - 1) for steps, knobs in map(size_of, edits)])

        prior = features @ features.T + np.diag(own_variance(known))
        odds = logit((wins + 0.5) / (games + 1))
        for _ in range(8):
            rate = expit(np.clip(odds, -9, 9))
            noise = 1 / (games * rate * (1 - rate))
            inverse = np.linalg.inv(prior + np.diag(noise))
            pull = inverse @ (np.clip(odds, -9, 9) + (wins - games * rate) * noise)
            odds = prior @ pull

        def predict(edits: Sequence[Edit]) -> tuple[Array, Array]:
            own, alone = self._features(edits), own_variance(edits)
            shared = own @ features.T
            for row, edit in enumerate(edits):
                if edit in known:
                    shared[row, known[edit]] += alone[row]
            variance = (own**2).sum(axis=1) + alone - ((shared @ inverse) * shared).sum(axis=1)
            return shared @ pull, np.sqrt(np.maximum(variance, 1e-8))

        return predict

    def _chances(self, mean: Array, spread: Array) -> Array:
        low, high = logit(np.clip([self.target - self.tolerance, self.target + self.tolerance], 1e-9, 1 - 1e-9))
        return np.asarray(ndtr((high - mean) / spread) - ndtr((low - mean) / spread))

    def _one_step_on(self, edit: Edit) -> Iterable[Edit]:
        for knob, (steps, reach) in enumerate(zip(edit, self.reach, strict=True)):
            for further in (steps - 1, steps + 1):
                if abs(further) > abs(steps) and further in reach:
                    yield (*edit[:knob], further, *edit[knob + 1 :])

    def _ranked(self, threshold: float) -> tuple[list[Edit], Array, bool]:
        """The smallest playable edits with that chance, likeliest first; failing that, those nearest to the target."""
        predict, goal = self.predictor(), logit(self.target)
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
            edits = list(dict.fromkeys(further for place in beam for further in self._one_step_on(edits[place])))
        nearest.sort()
        best = self._playable([edit for *_, edit in nearest], range(len(nearest)), _AT_ONCE)
        return [nearest[place][2] for place in best], np.array([nearest[place][1] for place in best]), False

    def _playable(self, edits: Sequence[Edit], places: Iterable[int], most: int, is_lazy: bool = False) -> list[int]:
        """The first few. Trying an edit's validity is slow, so a beam takes it on trust."""
        found: list[int] = []
        for place in places:
            if len(found) == most:
                break
            if is_lazy or (edits[place] not in self.closed and self.is_playable(edits[place])):
                found.append(int(place))
        return found

    def shortlist(self, budget: int) -> tuple[list[Edit], bool]:
        """Play up to `budget` more games. Returns edits to confirm, and whether they may be on target at all."""
        start = self.games

        def left() -> int:
            return start + budget - self.games

        if not self.counts:
            self.look_at([self.unchanged], left())
            self.look_at([self.unchanged], left())
        while left() > 0:
            # Long shots are dropped as the games run out.
            threshold = _WORTH_TRYING + 0.5 * (1 - left() / budget) ** 2
            edits, chances, are_hopeful = self._ranked(threshold)
            unseen = [edit for edit in self._one_step_on(self.unchanged) if edit not in self.counts]
            if are_hopeful and edits == [self.unchanged] and chances[0] < _SURE:
                self.look_at(edits, left())
            elif not (are_hopeful and edits == [self.unchanged]) and (unseen := list(filter(self.is_playable, unseen))):
                self.look_at(unseen, left() // 2)
            elif are_hopeful and chances.max() < _SURE:
                self.look_at(
                    [edit for edit, own in zip(edits, chances, strict=True) if own > chances.max() / 3], left()
                )
            elif not are_hopeful and (
                untried := [own for own in edits if self.counts.get(own, (0, 0))[1] < 2 * self.batch]
            ):
                self.look_at(untried, left())
            elif not are_hopeful and self._ranked(_WORTH_TRYING)[2]:
                self.look_at(self._ranked(_WORTH_TRYING)[0], left())
            else:
                break
        for threshold in (0.5, 0.2, _WORTH_TRYING):
            edits, chances, are_hopeful = self._ranked(threshold)
            if are_hopeful:
                edits, chances, _ = (
                    self._ranked(_WORTH_TRYING) if self.games < start + budget else (edits, chances, True)
                )
                break
        return edits, are_hopeful
