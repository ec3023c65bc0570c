"""Queues jobs for the worker processes, follows their progress, and stops them."""

import contextlib
import itertools
import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import ValidationError
from werkzeug.exceptions import NotFound

from lichsim.analysis.files import write_file
from lichsim.errors import InputError
from lichsim.web.jobs.records import ANSWER_FILE, ANSWERS, JOB_FILE, Answer, Job, read_answer
from lichsim.web.workspace import Workspace

MOST_WAITING = 20
_AT_THE_TABLE = ("open", "advise")
"""These tasks have a worker of their own, so that a game never waits for a long run."""
_DIED = "the process that was working on this has ended, perhaps for lack of memory. Try again."


@dataclass
class Progress:
    """How far a job has come, as its worker last said."""

    done: int = 0
    total: int = 0
    note: str = ""
    since: float = field(default_factory=time.monotonic)

    @property
    def seconds(self) -> int:
        return int(time.monotonic() - self.since)


@dataclass(frozen=True)
class Ticket:
    """A job as it stands now."""

    number: int
    job: Job
    answer: Answer
    ahead: int | None
    """How many jobs come before it, or None if it is not in the queue."""
    progress: Progress

    @property
    def state(self) -> str:
        """One of waiting, working, failed, done and stopped."""
        if self.ahead is not None:
            return "waiting" if self.ahead else "working"
        return "failed" if self.answer.error else "done" if self.answer.is_final else "stopped"

    @property
    def is_active(self) -> bool:
        return self.ahead is not None


class _Lane:
    """One worker, and the jobs that wait for it. The first of those is the one that it is working on."""

    def __init__(self, root: Path, warms_up: bool) -> None:
        self.numbers: list[int] = []
        self.progress = Progress()
        self._root, self._warms_up, self._changed, self._is_closed = root, warms_up, threading.Condition(), False
        self._worker = self._new_worker()
        threading.Thread(target=self._serve, daemon=True).start()

    def _new_worker(self) -> subprocess.Popen[str]:
        # With -P, nothing in the workspace can be imported. In a session of its own, the worker hears no Ctrl-C.
        command = [sys.executable, "-P", "-m", f"{__package__}.worker", str(os.getpid()), *["warm"] * self._warms_up]
        pipe = subprocess.PIPE
        return subprocess.Popen(command, stdin=pipe, stdout=pipe, cwd=self._root, text=True, start_new_session=True)

    def _end_worker(self) -> None:
        self._worker.kill()
        with contextlib.suppress(OSError), self._worker:
            pass

    def _serve(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self.numbers or self._is_closed)
                if self._is_closed:
                    return
                if self._worker.poll() is not None:
                    self._end_worker()
                    self._worker = self._new_worker()
                number, worker, self.progress = self.numbers[0], self._worker, Progress()
            has_ended = self._follow(worker, number)
            with self._changed:
                if worker is self._worker and not self._is_closed:
                    if not has_ended:
                        write_file(self._root / ANSWERS / str(number) / ANSWER_FILE, _failure(_DIED))
                        self._end_worker()
                    self.numbers[:] = [own for own in self.numbers if own != number]

    def _follow(self, worker: subprocess.Popen[str], number: int) -> bool:
        """Give a worker a job, and take its reports until it has ended. Return False if the worker died instead."""
        assert worker.stdin
        assert worker.stdout
        with contextlib.suppress(OSError, ValueError):
            print(number, file=worker.stdin, flush=True)
            for line in worker.stdout:
                if not (report := json.loads(line)):
                    return True
                vars(self.progress).update(report)
        return False

    def add(self, number: int) -> None:
        with self._changed:
            self.numbers += [number] * (number not in self.numbers)
            self._changed.notify()

    def stop(self, number: int) -> None:
        """Take a job out of the queue. Ending its worker is safe, since files appear whole or not at all."""
        with self._changed:
            if self.numbers[:1] == [number]:
                self._end_worker()
                self._worker = self._new_worker()
            self.numbers[:] = [own for own in self.numbers if own != number]

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._end_worker()
            self._changed.notify()


def _failure(message: str) -> bytes:
    return Answer(error=message).model_dump_json().encode()


class JobQueue:
    """All the jobs of a workspace. Those that a restart cut short count as stopped, and can be taken up again."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self._shelf = workspace, workspace.shelf(ANSWERS, suffix="")
        self._lanes = [_Lane(workspace.root, warms_up=True), _Lane(workspace.root, warms_up=False)]

    def _numbers(self) -> list[int]:
        return sorted((int(name) for name in self._shelf.paths() if name.isascii() and name.isdecimal()), reverse=True)

    def folder(self, number: int) -> Path:
        """Return the folder that holds a job's files."""
        return self._shelf.folder / str(number)

    def _lane_with_room(self, job: Job) -> _Lane:
        lane = self._lanes[job.task in _AT_THE_TABLE]
        if len(lane.numbers) >= MOST_WAITING:
            raise InputError(f"{MOST_WAITING} jobs are waiting already. Let some finish, or stop them in Results.")
        return lane

    def submit(self, job: Job, files: dict[str, bytes] | None = None) -> int:
        """Keep a job, with any files that it reads, and queue it. Return its number."""
        self._lane_with_room(job)
        for number in itertools.count(max(self._numbers(), default=0) + 1):
            with contextlib.suppress(FileExistsError):
                self.folder(number).mkdir(parents=True)
                break
        for name, data in {**(files or {}), JOB_FILE: job.model_dump_json(indent=1).encode()}.items():
            write_file(self.folder(number) / name, data)
        self.resume(number)
        return number

    def resume(self, number: int) -> None:
        """Queue a job that has no final answer. A run goes on from the games that it has."""
        ticket = self.ticket(number)
        if ticket.state == "failed":
            (self.folder(number) / ANSWER_FILE).unlink(missing_ok=True)
        if ticket.state != "done":
            self._lane_with_room(ticket.job).add(number)

    def stop(self, number: int) -> None:
        """Stop a job, or take it out of the queue. Its answer so far is kept."""
        for lane in self._lanes:
            lane.stop(number)

    def _job(self, number: int) -> Job:
        try:
            return Job.model_validate_json((self.folder(number) / JOB_FILE).read_bytes())
        except (OSError, ValidationError):
            raise NotFound(f"The workspace has no question {number}.") from None

    def ticket(self, number: int) -> Ticket:
        """Return a job as it stands. Raises NotFound if there is none."""
        job = self._job(number)
        lane = self._lanes[job.task in _AT_THE_TABLE]
        # The queue is looked at first, so a job that has left it already has its last answer on disk.
        waiting = list(lane.numbers)
        try:
            answer = read_answer(self.folder(number))
        except (OSError, ValidationError):
            answer = Answer(error="its answer cannot be read any more.")
        return Ticket(number, job, answer, waiting.index(number) if number in waiting else None, lane.progress)

    def jobs(self) -> Iterator[tuple[int, Job]]:
        """Yield each job with its number, the newest first."""
        for number in self._numbers():
            with contextlib.suppress(NotFound):
                yield number, self._job(number)

    def about(self, shelf: str, name: str) -> Iterator[Ticket]:
        """Yield the jobs on one design, game or position, the newest first."""
        return (self.ticket(number) for number, job in self.jobs() if job.subject == (shelf, name))

    def active(self) -> int:
        """Return how many jobs are waiting or being worked on."""
        return sum(len(lane.numbers) for lane in self._lanes)

    def close(self) -> None:
        """End the workers."""
        for lane in self._lanes:
            lane.close()
