"""A worker process. It stands in the workspace, reads jobs' numbers, and reports on each as lines of JSON."""

import contextlib
import json
import logging
import sys
import traceback
from typing import Any

from lichsim.errors import InputError, RunError
from lichsim.execution.runner import run_experiment
from lichsim.execution.workers import follow_parent
from lichsim.experiment.experiment import read_experiment
from lichsim.web.jobs import game_tasks, run_tasks
from lichsim.web.jobs.work import Work

_TASKS = run_tasks.TASKS | game_tasks.TASKS


class _Notes(logging.Handler):
    """Keeps what the library says for the answer. That it is compiling is news only while it lasts."""

    def __init__(self) -> None:
        super().__init__()
        self.said: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage()
        if message.startswith("Compiling "):
            _report(note=f"{message.partition('. ')[0]}. This happens only once, and takes up to a minute.", total=0)
        elif message not in self.said and " already holds " not in message:
            self.said.append(message)


def _report(**news: Any) -> None:
    """Tell the server how far the job has come or, with no news, that it has ended."""
    print(json.dumps(news), file=sys.__stdout__, flush=True)


def _do(number: int, notes: list[str]) -> None:
    work = Work(number, notes, lambda done, total: _report(done=done, total=total, note=""))
    try:
        _TASKS[work.job.task](work)
    except (InputError, RunError) as error:
        work.fail(str(error))
    except Exception as error:
        traceback.print_exc()
        work.fail(f"lichsim has a fault ({type(error).__name__}: {error}). The terminal has the details.")


def main(parent: str, warms_up: str = "") -> None:
    """Work until the server ends."""
    follow_parent(int(parent))
    sys.stdout, notes = sys.stderr, _Notes()
    logging.getLogger("lichsim").addHandler(notes)
    if warms_up:
        # The first question is most likely on the default game, and should find it loaded.
        with contextlib.suppress(InputError, RunError):
            run_experiment(read_experiment(None, {"games": 1}))
    for line in sys.stdin:
        notes.said.clear()
        _do(int(line), notes.said)
        _report()


if __name__ == "__main__":
    main(*sys.argv[1:])
