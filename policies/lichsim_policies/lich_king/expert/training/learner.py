"""Holds the network in floating point while it learns, and makes its whole-number copy for play."""

import math
from typing import Any

import numpy as np

from lichsim.api.training import Arrays
from lichsim_policies.lich_king.expert.features import TOPS
from lichsim_policies.lich_king.expert.training import gradients
from lichsim_policies.lich_king.expert.vectors import SCALE_BITS
from lichsim_policies.lich_king.expert.weights import LAYOUT, sigmoid_table

BATCH = 1024
WEIGHT_DECAY = 0.02
WARM_UP_BATCHES = 100
FIRST_LOGIT = -3
"""A new network loses every game, and should start out knowing that."""
Array = np.ndarray[Any, Any]
_TOPS = np.array(list(TOPS.values()))
_FIRST_ROWS = np.cumsum(_TOPS) - _TOPS
_SIZE = sum(math.prod(shape) for _, shape in LAYOUT.values())
_SPREADS = {"rows": 0.05, "second": 0.2, "third": 0.1}
"""A new network's weights are drawn evenly from minus this to plus this. Its biases start at 0."""


def _split(flat: Array) -> dict[str, Array]:
    """Return a two-dimensional view of each layer's part of one flat array."""
    ends = np.cumsum([math.prod(shape) for _, shape in LAYOUT.values()])
    parts = np.split(flat, ends[:-1])
    return {name: part.reshape(-1, shape[-1]) for (name, (_, shape)), part in zip(LAYOUT.items(), parts, strict=True)}


def _scale_of(name: str) -> int:
    """Return the factor by which a layer's weights are multiplied when they are stored as whole numbers."""
    return 1 << SCALE_BITS * (2 if name in ("second_bias", "third_bias") else 1)


class Learner:
    """Fits the network to training samples. Its `state` is all that a checkpoint needs to hold."""

    def __init__(self, state: Arrays) -> None:
        self.state = dict(state)

    @classmethod
    def starting_from(cls, weights: Arrays | None, rng: np.random.RandomState) -> "Learner":
        """Return a learner that starts from these weights, or from random ones if there are none."""
        state = {name: np.zeros(_SIZE, np.float32) for name in ("weights", "average", "means", "squares")}
        parts = _split(state["weights"])
        for name, part in parts.items():
            if weights is not None:
                part[:] = weights[name] / _scale_of(name)
            elif name in _SPREADS:
                part[:] = rng.randint(-1000, 1001, part.shape) * (_SPREADS[name] / 1000)
        if weights is None:
            parts["third_bias"][:] = FIRST_LOGIT
        else:
            # A weights file holds each feature's rows as running totals, and the learner works on their steps.
            rows = parts["rows"].copy()
            parts["rows"][1:] -= rows[:-1]
            parts["rows"][_FIRST_ROWS] = rows[_FIRST_ROWS]
        state["average"][:] = state["weights"]
        usual = np.zeros(len(parts["rows"]), np.float32)
        return cls(state | {"usual": usual, "batches": np.zeros(1, np.int64)})

    def learn(self, codes: Array, targets: Array, picks: Array, rate: float, averaging: float) -> float:
        """Take a step for each batch of the samples `picks`, and return the root of the mean squared error.

        `rate` is the learning rate, and `averaging` is how far the running average then moves toward the weights.
        """
        state, slopes = self.state, np.zeros(_SIZE, np.float32)
        weights, parts, usual = _split(state["weights"]), _split(slopes), state["usual"]
        rows, uses, error = np.empty_like(weights["rows"]), np.empty_like(usual), 0.0
        for start in range(0, len(picks), BATCH):
            batch = picks[start : start + BATCH]
            slopes[:], uses[:], rows[:] = 0, 0, weights["rows"]
            gradients.accumulate(rows, _TOPS)
            arrays = (rows, tuple(weights.values()), tuple(parts.values()), uses)
            error += gradients.backpropagate(codes[batch], targets[batch], _TOPS, sigmoid_table(), *arrays)
            gradients.accumulate_backwards(parts["rows"], uses, _TOPS)
            state["batches"] += 1
            batches = int(state["batches"][0])
            usual += (uses / np.float32(len(batch)) - usual) * np.float32(max(1 / batches, 0.01))
            gradients.centre(parts["rows"], parts["first_bias"], usual)
            step = np.float32(rate * min(1, batches / WARM_UP_BATCHES))
            gradients.adam(state["weights"], slopes, state["means"], state["squares"], step, np.float32(WEIGHT_DECAY))
            gradients.offset_bias(weights["first_bias"], parts["rows"], usual)
        state["average"] += (state["weights"] - state["average"]) * np.float32(averaging)
        return math.sqrt(error / max(1, len(picks)))

    def whole_numbers(self) -> Arrays:
        """Return the running average of the weights as whole numbers. The average plays better than the latest."""
        parts = _split(self.state["average"].copy())
        gradients.accumulate(parts["rows"], _TOPS)
        weights = {}
        for name, (kind, shape) in LAYOUT.items():
            most = np.iinfo(kind).max
            scaled = parts[name].reshape(shape).astype(np.float64) * _scale_of(name)
            weights[name] = np.clip(np.rint(scaled), -most, most).astype(kind)
        return weights
