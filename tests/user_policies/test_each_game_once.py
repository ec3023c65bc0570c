"""A user's policy may learn or keep a log, so it must meet each game exactly once."""

import collections

import pandas as pd
import pytest

import lichsim
from tests.support import assert_same_rows

LOGGER = """
import pathlib, lichsim
@lichsim.policy
def mine(view, actions):
    if not view.memory:
        view.memory["seen"] = True
        with pathlib.Path(__file__).with_name("log").open("a") as log:
            print(view.random.random(), file=log)
    return len(actions) - 1
"""


@pytest.fixture
def policy(tmp_path):
    (tmp_path / "mine.py").write_text(LOGGER)
    return tmp_path / "mine.py"


def times_seen(policy):
    return collections.Counter(policy.with_name("log").read_text().split())


@pytest.mark.parametrize(("games", "jobs"), [(1, 1), (2, 1), (150, 1), pytest.param(150, 2, marks=pytest.mark.slow)])
def test_a_run_and_its_extension_play_each_game_once(policy, tmp_path, games, jobs):
    request = {"game": "tricks", "seat_policy": [policy, "idle"], "jobs": jobs, "out": tmp_path / "run"}
    for total in (games, games + 9):
        assert list(lichsim.run(**request, games=total).games["game_index"]) == list(range(total))
        assert list(times_seen(policy).values()) == [1] * total


def test_a_study_plays_each_game_once(policy):
    study = lichsim.sensitivity(game="tricks", knobs="hand", seat_policy=[policy, "idle"], games=20, jobs=1)
    assert times_seen(policy).total() == len(study.results.games)


def test_the_games_that_timed_the_policies_are_stored_in_order(policy, tmp_path):
    policies = [policy, "idle", lambda view, actions: 0]
    results = lichsim.run(game="tricks", players="2,3", policy=policies, games=30, jobs=1, out=tmp_path / "run")
    assert_same_rows(pd.read_parquet(tmp_path / "run" / "games"), results.games)
    assert list(results.summary()["games"]) == [30] * 6


def test_a_policy_that_fails_in_its_first_games_leaves_no_folder(policy, tmp_path):
    policy.write_text(LOGGER.replace("len(actions) - 1", "1 // 0"))
    with pytest.raises(lichsim.RunError, match="ZeroDivisionError"):
        lichsim.run(game="tricks", policy=policy, out=tmp_path / "run")
    assert not (tmp_path / "run").exists()
