"""Compiles the functions through which Python enters a game's compiled code: the loops and each policy."""

import logging
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numba import types

from lichsim.compiler.jit import JIT_IS_OFF, compile_entry
from lichsim.engine.interface import Engine, prepare_to_compile
from lichsim.engine.loop import Job, play_games
from lichsim.engine.records import Record, type_of, views_of
from lichsim.engine.rollouts import GAUGE, Course, play_rollouts, rollout_for

logger = logging.getLogger("lichsim")
_compiled: dict[tuple[Engine, str, object], Callable[..., Any]] = {}


def argument(record: Record) -> Any:
    """Return a record in the form that an entry point takes."""
    return record if JIT_IS_OFF else record.raw[0]


def array_argument(record: type[Record], array: np.ndarray[Any, Any]) -> Any:
    """Return an array of records in the form that an entry point takes."""
    return views_of(record, array) if JIT_IS_OFF else array


def policy_signature(engine: Engine) -> Any:
    """Return the numba signature of a policy's `choose(state, rules, legal, count, context)` for this engine."""
    legal = type_of(engine.action)[::1]
    return types.int64(type_of(engine.state), type_of(engine.rules), legal, types.int64, type_of(engine.context))


def announce(what: str) -> Callable[[], None]:
    """Return a function that tells the user that `what` is being compiled."""
    return lambda: logger.warning("Compiling %s. This happens once; later runs load it from the cache.", what)


def preparing(engine: Engine, on_compile: Callable[[], None]) -> Callable[[], None]:
    """Return a function that gets the engine ready to be compiled, and then calls `on_compile`."""

    def prepare() -> None:
        prepare_to_compile(engine)
        on_compile()

    return prepare


def compile_chooser(
    engine: Engine, policy_name: str, choose: Callable[..., int], source_hash: str | None, checked: bool
) -> Callable[..., int]:
    """Return a policy's `choose` function, compiled for one engine.

    `source_hash` must cover all the policy's code. With None, the function is compiled afresh and is not cached.
    `checked` adds bounds checks, for code that is not ours.
    """
    if source_hash is None:
        prepare_to_compile(engine)
        return compile_entry(choose, policy_signature(engine), name=choose.__name__, source_hash=None, checked=checked)
    key = (engine, choose.__name__, (source_hash, checked))
    if key not in _compiled:
        _compiled[key] = compile_entry(
            choose,
            policy_signature(engine),
            name=f"{choose.__name__}_{engine.source_hash}_{source_hash}",
            source_hash=engine.source_hash,
            on_compile=preparing(engine, announce(f"the {policy_name.partition(':')[0]} policy")),
            checked=checked,
        )
    return _compiled[key]


def _compile_loop(
    loop: Callable[..., bool],
    engine: Engine,
    records: Sequence[type[Record]],
    policy_slots: int,
    row: type[Record],
    on_compile: Callable[[], None],
) -> Callable[..., bool]:
    """Compile a loop that takes some `records`, and then the arguments that `play_games` takes from `state` on."""
    key = (engine, loop.__name__, policy_slots)
    if key not in _compiled:
        state, legal = type_of(engine.state), type_of(engine.action)[::1]
        policies = types.UniTuple(types.FunctionType(policy_signature(engine)), policy_slots)
        signature = types.boolean(
            *(*map(type_of, records), state, type_of(engine.chance), legal, state, legal),
            *(policies, type_of(engine.context)[::1], type_of(row)[::1]),
        )
        _compiled[key] = compile_entry(
            loop,
            signature,
            name=f"{loop.__name__}_{engine.source_hash}",
            source_hash=engine.source_hash,
            on_compile=preparing(engine, on_compile),
            nogil=True,
        )
    return _compiled[key]


def compile_loop(engine: Engine, policy_slots: int, on_compile: Callable[[], None]) -> Callable[..., bool]:
    """Return the play loop for so many policies at once. `on_compile` is called first if it is not in the cache."""
    return _compile_loop(play_games, engine, (Job, engine.rules), policy_slots, engine.row, on_compile)


def compile_rollouts(engine: Engine, title: str) -> Callable[..., bool]:
    """Return the loop that plays rollouts. `title` names the game in the log."""
    records, on_compile = (Job, Course, engine.rules, engine.state), announce(f"the rules of {title} for advice")
    return _compile_loop(play_rollouts, engine, records, GAUGE + 1, rollout_for(engine), on_compile)
