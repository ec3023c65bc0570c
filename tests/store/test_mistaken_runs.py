"""Asking for far too many games by mistake, or for a folder that is in use, loses nothing."""

import contextlib
import itertools
import signal
from pathlib import Path

import pandas as pd
import pytest
from filelock import FileLock

import lichsim
from lichsim.execution import chunks
from lichsim.execution.runner import run_experiment
from lichsim.experiment.experiment import read_experiment
from tests.support import assert_same_rows

REQUEST = {"game": "tricks", "players": "2,3", "games": 50, "jobs": 1}
BILLION = {"games": 10**9}


@pytest.fixture(autouse=True)
def played(monkeypatch, tmp_path):
    """Make parts small, and list the cell and the index of every game that is played for one."""
    games = []

    def play_chunk(chunk):
        games.extend((span.cell, index) for span in chunk.spans for index in range(span.first, span.end))
        return chunks.play_chunk(chunk)

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("lichsim.execution.dispatch.MOST_GAMES_A_CHUNK", 20)
    monkeypatch.setattr("lichsim.execution.dispatch.seconds_a_game", lambda experiment: {"heuristic": 1e-3})
    monkeypatch.setattr("lichsim.execution.dispatch.play_chunk", play_chunk)
    return games


def run(parts=None, **changes):
    """Run as the command line does. With `parts`, press Ctrl-C when so many have been stored."""
    calls = itertools.count()

    def progress(done, total):
        if next(calls) == parts:
            raise KeyboardInterrupt

    return run_experiment(read_experiment(None, REQUEST | changes), Path("results"), progress)


def stopped(parts=5, **changes):
    with pytest.raises(KeyboardInterrupt):
        run(parts, **changes)


def assert_holds_just(folder, **changes):
    clean, order = lichsim.run(**REQUEST | changes).games, {"by": ["cell", "game_index"], "ignore_index": True}
    pd.testing.assert_frame_equal(lichsim.load(folder).games, clean)
    assert_same_rows(pd.read_parquet(folder / "games").sort_values(**order), clean.sort_values(**order))


@pytest.mark.parametrize("extent", [{}, {"precision": 0.01}])
@pytest.mark.parametrize("out", [None, "mine"])
def test_a_stopped_extension_changes_no_answer_and_its_games_are_used_later(cli, played, out, extent):
    def answers():
        commands = (["summary"], ["compare", "--by", "players"], ["replay", "--cell", "2p", "--index", 49])
        return [cli(command, folder, *flags) for command, *flags in commands], (folder / "manifest.json").read_bytes()

    folder = run(out=out, **extent).folder
    before = answers()
    stopped(out=out, **extent | BILLION)
    assert answers() == before
    assert run(out=out, **extent).folder == folder
    assert answers() == before
    spare = len(played) - 100
    assert spare >= 80
    # The first ends in the middle of a spare part, and the second beyond them all.
    for games in (75, 200):
        assert run(out=out, games=games, **extent).folder == folder
    assert sorted(played) == list(itertools.product(range(2), range(200)))
    assert not (folder / "spare").exists()
    assert_holds_just(folder, games=200, **extent)


def test_a_stopped_extension_of_a_study_changes_nothing(monkeypatch):
    request = {"game": "tricks", "knobs": "hand", "policy": "heuristic", "games": 30, "jobs": 1, "out": "study"}
    table = lichsim.sensitivity(**request).table
    games = lichsim.load("study").games
    with monkeypatch.context() as patch:
        outcomes = iter([chunks.play_chunk] * 3 + [lambda chunk: signal.raise_signal(signal.SIGINT)])
        patch.setattr("lichsim.execution.dispatch.play_chunk", lambda chunk: next(outcomes)(chunk))
        with pytest.raises(KeyboardInterrupt):
            lichsim.sensitivity(**request | BILLION)
    pd.testing.assert_frame_equal(lichsim.load("study").games, games)
    pd.testing.assert_frame_equal(lichsim.sensitivity(**request).table, table)


@pytest.mark.parametrize("mistake", [BILLION, {"games": None, "precision": 0.0001}])
@pytest.mark.parametrize("meant", [{"games": 30}, {"games": None, "precision": 0.1}])
def test_a_mistaken_first_run_gives_way_to_the_one_that_was_meant(played, caplog, mistake, meant):
    stopped(out="mine", **mistake)
    folder = run(out="mine", **meant).folder
    assert len(played) == len(set(played))
    assert_holds_just(folder, **meant)
    assert "partial" not in caplog.text


def test_with_no_folder_named_a_smaller_run_leaves_a_stopped_one_alone():
    stopped(**BILLION)
    (first,) = Path("results").iterdir()
    assert run().folder != first
    assert len(lichsim.load(first).games) == 100


@pytest.mark.parametrize("renames", range(4))
@pytest.mark.parametrize("begin", ["finished", "mistaken"])
def test_a_run_stopped_while_it_moves_parts_is_finished_by_the_same_command(monkeypatch, begin, renames):
    if begin == "finished":
        run(out="mine", games=10)
    stopped(out="mine", **BILLION)
    calls, rename = itertools.count(), Path.rename
    with monkeypatch.context() as patch:
        patch.setattr(Path, "rename", lambda *paths: 1 / (next(calls) != renames) and rename(*paths))
        with contextlib.suppress(ZeroDivisionError):
            run(out="mine", games=45)
    assert_holds_just(run(out="mine", games=45).folder, games=45)


def test_a_damaged_spare_part_is_played_again():
    run(out="mine")
    stopped(out="mine", **BILLION)
    part = min(Path("mine/spare").iterdir())
    part.write_bytes(part.read_bytes()[:-9])
    assert_holds_just(run(out="mine", games=99).folder, games=99)


def test_a_run_whose_default_folder_is_in_use_takes_another():
    first = run().folder
    with FileLock(first / ".lock"):
        second = run(games=60).folder
    assert second != first
    assert_holds_just(first)
    assert_holds_just(second, games=60)
