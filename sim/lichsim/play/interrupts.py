"""Runs work in another thread, so that the calling thread can still handle Ctrl-C or give up waiting."""

import signal
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future, wait
from typing import TypeVar

from lichsim.api.policies import Policy
from lichsim.compiler.jit import JIT_IS_OFF

T = TypeVar("T")
SECONDS_TO_STOP = 0.3
"""How long to wait for interrupted games to end. After that, their thread is left to end by itself."""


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
    """Call `play`, and on Ctrl-C call `stop` to end it.

    Python handles Ctrl-C only between its own instructions, so compiled games are played in another thread while this
    one waits. That is not needed if the rules or one of the `policies` run as Python.
    """
    is_main_thread = threading.current_thread() is threading.main_thread()
    handles_ctrl_c = is_main_thread and callable(signal.getsignal(signal.SIGINT))
    if JIT_IS_OFF or not handles_ctrl_c or any(policy.runs_python for policy in policies):
        play()
        return
    outcome = in_background(play)
    try:
        outcome.result()
    finally:
        if not outcome.done():
            stop()
            wait([outcome], SECONDS_TO_STOP)
