"""Real `dask scheduler` and `dask worker` processes, on loopback."""

import contextlib
import importlib
import json
import os
import shutil
import socket
import subprocess
import sys

import distributed
import pandas as pd
import pytest

import lichsim
from lichsim.execution import cluster
from lichsim.execution.runner import run_experiment
from lichsim.experiment.experiment import read_experiment
from tests.processes import started, wait_until

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
PYTHON = "{}.{}".format(*sys.version_info)
SETTINGS = {"game": "tricks", "players": "2,3", "policy": "search:3000", "games": 400}


class Dask:
    def __init__(self, held, folder):
        self.held, self.folder, file = held, folder, folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", 0, "--scheduler-file", file)
        self.address = json.loads(
            wait_until(lambda: file.exists() and file.read_text().endswith("}") and file.read_text())
        )["address"]
        self.client = held.enter_context(distributed.Client(self.address, set_as_default=False))

    def _start(self, *arguments, **environment):
        return self.held.enter_context(
            started("-m", "dask", *arguments, *LOOPBACK, cwd=self.folder, env=os.environ | environment, **QUIET)
        )

    def add_workers(self, count, threads=1, **environment):
        had = len(self.client.nthreads())
        workers = [
            self._start("worker", self.address, "--no-nanny", "--nthreads", threads, **environment)
            for _ in range(count)
        ]
        wait_until(lambda: len(self.client.nthreads()) == had + count)
        return workers


@pytest.fixture
def dask(tmp_path_factory):
    with contextlib.ExitStack() as held:
        yield Dask(held, tmp_path_factory.mktemp("cluster"))


@pytest.fixture(scope="module")
def local():
    return lichsim.run(**SETTINGS, jobs=1).games


def run_until_a_part_is_in(dask, folder, then):
    events = [then]

    def progress(done, total):
        if done and events:
            assert done < total
            events.pop()()

    return run_experiment(read_experiment(None, SETTINGS | {"scheduler": dask.address, "out": folder}), None, progress)


def test_workers_get_the_users_content_and_policy_and_give_the_same_rows(dask, tmp_path):
    (tmp_path / "my.toml").write_text("hand = 5")
    (tmp_path / "taste.py").write_text("def favourite(actions):\n    return len(actions) - 1")
    (tmp_path / "mine.py").write_text(
        "import lichsim, taste\n@lichsim.policy\ndef mine(view, actions):\n    return taste.favourite(actions)"
    )
    settings = {"game": "tricks", "games": 300, "content": tmp_path / "my.toml", "sweep": "copies=3,4"}
    settings["policy"] = [tmp_path / "mine.py", lambda view, actions: 0, "heuristic"]
    expected, experiment = (
        lichsim.run(**settings, jobs=1).games,
        read_experiment(None, settings | {"scheduler": dask.address}),
    )
    # The workers share this disk, so what they could find on it goes.
    shutil.rmtree(tmp_path)
    dask.add_workers(1, threads=2)
    pd.testing.assert_frame_equal(run_experiment(experiment).games, expected)
    assert sum(dask.client.run(lambda dask_worker: dask_worker.state.executed_count).values()) >= 2


@pytest.mark.slow
def test_a_worker_never_plays_an_older_module_of_the_users(dask, tmp_path, monkeypatch):
    stale = "def mine(view, actions):\n    import late_taste\n    return late_taste.LAST * (len(actions) - 1)"
    (dask.folder / "own_policy.py").write_text(stale.replace("return", "return 0 *"))
    (dask.folder / "late_taste.py").write_text("LAST = 0")
    dask.add_workers(1)
    (tmp_path / "own_policy.py").write_text(stale)
    monkeypatch.syspath_prepend(tmp_path)
    for last in (1, 0, 1):
        (tmp_path / "late_taste.py").write_text(f"LAST = {last}")
        policy = importlib.import_module("own_policy").mine
        played = lichsim.run(game="tricks", games=100, policy=policy, scheduler=dask.address).games
        expected = lichsim.run(game="tricks", games=100, policy=lambda v, a, last=last: last * (len(a) - 1)).games
        assert list(played["outcome"]) == list(expected["outcome"])


@pytest.mark.slow
def test_a_worker_killed_midway_loses_nothing_and_without_any_the_run_stops(dask, local, tmp_path, monkeypatch):
    monkeypatch.setattr("lichsim.execution.dispatch.CHUNK_SECONDS", 0.1)
    one, other = dask.add_workers(2)
    pd.testing.assert_frame_equal(run_until_a_part_is_in(dask, tmp_path / "a", one.kill).games, local)
    monkeypatch.setattr(cluster, "SECONDS_WITHOUT_WORKERS", 1)
    with pytest.raises(lichsim.RunError, match=r"its last worker, is gone\. Finished parts are kept"):
        run_until_a_part_is_in(dask, tmp_path / "b", other.kill)
    pd.testing.assert_frame_equal(lichsim.run(**SETTINGS, jobs=1, out=tmp_path / "b").games, local)


