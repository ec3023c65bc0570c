"""Steps many games in one compiled call, and gives their positions as arrays."""

import itertools
import secrets
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lichsim.api.queries import sides_in
from lichsim.constants import Outcome
from lichsim.engine.entry_points import array_argument
from lichsim.engine.records import NONE, allocate, dtype_of, fill
from lichsim.errors import InputError, RunError
from lichsim.play.live_game import LiveGame
from lichsim.play.rl.kernel import ENCODE, START, STEP, Batch, Entry, encoder_of, kernel_for
from lichsim.play.state import MAX_SEED, checked
from lichsim.play.step_kernel import slot_for
from lichsim.play.stepper import Stepper
from lichsim.play.view_text import board_in_words

Array = np.ndarray[Any, Any]


class Step(NamedTuple):
    """Where the games of a batch stand. Each array is new, and has a row for each game."""

    observations: Array
    """What the player to move may see, as bytes."""
    masks: Array
    """1 for each action that is legal, and 0 for the others."""
    seats: Array
    """The seat that moves next."""
    rewards: Array
    """For each seat, 1 if the step won the game for it, -1 if it lost the game, and otherwise 0."""
    terminated: Array
    """True if the step ended the game. The observation, the mask and the seat are then those of a new game."""
    truncated: Array
    """The same, for a game that was capped for running too long."""


def _rewards_by_ending(stepper: Stepper) -> Array:
    """Return every seat's reward, by a game's outcome and then by its winner, which is 0 for a team."""
    game, seats = stepper.game, len(stepper.scenario.lineup)
    rewards = np.zeros((len(Outcome), seats, seats), np.float32)
    if game.info.competitive:
        sides = sides_in(game, stepper.scenario)
        rewards[[Outcome.WIN, Outcome.LOSS]] = [[1 if own == side else -1 for own in sides] for side in sides]
    else:
        rewards[Outcome.WIN], rewards[Outcome.LOSS] = 1, -1
    return rewards


