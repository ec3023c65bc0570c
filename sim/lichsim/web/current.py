"""What every page can reach while it answers a request."""

import contextlib
import functools
import logging
import threading
from collections.abc import Iterator

from flask import current_app
from werkzeug.exceptions import NotFound

from lichsim.api.game import Game
from lichsim.api.registry import usable_games
from lichsim.web.jobs.queue import JobQueue
from lichsim.web.workspace import Workspace


def workspace() -> Workspace:
    """Return the workspace that is being served."""
    return queue().workspace


def queue() -> JobQueue:
    """Return the queue of jobs."""
    found: JobQueue = current_app.extensions["lichsim.queue"]
    return found


@functools.cache
def games() -> dict[str, Game]:
    """Return every installed game by its name, starting with the default one."""
    return {game.info.name: game for game in usable_games()}


def game_called(name: str) -> Game:
    """Return the game with exactly this name. Raises NotFound if there is none."""
    if name not in games():
        raise NotFound(f"No game called {name} is installed.")
    return games()[name]


@contextlib.contextmanager
def notes() -> Iterator[list[str]]:
    """Yield a list that gets what the library logs in this thread, for the page and not for the terminal."""
    logger, said, thread = logging.getLogger("lichsim"), list[str](), threading.get_ident()

    def keep(record: logging.LogRecord) -> bool:
        if record.thread == thread:
            said.append(record.getMessage())
        return record.thread != thread

    logger.addFilter(keep)
    try:
        yield said
    finally:
        logger.removeFilter(keep)
