"""Tricks as plain Python policies see it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lichsim.api.view import View
from lichsim.engine.records import NONE
from lichsim.games.tricks.engine import State


@dataclass(frozen=True)
class Play:
    rank: int

    def __repr__(self) -> str:
        return f"play {self.rank}"


class TricksView(View):
    _state: State

    @property
    def hand(self) -> tuple[int, ...]:
        counts = self._state.raw["hands"][0, self._state.seat].tolist()
        return tuple(card + 1 for card, copies in enumerate(counts) for _ in range(copies))

    @property
    def rank_to_beat(self) -> int | None:
        return None if self._state.best_card == NONE else self._state.best_card + 1


class TricksViewer:
    def view(self, state: State, key: int, memory: dict[Any, Any]) -> TricksView:
        return TricksView(state, key, memory)

    def actions(self, state: State, legal: np.ndarray[Any, Any]) -> Sequence[Play]:
        return tuple(Play(card + 1) for (card,) in legal.tolist())