@pytest.mark.slow
@pytest.mark.parametrize("how", ["kill", "suspend"])
def test_a_scheduler_lost_midway_stops_the_run_with_a_message(dask, tmp_path, monkeypatch, how):
    monkeypatch.setattr(cluster, "SECONDS_WITHOUT_WORKERS", 3)
    monkeypatch.setattr("lichsim.execution.dispatch.CHUNK_SECONDS", 0.1)
    dask.add_workers(1)
    with pytest.raises(lichsim.RunError, match="Finished parts are kept"):
        run_until_a_part_is_in(dask, tmp_path, getattr(dask.scheduler, how))
    dask.scheduler.kill()


@pytest.mark.slow
def test_a_worker_with_another_rules_version_is_refused(dask, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "SECONDS_TO_CONNECT", 2)
    with pytest.raises(lichsim.InputError, match="has no workers"):
        lichsim.run(**SETTINGS, scheduler=dask.address)
    package = shutil.copytree(lichsim.__path__[0], tmp_path / "site" / "lichsim")
    for file in (package / "games").glob("tricks/*.py"):
        file.write_text(file.read_text().replace("rules_version=1", "rules_version=2"))
    dask.add_workers(1, PYTHONPATH=str(package.parent))
    with pytest.raises(lichsim.InputError, match=r"the worker tcp.* has rules version 2, and this machine 1"):
        lichsim.run(**SETTINGS, scheduler=dask.address, out=tmp_path / "run")
    assert not (tmp_path / "run").exists()
    # As if it had joined after the run began.
    monkeypatch.setattr(cluster.Cluster, "_check_workers", lambda self: 1)
    with pytest.raises(lichsim.RunError, match="a Dask worker has rules version 2"):
        lichsim.run(**SETTINGS, scheduler=dask.address, out=tmp_path / "run")
    assert not list((tmp_path / "run").glob("games/*"))


class PretendClient:
    """Answers as a cluster of one worker would, whose installation differs from ours in the given ways."""

    def __init__(self, worker_python=PYTHON, scheduler_python=PYTHON, **changes):
        self.pythons, self.changes = (worker_python, scheduler_python), changes

    def wait_for_workers(self, count, timeout):
        pass

    def get_versions(self):
        worker, scheduler = ({"host": {"python": version}} for version in self.pythons)
        return {"workers": {"far": worker}, "scheduler": scheduler}

    def run(self, function, *arguments, on_error):
        return {"far": function(*arguments) | self.changes}


@pytest.mark.parametrize(
    ("client", "message"),
    [
        (PretendClient(worker_python="3.99.1.final.0"), rf"far has Python 3.99, and this machine {PYTHON}\. .* Python"),
        (PretendClient(scheduler_python="3.99.1.final.0"), "the scheduler at there has Python 3.99"),
        (PretendClient(numba="0.1"), r"far has numba 0.1, and this machine 0\.\d+\. Install the same numba"),
        (PretendClient(lichsim="0.0.1"), f"far has lichsim 0.0.1, and this machine {lichsim.__version__}"),
    ],
)
def test_another_version_of_anything_is_named_with_ours(client, message):
    with pytest.raises(lichsim.InputError, match=message):
        cluster.Cluster(client, read_experiment(None, SETTINGS | {"scheduler": "there"}))


def test_a_worker_that_joins_late_with_another_python_reads_no_chunk():
    installation = cluster.Installation("tricks", ())
    with pytest.raises(lichsim.RunError, match=f"has Python {PYTHON}, and this machine 3.99"):
        cluster._play_there(installation, cluster._versions(installation) | {"Python": "3.99"}, {}, b"no pickle")


@pytest.mark.parametrize(
    ("address", "message"), [("tcp://127.0.0.1:{}", "no Dask scheduler answers"), ("http://127.0.0.1:{}", "no address")]
)
def test_no_scheduler_is_a_clear_error(cli, tmp_path, monkeypatch, address, message):
    monkeypatch.setattr(cluster, "SECONDS_TO_CONNECT", 1)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        code, out, err = cli("run", "--game", "tricks", "--scheduler", address.format(unused.getsockname()[1]))
    assert (code, out, message in err, list(tmp_path.iterdir())) == (2, "", True, [])


@pytest.mark.slow
def test_a_port_that_is_open_but_silent_is_no_scheduler():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        script = (
            "from lichsim.execution import cluster; cluster.SECONDS_TO_CONNECT = 1; from lichsim.cli "
            "import main; main()"
        )
        with started(
            "-c", script, "run", "--game", "tricks", "--scheduler", f"127.0.0.1:{silent.getsockname()[1]}"
        ) as run:
            _, err = run.communicate(timeout=60)
    assert (run.returncode, "no Dask scheduler answers" in err, "Traceback" in err) == (2, True, False), err


def test_without_dask_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(lichsim.InputError, match=r"lichsim\[dask\]"):
        lichsim.run(game="tricks", scheduler="tcp://127.0.0.1:1")
