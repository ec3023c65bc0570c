"""Keeps the memory of stepped games, and can bring back any position that one of them has been in.

A game is stepped in place, and no copy is kept of the positions that it leaves. Each is remembered only by the command
that led to it. Since luck comes from keys, repeating those commands gives the same position again, which is how an
action can still be put into words after its game has moved on.
"""

from __future__ import annotations

import ctypes
import functools
import mmap
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from lichsim.api.game import Game
from lichsim.api.registry import find_game
from lichsim.api.scenarios import Scenario
from lichsim.api.view import View, Viewer
from lichsim.engine.records import dtype_of
from lichsim.play.step_kernel import COPY, RESAMPLE, SHOW, Slot, Status, kernel_for, slot_for

# A slot of this many bytes is mapped from the system, which supplies only the pages that are touched.
_LARGE_SLOT = 1 << 16
# How many slots of discarded states are kept for new ones. Any more are given back to the system.
_MOST_SPARES = 1024


class Memory:
    """The bytes of one `Slot`, zeroed at first."""

    __slots__ = ("address", "buffer", "users")

    def __init__(self, size: int) -> None:
        kind = ctypes.c_char * size
        is_large = size >= _LARGE_SLOT
        self.buffer = kind.from_buffer(mmap.mmap(-1, size, access=mmap.ACCESS_COPY)) if is_large else kind()
        self.address = ctypes.addressof(self.buffer)
        # How many states use it. A state and its clones share one memory until one of them changes.
        self.users = 0


class Descriptions(NamedTuple):
    """The legal actions of one position, as the game's viewer describes them."""

    moves: Sequence[Any]
    """The viewer's own objects, which have attributes such as `kind`."""
    keys: list[tuple[str, int]]
    """The words of each action, and how many earlier ones have the same words, in case a game does not vary them."""

    @property
    def names(self) -> list[str]:
        """Words for each action that no other of these has."""
        return [f"{words} ({earlier + 1})" if earlier else words for words, earlier in self.keys]


class Position:
    """A point in a game, known by the command that led to it from its parent. Clones share these."""

    __slots__ = ("command", "descriptions", "holder", "index", "number", "parent", "status", "stepper")

    def __init__(
        self, stepper: Stepper, parent: Position | None, command: int, number: int, index: int, status: Status
    ) -> None:
        self.stepper = stepper
        self.parent = parent
        self.command = command
        self.number = number
        self.index = index
        self.status = status
        # Memory that is in this position now, if any is known. Whoever changes that memory must clear this first.
        self.holder: Memory | None = None
        self.descriptions: Descriptions | None = None

    def path(self) -> list[Position]:
        """Return every position from the start of the game to this one."""
        path = [self]
        while (parent := path[-1].parent) is not None:
            path.append(parent)
        return path[::-1]

    def described(self) -> Descriptions:
        """Return the legal actions in words, working them out the first time."""
        if self.descriptions is None:
            self.descriptions = self.stepper.describe(self)
        return self.descriptions

    def has_same_actions_as(self, other: Position) -> bool:
        """Return whether both were reached by the same commands, apart from any resampling at the very end."""
        if self.stepper is not other.stepper:
            return False
        mine, theirs = self._before_resampling(), other._before_resampling()
        while mine is not theirs:
            if mine.number != theirs.number or mine.command != theirs.command or mine.index != theirs.index:
                return False
            if mine.parent is None or theirs.parent is None:
                break
            mine, theirs = mine.parent, theirs.parent
        return True

    def _before_resampling(self) -> Position:
        position = self
        while position.command == RESAMPLE and position.parent is not None:
            position = position.parent
        return position

    def __reduce__(self) -> tuple[Any, ...]:
        # Following `parent` one object at a time would exceed the recursion limit in a long game.
        return _position_after, (self.stepper, [(at.command, at.number, at.index, at.status) for at in self.path()])


def _position_after(stepper: Stepper, commands: Iterable[tuple[int, int, int, Status]]) -> Position | None:
    position = None
    for command in commands:
        position = Position(stepper, position, *command)
    return position


