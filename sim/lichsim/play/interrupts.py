"""Runs work in another thread, so that this one can still hear Ctrl-C or give up waiting."""

import signal
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future, wait
from typing import TypeVar

from lichsim.api.policies import Policy
from lichsim.compiler.jit import JIT_IS_OFF

T = TypeVar("T")
_SECONDS_TO_STOP = 0.3


def in_background(call: Callable[[], T]) -> Future[T]:
    """Start `call` in a thread that, unlike an executor's, does not keep the process from ending."""
    outcome: Future[T] = Future()

    def work() -> None:
        try:
            outcome.set_result(call())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    return outcome


def run_interruptibly(play: Callable[[], object], stop: Callable[[], None], policies: Iterable[Policy]) -> None:
    """Call `play`, and on Ctrl-C call `stop` to end it. Compiled code cannot hear Ctrl-C, so it gets its own thread."""
    hears = threading.current_thread() is threading.main_thread() and callable(signal.getsignal(signal.SIGINT))
    if JIT_IS_OFF or not hears or any(policy.runs_python for policy in policies):
        play()
        return
    outcome = in_background(play)
    try:
        outcome.result()
    finally:
        if not outcome.done():
            stop()
            wait([outcome], _SECONDS_TO_STOP)
