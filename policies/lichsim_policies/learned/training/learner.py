"""Holds the network in floating point while it learns, and makes its whole-number copy for play."""

import math
from typing import NamedTuple

import numpy as np

from lichsim.api.training import Arrays
from lichsim_policies.learned.features import Inputs
from lichsim_policies.learned.network import MARGIN, WIN
from lichsim_policies.learned.training import gradients
from lichsim_policies.learned.vectors import SCALE_BITS
from lichsim_policies.learned.weights import Array, first_action_rows, layout_of, sigmoid_table

BATCH = 1024
WEIGHT_DECAY = 0.02
WARM_UP_BATCHES = 100
FIRST_LOGIT = -3
"""A new network loses every game, and should start out knowing that."""
_SPREADS = {"rows": 0.05, "second": 0.2, "third": 0.1, "ranker": 0.05, "action_rows": 0.1}
"""A new network's weights are drawn evenly from minus this to plus this. The others start at 0."""
_VALUE_HEAD = ("second", "second_bias", "third", "third_bias")
_POLICY_HEAD = ("ranker", "action_rows", "ranker_output")
_QUICKER = {"ranker": 1e-3, "action_rows": 2e-2, "ranker_output": 1e-2, "third": 1e-3, "third_bias": 1e-3}
"""These layers learn at the geometric mean of this and the usual rate. Noise in them unsettles no other layer."""


class Fit(NamedTuple):
    """Says how well the network knew the samples that it then learned from."""

    error: float
    """The root of the mean squared error of the chance of winning."""
    agreement: float
    """The mean chance that the policy head gave to the planner's choice."""


def _scale_of(name: str) -> int:
    """Return the factor by which a layer's weights are multiplied when they are stored as whole numbers."""
    return 1 << SCALE_BITS * (2 if name in ("second_bias", "third_bias") else 1)


