"""The progress bar."""

import contextlib
import time
from collections.abc import Iterator

from lichsim.cli.output import note
from lichsim.text import without_controls

SECONDS_BETWEEN_LINES = 30


class ProgressBar:
    """Shows the games done, the games in all, and optionally a status. A log file gets a line now and then."""

    def __init__(self) -> None:
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn, TimeRemainingColumn

        counts = TextColumn("{task.completed:,}/{task.total:,} games")
        statuses = TextColumn("{task.description}", markup=False)
        columns = (BarColumn(), counts, TimeElapsedColumn(), TimeRemainingColumn(), statuses)
        self._bar = Progress(*columns, console=Console(stderr=True), redirect_stdout=False)
        self._last_line = time.monotonic()

    def __call__(self, done: int, total: int, status: str = "") -> None:
        bar = self._bar
        if not bar.task_ids:
            bar.start()
            bar.add_task("", total=total, completed=done)
        bar.update(bar.task_ids[0], completed=done, total=total, description=without_controls(status))
        if not bar.console.is_terminal and time.monotonic() > self._last_line + SECONDS_BETWEEN_LINES:
            self._last_line = time.monotonic()
            note(f"{done:,}/{total:,} games {status}".rstrip())

    def pause(self) -> None:
        """Leave the bar as it is, so that other text can follow it. The next call starts a new one."""
        if self._bar.task_ids:
            self._bar.stop()
            self._bar.remove_task(self._bar.task_ids[0])


@contextlib.contextmanager
def progress_bar() -> Iterator[ProgressBar]:
    """Yield a progress bar, and end it afterwards."""
    bar = ProgressBar()
    try:
        yield bar
    finally:
        bar.pause()
