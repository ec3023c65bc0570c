"""Makes Ctrl-C end a command promptly, whatever it is doing."""

import contextlib
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Iterator

import typer

from lichsim.cli.output import note

RESUME = "Finished parts are kept; the same command goes on from there."
STOPPED = 130
_GRACE_SECONDS = 1.2
_SHOW_CURSOR = "\x1b[?25h"


@contextlib.contextmanager
def stoppable(advice: str) -> Iterator[None]:
    """On Ctrl-C within this block, print `advice` and exit.

    Python cannot act on a signal while LLVM compiles, so a thread ends the process if it does not end by itself. That
    is safe, since files appear whole or not at all, and workers end with their parent.
    """
    message, heard, unsaid = f"Stopped. {advice}".strip(), threading.Event(), threading.Lock()
    listener, bell = socket.socketpair()

    def say() -> None:
        if unsaid.acquire(blocking=False):
            note(message)

    def listen() -> None:
        with listener:
            while (signals := listener.recv(16)) and signal.SIGINT not in signals:
                pass
        if signals:
            heard.set()
            time.sleep(_GRACE_SECONDS)
            sys.stderr.write(_SHOW_CURSOR * sys.stderr.isatty())
            say()
            os._exit(STOPPED)

    bell.setblocking(False)
    is_main = threading.current_thread() is threading.main_thread()
    before = signal.set_wakeup_fd(bell.fileno()) if is_main else -1
    threading.Thread(target=listen, daemon=True).start()
    try:
        yield
    except BaseException as error:
        # Libraries can turn the interrupt into another error.
        if not (isinstance(error, KeyboardInterrupt) or heard.is_set()):
            raise
        say()
        raise typer.Exit(STOPPED) from None
    finally:
        if is_main:
            signal.set_wakeup_fd(before)
        bell.close()
