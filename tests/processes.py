"""Real lichsim processes, to be stopped in the middle of a run."""

import contextlib
import subprocess
import sys
import time

import psutil

PATIENCE = 120
"""Seconds. No test is timed; this only keeps a fault from hanging the suite."""
WITHOUT_THREADS = "from lichsim.execution import dispatch; dispatch._MOST_THREADS = dispatch._SHORT_RUN = 0\n"
IN_SMALL_CHUNKS = """
from lichsim.cli import main
from lichsim.execution import dispatch

dispatch.CHUNK_SECONDS = 0.1
main()
"""
"""The command line, with chunks so small that a short run can be stopped in the middle."""


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found


def is_alive(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def parts_in(folder):
    return sorted(folder.glob("games/*.parquet"))


@contextlib.contextmanager
def started(*arguments, **options):
    """`python ARGUMENTS`, in a process group of its own, as from a terminal."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    process = psutil.Popen([sys.executable, *map(str, arguments)], start_new_session=True, **pipes | options)
    try:
        yield process
    finally:
        with contextlib.suppress(psutil.NoSuchProcess):
            for own in (*process.children(recursive=True), process):
                own.kill()
        process.communicate()


def lichsim_run(settings, *more, in_processes=False, **options):
    """Start a run. With `in_processes`, its jobs are worker processes, as they would be on a large machine."""
    flags = [word for key, value in settings.items() for word in (f"--{key}", value)]
    return started("-c", WITHOUT_THREADS * in_processes + IN_SMALL_CHUNKS, "run", *flags, *more, **options)