class Stepper:
    """Runs the stepping kernel for one scenario, and supplies the memory that it works on."""

    def __init__(self, game: Game, content: Any, scenario: Scenario) -> None:
        self.game, self.content, self.scenario = game, content, scenario
        self.rules = game.build_rules(content, scenario)
        self.max_steps = game.engine.max_steps
        self._slot_type = slot_for(game.engine)
        self._slot_size = dtype_of(self._slot_type).itemsize
        self._spares: list[Memory] = []
        self._scratch = Memory(self._slot_size)
        # The last position that was brought back stays in memory, so that reading a history replays each step once.
        self._recall_memory = Memory(self._slot_size)
        self._recalled: Position | None = None
        # Actions are always described from the same record, because its fields are slow to read for the first time.
        self._shown_memory = Memory(self._slot_size)
        self._shown = self.slot_in(self._shown_memory)
        self._shown_legal = self._shown.raw["legal"][0]

    def __reduce__(self) -> tuple[Any, ...]:
        return _stepper_by_name, (self.game.info.name, self.content, self.scenario)

    @functools.cached_property
    def _step(self) -> Callable[[int, int, int, int, int], Status]:
        kernel = kernel_for(self.game.engine, self.game.info.title)
        return functools.partial(kernel, self.rules.raw.ctypes.data, self.max_steps)

    @functools.cached_property
    def viewer(self) -> Viewer:
        return self.game.presenter.viewer(self.content, self.scenario)

    def take_memory(self) -> Memory:
        """Return memory for one game. It may still hold an earlier game of this scenario."""
        return self._spares.pop() if self._spares else Memory(self._slot_size)

    def recycle(self, memory: Memory) -> None:
        """Take back memory that no state uses any longer."""
        if len(self._spares) < _MOST_SPARES:
            self._spares.append(memory)

    def run(self, memory: Memory, command: int, number: int, index: int) -> Status:
        """Carry out START, APPLY or RESAMPLE on the game in `memory`."""
        return self._step(command, memory.address, self._scratch.address, number, index)

    def copy_of(self, source: Memory) -> Memory:
        """Return other memory that holds the same game as `source`."""
        memory = self.take_memory()
        self._step(COPY, memory.address, source.address, 0, 0)
        return memory

    def restore(self, position: Position, memory: Memory) -> None:
        """Put `memory` in a position, by playing on from the nearest earlier one that some memory still holds."""
        missing: list[Position] = []
        start: Position | None = position
        while start is not None:
            holder = start.holder
            if holder is memory:
                start.holder = None
                break
            if holder is not None:
                self._step(COPY, memory.address, holder.address, 0, 0)
                break
            missing.append(start)
            start = start.parent
        for later in reversed(missing):
            self.run(memory, later.command, later.number, later.index)

    def _holder_of(self, position: Position) -> Memory:
        """Return memory that is in a position, bringing the position back if none is."""
        if (holder := position.holder) is not None:
            return holder
        memory, previous = self._recall_memory, self._recalled
        try:
            self.restore(position, memory)
        finally:
            if previous is not None and previous.holder is memory:
                previous.holder = None
        self._recalled, position.holder = position, memory
        return memory

    def slot_in(self, memory: Memory) -> Slot:
        """Return the record that some memory holds."""
        return self._slot_type(np.frombuffer(memoryview(memory.buffer), dtype_of(self._slot_type)))

    def view(self, position: Position, notes: dict[Any, Any]) -> View:
        """Return a position as a plain policy sees it, with `notes` as its `memory`."""
        memory = Memory(self._slot_size)  # A view can be kept for ever, so it needs memory of its own.
        self._step(SHOW, memory.address, self._holder_of(position).address, 0, 0)
        shown = self.slot_in(memory)
        return self.viewer.view(shown.state, shown.key, notes)

    def describe(self, position: Position) -> Descriptions:
        """Return the legal actions of a position as a plain policy gets them."""
        self._step(SHOW, self._shown_memory.address, self._holder_of(position).address, 0, 0)
        return self.describe_legal(self._shown.state, self._shown_legal[: position.status[0]].copy())

    def describe_legal(self, state: Any, legal: np.ndarray[Any, Any]) -> Descriptions:
        """Return the actions in an array, which are legal in `state`, as a plain policy gets them."""
        moves = self.viewer.actions(state, legal)
        keys, copies = [], dict[str, int]()
        for words in map(str, moves):
            copies[words] = copies.get(words, -1) + 1
            keys.append((words, copies[words]))
        return Descriptions(moves, keys)


def _stepper_by_name(name: str, content: Any, scenario: Scenario) -> Stepper:
    return Stepper(find_game(name), content, scenario)
