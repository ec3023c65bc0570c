"""The viewer that a game gets unless it has its own: it shows the fields of the game's records by name."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np

from lichsim.api.scenarios import Scenario
from lichsim.api.view import View
from lichsim.content.names import advice
from lichsim.engine.interface import BaseState, engine_of
from lichsim.engine.records import Record, dtype_of


def _plain(value: Any) -> Any:
    """Return a NumPy value as Python's own: an array as a tuple, and a record as an object with attributes."""
    if isinstance(value, np.ndarray):
        return tuple(map(_plain, value))
    if value.dtype.names:
        return SimpleNamespace(**{name: _plain(value[name]) for name in value.dtype.names})
    return value.item()


class RecordView(View):
    """A position whose attributes are the fields of the game's state."""

    _content: Any
    _scenario: Scenario

    @property
    def content(self) -> Any:
        """The content that is being played."""
        return self._content

    @property
    def scenario(self) -> Scenario:
        """The scenario that is being played."""
        return self._scenario

    def __str__(self) -> str:
        state, shared = self._state.raw[0], dtype_of(BaseState).names or ()
        return "\n".join(f"{name}: {_plain(state[name])}" for name in state.dtype.names if name not in shared)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        fields = self._state.raw.dtype.names
        if name not in fields:
            raise AttributeError(f"the view has no '{name}'. {advice(name, fields)}")
        return _plain(self._state.raw[0][name])


@dataclass(frozen=True, repr=False)
class RecordAction:
    """An action that cannot be changed, with the fields and properties of the game's action record."""

    _record_class: type[Record]
    _data: bytes

    @property
    def _record(self) -> Record:
        return self._record_class(np.frombuffer(self._data, dtype_of(self._record_class)))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        record = self._record
        is_field = name in (record.raw.dtype.names or ())
        value = _plain(record.raw[0][name]) if is_field else getattr(record, name)
        self.__dict__[name] = value  # A policy reads the same few actions again and again.
        return value

    def __repr__(self) -> str:
        record = self._record
        if type(record).__str__ is not object.__str__:
            return str(record)
        return ", ".join(f"{name}={getattr(self, name)}" for name in record.raw.dtype.names or ())


_action_from: Callable[..., RecordAction] = functools.lru_cache(maxsize=4096)(RecordAction)


@dataclass(frozen=True)
class RecordViewer:
    """The default `Viewer`, which shows plain Python policies the game's records field by field.

    A view has each field of the state as an attribute, with arrays as tuples, and also `content` and `scenario`. In a
    game with hidden cards, a policy's view holds a fresh deal of what its seat has not seen. An action has the fields
    and properties of the action record. It prints by that record's `__str__`, or else as its fields.

    Args:
        content: The content that is being played.
        scenario: The scenario that is being played.
        view_class: A subclass of `View`, for a game that shows properties of its own in place of the state's fields.
    """

    content: Any
    scenario: Scenario
    view_class: type[View] = RecordView

    def view(self, state: Any, key: int, memory: dict[Any, Any]) -> View:
        """Return the view of a position, as `Viewer.view` describes."""
        return self.view_class(state, key, memory, _content=self.content, _scenario=self.scenario)

    def actions(self, state: Any, legal: np.ndarray[Any, Any]) -> Sequence[Any]:
        """Return an object for each legal action, as `Viewer.actions` describes."""
        record_class, data, size = engine_of(type(state)).action, legal.tobytes(), legal.itemsize
        return tuple(_action_from(record_class, data[start : start + size]) for start in range(0, len(data), size))
