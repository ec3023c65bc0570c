"""The command line. It parses and prints, and imports the rest only when a command needs it."""

import atexit
import gc
import io
import logging
import os
import sys


def main() -> None:
    """Run the `lichsim` command."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A file or a pipe gets UTF-8, which loses nothing. A terminal gets an escape for what it cannot show.
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="backslashreplace")
    try:
        try:
            _run()
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python flushes once more as it exits, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)


def _run() -> None:
    """Run the command, and turn the errors that are raised on purpose into a message and an exit code."""
    from lichsim.cli.commands import app
    from lichsim.cli.output import NoteHandler, note
    from lichsim.errors import InputError, RunError

    # Imports make many objects that live to the end. Searching them for garbage would take a quarter of a start.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    logger, handler = logging.getLogger("lichsim"), NoteHandler()
    logger.addHandler(handler)
    try:
        app(prog_name="lichsim")
    except (InputError, RunError) as error:
        note(f"error: {error}")
        sys.exit(2 if isinstance(error, InputError) else 1)
    finally:
        logger.removeHandler(handler)
