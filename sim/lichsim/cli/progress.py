"""The progress bar."""

import contextlib
import time
from collections.abc import Callable, Iterator

from lichsim.cli.output import note
from lichsim.text import without_controls

SECONDS_BETWEEN_LINES = 30


@contextlib.contextmanager
def progress_bar() -> Iterator[Callable[..., None]]:
    """Yield a function that takes the games done, the games in all, and optionally a status, and shows them.

    A log file cannot show a bar, so it gets a line now and then.
    """
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn, TimeRemainingColumn

    counts, statuses = (
        TextColumn("{task.completed:,}/{task.total:,} games"),
        TextColumn("{task.description}", markup=False),
    )
    columns = (BarColumn(), counts, TimeElapsedColumn(), TimeRemainingColumn(), statuses)
    bar = Progress(*columns, console=Console(stderr=True), redirect_stdout=False)
    last_line = time.monotonic()

    def report(done: int, total: int, status: str = "") -> None:
        nonlocal last_line
        if not bar.task_ids:
            bar.start()
            bar.add_task("", total=total, completed=done)
        bar.update(bar.task_ids[0], completed=done, total=total, description=without_controls(status))
        if not bar.console.is_terminal and time.monotonic() > last_line + SECONDS_BETWEEN_LINES:
            last_line = time.monotonic()
            note(f"{done:,}/{total:,} games {status}".rstrip())

    try:
        yield report
    finally:
        if bar.task_ids:
            bar.stop()