class BatchedEnv:
    """Many games of one scenario, which are stepped together. Get one from `lichsim.env` with `batch`.

    A game that ends is replaced at once. Do not use one from two threads at the same time.
    """

    def __init__(self, stepper: Stepper, games: int, restarts: bool = True) -> None:
        game, self._stepper, encoder = stepper.game, stepper, encoder_of(stepper.game)
        groups = encoder.action_groups(stepper.content, stepper.rules)
        starts = [0, *itertools.accumulate(group.rows * group.columns for group in groups)]
        self.seats: tuple[str, ...] = stepper.scenario.lineup
        """The name of each seat."""
        self.action_count: int = starts[-1]
        """The number of actions, legal or not."""
        self.action_groups: dict[str, range] = {
            group.name: range(*ends) for group, ends in zip(groups, itertools.pairwise(starts), strict=True)
        }
        """The numbers of each kind of action."""
        self.observation_dtype: np.dtype[Any] = dtype_of(encoder.observation)
        """The layout of an observation. `observations.view(observation_dtype)` names its parts."""
        batch = allocate(Batch)
        batch.max_steps, batch.restarts, batch.seed = stepper.max_steps, restarts, NONE
        batch.action_count, batch.first_spare = self.action_count, starts[-2] % self.action_count
        for field, values in zip(
            ("starts", "rows", "columns"), (starts, *list(zip(*groups, strict=True))[1:]), strict=True
        ):
            fill(batch, field, values)
        # Only plain arrays are kept, so that an environment can be copied and pickled.
        self._batch, self._entries = batch.raw, np.zeros(games, dtype_of(Entry))
        self._slots = np.zeros(games, dtype_of(slot_for(game.engine)))
        self._rewards = _rewards_by_ending(stepper)

    def reset(self, seed: int | None = None) -> Step:
        """Start a new game in every place.

        Args:
            seed: The games are those of `lichsim.run(seed=seed)`, in the order in which they are started. With None,
                they go on from the last seed, or from a random one.

        Raises:
            InputError: `seed` is negative, too large or not a whole number.
        """
        if seed is not None or self._batch["seed"][0] == NONE:
            self._batch["seed"] = secrets.randbelow(MAX_SEED) if seed is None else checked(seed, "seed", MAX_SEED)
            self._batch["next_index"] = 0
        step = self._run(START)
        if not self._slots["count"].all():
            raise RunError("these games end before anyone has a choice to make, so there is nothing to learn.")
        return step

    def step(self, actions: ArrayLike) -> Step:
        """Take one action in each game, and play each on to its next decision.

        Args:
            actions: The number of an action for each game.

        Raises:
            InputError: An action is not legal, or `reset` has not been called. No game is changed.
        """
        numbers = np.asarray(actions)
        if self._batch["seed"][0] == NONE:
            raise InputError("no game has been started. Call reset() first.")
        if numbers.shape != self._slots.shape or numbers.dtype.kind not in "iu":
            given = f"{numbers.dtype} of shape {numbers.shape}"
            raise InputError(f"actions: give {len(self._slots)} whole numbers, one for each game, and not {given}.")
        self._entries["action"] = np.where(numbers < self.action_count, np.maximum(numbers.astype(int), NONE), NONE)
        return self._run(STEP, numbers)

    def _run(self, command: int, asked: Any = None) -> Step:
        stepper, slots, entries = self._stepper, self._slots, self._entries
        observations = np.empty(len(slots), self.observation_dtype)
        masks = np.empty((len(slots), self.action_count), np.int8)
        refused = kernel_for(stepper.game)(
            *(command, self._batch.ctypes.data, stepper.rules.raw.ctypes.data),
            *(array_argument(slot_for(stepper.game.engine), slots), array_argument(Entry, entries)),
            *(array_argument(encoder_of(stepper.game).observation, observations), masks),
        )
        if refused != NONE:
            legal = "; ".join(f"{number}: {words}" for number, words in self.legal_actions(refused).items())
            where = f" in game {refused}" * (len(slots) > 1)
            raise InputError(f"action {asked[refused]} is not legal{where}. The mask allows these: {legal or 'none'}.")
        outcomes = entries["outcome"].copy()
        rewards = self._rewards[outcomes, entries["winner"] * stepper.game.info.competitive]
        is_capped, as_bytes = outcomes == Outcome.CAPPED.value, observations.view(np.int8).reshape(len(slots), -1)
        return Step(as_bytes, masks, entries["seat"].copy(), rewards, (outcomes != 0) & ~is_capped, is_capped)

    def _encode(self, state: Any, legal: Array) -> tuple[Step, list[int]]:
        """Return another position as the first game's, and the number of each of its legal actions."""
        slots = self._slots
        slots["state"][0], slots["count"][0], slots["legal"][0, : len(legal)] = state.raw[0], len(legal), legal
        return self._run(ENCODE), self._entries["numbers"][0, : len(legal)].tolist()

    def _live(self, game: int) -> LiveGame:
        """Return a copy of one game, in which what its player may not see is dealt afresh."""
        slot = slot_for(self._stepper.game.engine)(self._slots[game : game + 1])
        live = LiveGame(self._stepper)
        live.imagine(slot.state, slot.raw["legal"][0, : slot.count], 0)
        return live

    def legal_actions(self, game: int = 0) -> dict[int, str]:
        """Return the words for each legal action of one game, by the action's number."""
        count = self._slots["count"][game]
        words = self._live(game).decision().moves if count else []
        return dict(zip(self._entries["numbers"][game, :count].tolist(), words, strict=True))

    def render(self, game: int = 0) -> str:
        """Return one game's position in words, as the player to move sees it."""
        if not self._slots["count"][game]:
            return "No game is under way."
        return "\n".join(board_in_words(self._stepper.game.presenter, self._live(game).view()))
