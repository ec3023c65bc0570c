"""The objects through which Python code steps a game: what `lichsim.make` returns, and the states that it starts."""

from __future__ import annotations

import copy
import numbers
from typing import Any, Self

from lichsim.api.queries import sides_in
from lichsim.api.scenarios import Scenario
from lichsim.api.view import View
from lichsim.constants import Outcome
from lichsim.content.names import nearest
from lichsim.content.numerals import shown, whole_number
from lichsim.engine.records import NONE
from lichsim.errors import InputError
from lichsim.play.actions import Action, actions_at, place_of
from lichsim.play.step_kernel import APPLY, MAX_INDEX, RESAMPLE, START
from lichsim.play.stepper import Memory, Position, Stepper
from lichsim.play.view_text import view_in_words
from lichsim.text import counted, listed

MAX_SEED = (1 << 63) - 1
_MOST_ACTIONS_NAMED = 60


def checked(value: Any, key: str, most: int) -> int:
    """Return `value` as a whole number from 0 to `most`, or raise an InputError that names `key`."""
    number = value if type(value) is int else whole_number(value, key)
    if not 0 <= number <= most:
        fault, nearest_valid = ("small", 0) if number < 0 else ("large", most)
        raise InputError(f"{key}: {shown(value)} is too {fault}. The nearest valid value is {nearest_valid}.")
    return number


class PlayableGame:
    """One scenario of a game, with its content, from which any number of games can be started.

    Get one from `lichsim.make`. It can be pickled. Do not use it, or its states, from two threads at once.
    """

    def __init__(self, stepper: Stepper) -> None:
        self._stepper = stepper

    @property
    def name(self) -> str:
        """The name by which the game is chosen, as `lichsim.make` takes it."""
        return self._stepper.game.info.name

    @property
    def scenario(self) -> Scenario:
        """Who plays, and under which set-up."""
        return self._stepper.scenario

    @property
    def seats(self) -> tuple[str, ...]:
        """The name of each seat. `State.current_player` and `State.returns` number seats in this order."""
        return self.scenario.lineup

    def new_game(self, seed: int = 0, index: int = 0) -> State:
        """Set up a game, and return it at its first decision. The first call may have to compile the rules.

        Args:
            seed: The seed of the game's luck.
            index: Which game of that seed it is. It meets the same luck as game `index` of `lichsim.run(seed=seed)`.

        Raises:
            InputError: `seed` or `index` is negative, too large or not a whole number.
        """
        seed, index = checked(seed, "seed", MAX_SEED), checked(index, "index", MAX_INDEX)
        stepper = self._stepper
        memory = stepper.take_memory()
        position = Position(stepper, None, START, seed, index, stepper.run(memory, START, seed, index))
        position.holder = memory
        return State(position, memory)

    def __repr__(self) -> str:
        scenario = self.scenario
        parts = [listed(scenario.lineup), counted(scenario.players, "player")]
        parts += [f"{axis} {value}" for axis, value in scenario.axes.items()]
        return f"<{self.name}: {'; '.join(parts)}>"


