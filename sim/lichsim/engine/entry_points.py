"""Compiles the functions through which Python enters a game's compiled code: the play loop and each policy."""

import logging
from collections.abc import Callable
from typing import Any

import numpy as np
from numba.core import types

from lichsim.compiler.jit import JIT_IS_OFF, compile_entry
from lichsim.engine.interface import Engine
from lichsim.engine.loop import Job, play_games
from lichsim.engine.records import Record, type_of, views_of

logger = logging.getLogger("lichsim")
_compiled: dict[tuple[Engine, str, object], Callable[..., Any]] = {}


def argument(record: Record) -> Any:
    """A record, as an entry point takes it."""
    return record if JIT_IS_OFF else record.raw[0]


def array_argument(record: type[Record], array: np.ndarray[Any, Any]) -> Any:
    return views_of(record, array) if JIT_IS_OFF else array


def policy_signature(engine: Engine) -> Any:
    legal = type_of(engine.action)[::1]
    return types.int64(type_of(engine.state), type_of(engine.rules), legal, types.int64, type_of(engine.context))


def announce(what: str) -> Callable[[], None]:
    return lambda: logger.warning("Compiling %s. This happens once; later runs load it from the cache.", what)


def compile_chooser(
    engine: Engine, policy_name: str, choose: Callable[..., int], source_hash: str | None, checked: bool
) -> Callable[..., int]:
    """Without a `source_hash`, it is compiled afresh and not cached."""
    if source_hash is None:
        return compile_entry(choose, policy_signature(engine), name=choose.__name__, source_hash=None, checked=checked)
    key = (engine, choose.__name__, source_hash)
    if key not in _compiled:
        _compiled[key] = compile_entry(
            choose,
            policy_signature(engine),
            name=f"{choose.__name__}_{engine.source_hash}_{source_hash}",
            source_hash=engine.source_hash,
            on_compile=announce(f"the {policy_name.partition(':')[0]} policy"),
            checked=checked,
        )
    return _compiled[key]


def compile_loop(engine: Engine, policy_slots: int, on_compile: Callable[[], None]) -> Callable[..., bool]:
    """Return the play loop for so many policies at once. `on_compile` is called first if it is not in the cache."""
    key = (engine, play_games.__name__, policy_slots)
    if key not in _compiled:
        state, legal = type_of(engine.state), type_of(engine.action)[::1]
        policies = types.UniTuple(types.FunctionType(policy_signature(engine)), policy_slots)
        signature = types.boolean(
            *(type_of(Job), type_of(engine.rules), state, type_of(engine.chance), legal, state, legal),
            *(policies, type_of(engine.context)[::1], type_of(engine.row)[::1]),
        )
        _compiled[key] = compile_entry(
            play_games,
            signature,
            name=f"play_{engine.source_hash}",
            source_hash=engine.source_hash,
            on_compile=on_compile,
            nogil=True,
        )
    return _compiled[key]
