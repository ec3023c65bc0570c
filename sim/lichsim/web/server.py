"""Serves the app to this computer alone, and leaves no process behind."""

import contextlib
import logging
import os
import signal
import socket
import threading
import webbrowser
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import waitress

from lichsim.errors import InputError
from lichsim.text import setting
from lichsim.web.app import create_app
from lichsim.web.jobs.queue import JobQueue
from lichsim.web.uploads import MOST_BYTES
from lichsim.web.workspace import Workspace

_LOOPBACK, _USUAL_PORT, _THREADS = "127.0.0.1", 8642, 8


@dataclass(frozen=True)
class Server:
    """A server that is listening, and will answer once it is run."""

    address: str
    workspace: Workspace
    _waitress: Any

    def run(self, opens_browser: bool) -> None:
        """Answer requests until Ctrl-C."""
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        if opens_browser:
            threading.Thread(target=webbrowser.open, args=(self.address,), daemon=True).start()
        self._waitress.run()


def _listening(port: int | None) -> socket.socket:
    try:
        return socket.create_server((_LOOPBACK, _USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listening(0)
        reason = os.strerror(error.errno or 0)
        raise InputError(f"cannot listen on port {port}: {reason}. Give another {setting('port')}.") from None


@contextlib.contextmanager
def serving(folder: Path, port: int | None) -> Iterator[Server]:
    """Yield a server for a workspace. Raises InputError if the folder or the port cannot be used."""
    workspace = Workspace(folder.resolve())
    with _listening(port) as listener, workspace.held(), contextlib.closing(JobQueue(workspace)) as queue:
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        # The app words the refusal of a file that is only somewhat too large.
        limits = {"threads": _THREADS, "max_request_body_size": 4 * MOST_BYTES}
        server = waitress.create_server(create_app(workspace, queue), sockets=[listener], **limits)
        yield Server(f"http://{_LOOPBACK}:{listener.getsockname()[1]}/", workspace, server)