class State:
    """One game under way, which waits at a decision or is over. Get one from `PlayableGame.new_game`.

    Dice, draws and actions for which there is no choice happen by themselves, so a player who is asked always has at
    least two. `str(state)` gives the position as the player to move sees it. `copy.copy` and `copy.deepcopy` do what
    `clone` does, and a state can be pickled.
    """

    __slots__ = ("_memory", "_notes", "_position")

    def __init__(self, position: Position, memory: Memory) -> None:
        self._position = position
        self._memory = memory
        memory.users += 1
        # What views give as `memory`, by seat. A team shares the entry of seat 0, as it shares one policy.
        self._notes: dict[int, dict[Any, Any]] = {}

    def __del__(self) -> None:
        position, memory = self._position, self._memory
        memory.users -= 1
        if not memory.users:
            if position.holder is memory:
                position.holder = None
            position.stepper.recycle(memory)

    @property
    def game(self) -> PlayableGame:
        """The game and scenario that this state belongs to."""
        return PlayableGame(self._position.stepper)

    def legal_actions(self) -> list[Action]:
        """Return a new list of the actions open to the player to move. It is empty once the game is over.

        Where a player may pass or decline, that comes first.
        """
        position = self._held_position()
        return actions_at(position, range(position.status[0]))

    def apply(self, action: Action | int | str) -> None:
        """Take an action for the player to move, and play on to the next decision or the end.

        Args:
            action: One of `legal_actions()`, its place in that list counting from 0, or its exact words. An action
                that was listed elsewhere, such as in a clone or an earlier position, is taken if it equals a legal one.

        Raises:
            InputError: The action is not legal, or the game is over. The state is left as it was.
        """
        position = self._position
        if type(action) is Action and action._position is position:
            self._advance(APPLY, action._place)
        elif type(action) is int and 0 <= action < position.status[0]:
            self._advance(APPLY, action)
        else:
            self._advance(APPLY, self._place_of(action))

    def is_terminal(self) -> bool:
        """Return whether the game is over. That includes a game that was capped for running too long."""
        return not self._position.status[0]

    def current_player(self) -> int | None:
        """Return the seat that decides next, as a place in `game.seats`, or None once the game is over."""
        count, seat, _, _ = self._position.status
        return seat if count else None

    def outcome(self) -> str:
        """Return "playing", or else "win", "loss", "draw" or "capped" as the `outcome` column of results has it.

        A win or a loss is the team's or, in a competitive game, that of seat 0.
        """
        count, _, outcome, _ = self._position.status
        return Outcome(Outcome.PLAYING if count else outcome).name.lower()

    def returns(self) -> list[float]:
        """Return one number for each of `game.seats`: 1.0 if it won, and -1.0 if it lost.

        All seats of a co-operative game get the same number, and so do team mates in a competitive one. Every seat
        gets 0.0 in a draw, in a capped game, and while the game is not over. `outcome` tells those apart.
        """
        count, _, outcome, winner = self._position.status
        game, scenario = self._position.stepper.game, self._position.stepper.scenario
        if count or outcome not in (Outcome.WIN, Outcome.LOSS):
            return [0.0] * len(scenario.lineup)
        if not game.info.competitive:
            return [1.0 if outcome == Outcome.WIN else -1.0] * len(scenario.lineup)
        sides = sides_in(game, scenario)
        return [1.0 if winner != NONE and side == sides[winner] else -1.0 for side in sides]

    def clone(self) -> State:
        """Return an independent copy, with the same history, the same hidden cards and the same luck to come."""
        clone = State(self._position, self._memory)  # `_advance` copies the memory when either of them first changes.
        if self._notes:
            clone._notes = {seat: copy.deepcopy(notes) for seat, notes in self._notes.items() if notes}
        return clone

    def resample(self, seed: int) -> Self:
        """Replace the luck to come, and deal afresh all that the player to move has not seen.

        This changes the state itself, so write `state.clone().resample(seed)` to keep the original. What that player
        sees stays the same, and so do the legal actions and the history. A game that is over is left as it is.

        Args:
            seed: The seed of the new luck. The result owes nothing to the old luck or the old hidden cards.

        Returns:
            This state.

        Raises:
            InputError: `seed` is negative, too large or not a whole number.
        """
        seed = checked(seed, "seed", MAX_SEED)
        if not self.is_terminal():
            self._advance(RESAMPLE, seed)
        return self

    def view(self) -> View:
        """Return what the player to move may see, as a plain policy gets it. It stays true when the game moves on.

        Notes in its `memory` last for the game. Once the game is over, the view shows the final position to the seat
        that was asked last, and its fields about the decision at hand mean nothing.
        """
        position = self._held_position()
        stepper, seat = position.stepper, position.status[1]
        return stepper.view(position, self._notes.setdefault(seat if stepper.game.info.competitive else 0, {}))

    def history(self) -> list[Action]:
        """Return the actions that `apply` has taken, oldest first, with any that other players made in secret."""
        return [
            action
            for position in self._position.path()
            if position.command == APPLY and position.parent is not None
            for action in actions_at(position.parent, range(position.number, position.number + 1))
        ]

    def __str__(self) -> str:
        view = self.view()
        heading = f"{self._position.stepper.game.info.title}, turn {view.turn}: {self._standing()}"
        return "\n".join([heading, *view_in_words(view, is_over=self.is_terminal())])

    def __repr__(self) -> str:
        return f"<{self.game.name} after {counted(len(self.history()), 'decision')}: {self._standing()}>"

    def __copy__(self) -> State:
        return self.clone()

    def __deepcopy__(self, memo: dict[int, Any]) -> State:
        return self.clone()

    def __reduce__(self) -> tuple[Any, ...]:
        return _state_at, (self._position, self._notes)

    def _held_position(self) -> Position:
        """Return the position, having told it of this state's memory, so that describing it needs no replay."""
        position = self._position
        if position.holder is None:
            position.holder = self._memory
        return position

    def _advance(self, command: int, number: int) -> None:
        """Carry out APPLY or RESAMPLE, and move to the position that results."""
        position, memory = self._position, self._memory
        stepper = position.stepper
        if memory.users > 1:
            shared, memory = memory, stepper.copy_of(memory)
            memory.users, self._memory = 1, memory
            shared.users -= 1
        elif position.holder is memory:
            position.holder = None
        try:
            self._position = Position(stepper, position, command, number, 0, stepper.run(memory, command, number, 0))
        except BaseException:
            # After Ctrl-C, the memory may be a step ahead of the position, whose actions would no longer fit it.
            stepper.restore(self._position, memory)
            raise
        self._position.holder = memory

    def _place_of(self, action: Any) -> int:
        """Return the place among the legal actions of whatever was given to `apply`, or raise an InputError."""
        position = self._held_position()
        count, place = position.status[0], None
        if not count:
            raise InputError(
                f"the game is over ({self._standing()}), so no action is legal. Check is_terminal() first."
            )
        if isinstance(action, Action):
            place = place_of(action, position)
        elif isinstance(action, numbers.Integral) and not isinstance(action, bool):
            place = int(action) if 0 <= int(action) < count else None
        elif isinstance(action, str) and (action, 0) in position.described().keys:
            place = position.described().keys.index((action, 0))
        if place is None:
            raise InputError(self._refusal(action))
        return place

    def _refusal(self, action: Any) -> str:
        """Return a message that says why `action` cannot be applied, and names the actions that can."""
        legal = [str(each) for each in self.legal_actions()]
        named = "; ".join(legal[:_MOST_ACTIONS_NAMED])
        if len(legal) > _MOST_ACTIONS_NAMED:
            named += f"; and {len(legal) - _MOST_ACTIONS_NAMED} more"
        if isinstance(action, Action):
            cause = f"'{action}' was listed in another position, and is not legal in this one."
        else:
            guess = nearest(action, legal) if isinstance(action, str) else None
            cause = f"{shown(action)} is not a legal action." + (f" Did you mean '{guess}'?" if guess else "")
        return f"{cause} Give one of legal_actions(), or its place from 0 to {len(legal) - 1}. They are: {named}."

    def _standing(self) -> str:
        """Return who is to move or how the game ended, in a few words."""
        seats, seat, outcome = self.game.seats, self.current_player(), self.outcome()
        if seat is not None:
            return f"{seats[seat]} to move"
        winners = [name for name, reward in zip(seats, self.returns(), strict=True) if reward > 0]
        if winners:
            return f"won by {listed(winners)}"
        return {"loss": "lost", "draw": "drawn"}.get(outcome, "capped, neither won nor lost")


def _state_at(position: Position, notes: dict[int, dict[Any, Any]]) -> State:
    """Return a state in a position that was unpickled, by playing its game again."""
    state = State(position, position.stepper.take_memory())
    position.stepper.restore(position, state._memory)
    state._notes = notes
    return state
