"""The command line. It parses and prints, and imports the rest only when a command needs it."""

import atexit
import gc
import logging
import sys


def main() -> None:
    try:
        _run()
    except KeyboardInterrupt:
        sys.exit(130)


def _run() -> None:
    from lichsim.cli.commands import app
    from lichsim.cli.output import NoteHandler, note
    from lichsim.core.errors import InputError, RunError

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