class Learner:
    """Fits a network to training samples. Its `state` is all that a checkpoint needs to hold."""

    def __init__(self, inputs: Inputs, state: Arrays) -> None:
        self.state, self._layout = dict(state), layout_of(inputs)
        self._tops, self._first_action_rows = np.array(list(inputs.position.values())), first_action_rows(inputs)

    @classmethod
    def starting_from(cls, inputs: Inputs, weights: Arrays | None, rng: np.random.RandomState) -> "Learner":
        """Return a learner that starts from these weights, or from random ones if there are none."""
        layout = layout_of(inputs)
        size = sum(math.prod(shape) for _, shape in layout.values())
        state = {name: np.zeros(size, np.float32) for name in ("weights", "average", "means", "squares")}
        state |= {"usual": np.zeros(layout["rows"][1][0], np.float32), "batches": np.zeros(1, np.int64)}
        learner = cls(inputs, state)
        parts = learner._split(state["weights"])
        for name, part in parts.items():
            drawn = rng.randint(-1000, 1001, part.shape) * (_SPREADS.get(name, 0) / 1000)
            part[:] = drawn if weights is None else weights[name] / _scale_of(name)
            if name in ("second", "ranker", "action_rows"):
                # A unit that an older file lacks has only zeros, and could never learn from there.
                part[:] = np.where(part.any(axis=0), part, drawn)
        if weights is None:
            parts["third_bias"][:] = FIRST_LOGIT
        else:
            if (weights["third"][WIN] == weights["third"][MARGIN]).all():
                # An older file has no margin of its own. Unlearning the copy would upset the layers beneath it.
                parts["third"][MARGIN], parts["third_bias"][0, MARGIN] = 0, 0
            # A weights file holds each feature's rows as running totals, and the learner works on their steps.
            rows, first_rows = parts["rows"].copy(), np.cumsum(learner._tops) - learner._tops
            parts["rows"][1:] -= rows[:-1]
            parts["rows"][first_rows] = rows[first_rows]
        state["average"][:] = state["weights"]
        return learner

    def _split(self, flat: Array) -> dict[str, Array]:
        """Return a two-dimensional view of each layer's part of one flat array."""
        shapes = {name: shape for name, (_, shape) in self._layout.items()}
        parts = np.split(flat, np.cumsum(list(map(math.prod, shapes.values())))[:-1])
        return {name: part.reshape(-1, shape[-1]) for (name, shape), part in zip(shapes.items(), parts, strict=True)}

    def _add_gradients(self, samples: Array, slopes: Array, uses: Array) -> tuple[float, float]:
        """Add one batch's gradients and its uses of each row. Return its squared error and its summed agreement."""
        weights, parts, sigmoid = self._split(self.state["weights"]), self._split(slopes), sigmoid_table()
        rows, batch = weights["rows"].copy(), gradients.new_batch(len(samples), len(self._tops))
        gradients.accumulate(rows, self._tops)
        gradients.run_first_layer(batch, samples["codes"]["values"], self._tops, rows, weights["first_bias"])

        def arrays_of(head: tuple[str, ...]) -> list[tuple[Array, ...]]:
            return [tuple(own[name] for name in head) for own in (weights, parts)]

        targets = np.stack([samples["target"]["win"], samples["target"]["margin"]], axis=1)
        error = gradients.learn_values(batch, targets, samples["is_judged"], sigmoid, *arrays_of(_VALUE_HEAD))
        options = (samples["options"]["values"], samples["option_count"], self._first_action_rows)
        agreement = gradients.learn_choices(batch, *options, sigmoid, *arrays_of(_POLICY_HEAD))
        gradients.learn_first_layer(batch, parts["rows"], parts["first_bias"], uses)
        gradients.accumulate_backwards(parts["rows"], uses, self._tops)
        return error, agreement

    def learn(self, samples: Array, picks: Array, rate: float, averaging: float) -> Fit:
        """Take a step for each batch of the `TrainingSample`s at the indexes `picks`.

        `rate` is the learning rate, and `averaging` is how far the running average then moves toward the weights.
        """
        state, slopes = self.state, np.zeros_like(self.state["weights"])
        weights, parts, usual = self._split(state["weights"]), self._split(slopes), state["usual"]
        uses, totals, counts = np.empty_like(usual), np.zeros(2), np.zeros(2)
        rates = np.full_like(slopes, rate)
        for name, quicker in _QUICKER.items():
            self._split(rates)[name][:] = math.sqrt(rate * quicker)
        # NumPy picks rows of bytes far faster than records.
        as_bytes = samples[:, None].view("u1")
        for start in range(0, len(picks), BATCH):
            batch = as_bytes[picks[start : start + BATCH]].view(samples.dtype)[:, 0]
            slopes[:], uses[:] = 0, 0
            totals += self._add_gradients(batch, slopes, uses)
            counts += (np.count_nonzero(batch["is_judged"]), np.count_nonzero(batch["option_count"] > 1))
            state["batches"] += 1
            batches = int(state["batches"][0])
            usual += (uses / np.float32(len(batch)) - usual) * np.float32(max(1 / batches, 0.01))
            gradients.centre(parts["rows"], parts["first_bias"], usual)
            step = rates * np.float32(min(1, batches / WARM_UP_BATCHES))
            gradients.adam(state["weights"], slopes, state["means"], state["squares"], step, np.float32(WEIGHT_DECAY))
            gradients.offset_bias(weights["first_bias"], parts["rows"], usual)
        state["average"] += (state["weights"] - state["average"]) * np.float32(averaging)
        error, agreement = totals / np.maximum(1, counts)
        return Fit(math.sqrt(error), agreement)

    def whole_numbers(self) -> Arrays:
        """Return the running average of the weights as whole numbers. The average plays better than the latest."""
        parts = self._split(self.state["average"].copy())
        gradients.accumulate(parts["rows"], self._tops)
        weights = {}
        for name, (kind, shape) in self._layout.items():
            most = np.iinfo(kind).max
            scaled = parts[name].reshape(shape).astype(np.float64) * _scale_of(name)
            weights[name] = np.clip(np.rint(scaled), -most, most).astype(kind)
        return weights
