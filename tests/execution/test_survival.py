"""However a run is stopped, the same command finishes it, and it then equals a clean one row for row."""

import os
import resource
import signal

import pandas as pd
import pytest

import lichsim
from tests.processes import PATIENCE, is_alive, lichsim_run, parts_in, started, wait_until

SETTINGS = {"game": "tricks", "players": "2,3", "policy": "search:3000", "games": 400}
ENDLESS = """
import os, lichsim
@lichsim.policy(jit={jit})
def endless({arguments}):
    total = 1
    while total:
        total = total * 3 % 7
    return total
"""


@pytest.fixture(scope="module")
def clean():
    return lichsim.run(**SETTINGS, jobs=1).games


def workers_of(process):
    return [child for child in process.children() if "LokyProcess" in " ".join(child.cmdline())]


def ctrl_c(process):
    os.killpg(process.pid, signal.SIGINT)


STOPS = {
    "Ctrl-C": (ctrl_c, 130, "the same command goes on from there"),
    "kill -9 of the parent": (lambda process: process.kill(), -9, ""),
    "kill -9 of a worker": (lambda process: workers_of(process)[0].kill(), 1, "a worker process died"),
}


@pytest.mark.parametrize(
    ("how", "workers"),
    [
        *(pytest.param(how, 2, marks=[pytest.mark.slow] * (how != "Ctrl-C")) for how in STOPS),
        pytest.param("Ctrl-C", 0, marks=pytest.mark.slow),
        ("kill -9 of the parent", 0),
    ],
)
def test_a_stopped_run_leaves_no_process_and_is_finished_by_the_same_command(how, workers, clean, tmp_path, caplog):
    stop, code, message = STOPS[how]
    with lichsim_run(SETTINGS, "--jobs", 2, "--out", tmp_path, in_processes=workers > 0) as process:
        wait_until(lambda: parts_in(tmp_path))
        children = process.children(recursive=True)
        assert len(workers_of(process)) == workers
        process.suspend()
        with pytest.raises(lichsim.InputError, match="another run is writing"):
            lichsim.run(**SETTINGS, out=tmp_path)
        process.resume()
        stop(process)
        _, err = process.communicate(timeout=PATIENCE)
        assert (process.returncode, message in err, "Traceback" in err) == (code, True, False), err
        wait_until(lambda: not any(map(is_alive, children)))
    kept = {part: part.stat().st_mtime_ns for part in parts_in(tmp_path)}
    assert 0 < lichsim.load(tmp_path).summary()["games"].sum() < len(clean)
    assert "is partial" in caplog.text
    pd.testing.assert_frame_equal(lichsim.run(**SETTINGS, jobs=1, out=tmp_path).games, clean)
    assert all(part.stat().st_mtime_ns == written for part, written in kept.items())


def test_a_full_disk_keeps_the_finished_parts(tmp_path):
    def fill_up():
        resource.setrlimit(resource.RLIMIT_FSIZE, (most, most))

    settings = SETTINGS | {"policy": "heuristic", "games": 5000}
    lichsim.run(**settings | {"games": 100}, out=tmp_path)
    # There is room for the manifest, but for no part.
    most = (tmp_path / "manifest.json").stat().st_size + 100
    with lichsim_run(settings, "--jobs", 2, "--out", tmp_path, preexec_fn=fill_up) as process:
        _, err = process.communicate(timeout=PATIENCE)
    assert (process.returncode, "Finished parts are kept; run again" in err, "Traceback" in err) == (1, True, False), (
        err
    )
    assert len(lichsim.load(tmp_path).games) == 200
    pd.testing.assert_frame_equal(lichsim.run(**settings, jobs=1, out=tmp_path).games, lichsim.run(**settings).games)


@pytest.mark.parametrize("policy", ["search:10000000", "jitted", "plain"])
def test_ctrl_c_stops_a_decision_that_would_take_for_ever(policy, tmp_path):
    if ":" not in policy:
        arguments = "view, actions" if policy == "plain" else "state, rules, legal, count, context"
        (tmp_path / "endless.py").write_text(ENDLESS.format(jit=policy == "jitted", arguments=arguments))
    with lichsim_run({"game": "tricks", "policy": policy if ":" in policy else "endless.py"}, cwd=tmp_path) as process:
        # Whether it is compiling or playing by then, it must stop.
        wait_until(lambda: process.cpu_times().user > 3)
        ctrl_c(process)
        _, err = process.communicate(timeout=20)
    assert (process.returncode, "Stopped." in err, "Traceback" in err) == (130, True, False), err


def test_from_python_ctrl_c_is_a_keyboard_interrupt_and_the_next_run_works(tmp_path):
    script = """
import lichsim
lichsim.run(game="tricks", policy="search:1", games=1)
print("ready", flush=True)
try:
    lichsim.run(game="tricks", policy="search:10000000")
except KeyboardInterrupt:
    print(len(lichsim.run(game="tricks", games=7).games))
"""
    with started("-c", script, cwd=tmp_path) as process:
        assert process.stdout.readline() == "ready\n"
        spent = process.cpu_times().user
        wait_until(lambda: process.cpu_times().user > spent + 0.5)
        ctrl_c(process)
        assert (process.stdout.readline(), process.wait(20)) == ("7\n", 0)
