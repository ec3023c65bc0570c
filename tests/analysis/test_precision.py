from collections import defaultdict

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom, binomtest

import lichsim
from lichsim.analysis.precision import games_needed, next_look
from lichsim.analysis.statistics.intervals import wilson

REQUEST = {"game": "tricks", "players": "2,4", "policy": "heuristic,random", "precision": 0.02}


@pytest.mark.parametrize("rate", [0, 0.02, 0.5])
def test_games_needed_is_the_fewest_that_reach_the_precision(rate):
    games = games_needed(rate, 0.005)
    low, high = wilson(np.array(rate), np.array([games - 1, games]))
    assert list((high - low) / 2 <= 0.005) == [False, True]


@pytest.mark.parametrize(("precision", "slack"), [(0.1, 0.01), pytest.param(0.04, 0, marks=pytest.mark.slow)])
def test_the_stopping_rule_keeps_its_coverage(precision, slack):
    """Coverage is summed exactly over every path that the rule can take. Fewer games make it a little coarser."""
    rates = np.linspace(0.005, 0.5, 100)
    waiting, covered = defaultdict(lambda: 0, {(0, 0): np.ones(len(rates))}), np.zeros(len(rates))
    while waiting:
        games, wins = state = min(waiting)
        chance, more = waiting.pop(state), next_look(wins, games, precision, 10**9) - games
        if more == 0:
            low, high = wilson(np.array(wins / games), np.array(games))
            assert (high - low) / 2 <= precision
            covered += chance * ((low <= rates) & (rates <= high))
            continue
        onward = chance * binom.pmf(np.arange(more + 1)[:, None], more, rates)
        for added in np.flatnonzero(onward.max(axis=1) > 1e-9):
            waiting[games + more, wins + int(added)] += onward[added]
    assert covered.mean() == pytest.approx(0.95, abs=0.004 + slack)
    assert covered.min() > 0.93 - 2 * slack


def test_simulated_runs_at_half_a_point_cover_95_percent_of_the_time():
    rng, covered = np.random.default_rng(0), []
    for rate in rng.choice([0.004, 0.01, 0.05, 0.3, 0.9], 2000):
        wins = games = 0
        while (wanted := next_look(wins, games, 0.005, 10**9)) > games:
            wins, games = wins + rng.binomial(wanted - games, rate), wanted
        interval = binomtest(wins, games).proportion_ci(method="wilson")
        covered.append(interval.low <= rate <= interval.high)
    assert 0.94 <= np.mean(covered) <= 0.97


@pytest.fixture(scope="module")
def results():
    return lichsim.run(**REQUEST, jobs=1)


def test_each_cell_stops_at_its_own_count_and_comparisons_stay_paired(results):
    summary = results.summary()
    assert ((summary["ci_high"] - summary["ci_low"]) / 2 <= 0.02).all()
    assert summary["games"].nunique() > 2
    assert (results.games["game_index"] == results.games.groupby("cell").cumcount()).all()
    comparison = results.compare("policy", within="players")
    assert list(comparison["games"]) == list(summary.groupby("players")["games"].min())
    assert comparison["flipped_to_win"].notna().all()


def test_neither_workers_nor_interruptions_change_the_rows(results, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr("lichsim.execution.dispatch.MOST_GAMES_A_CHUNK", 300)
    pd.testing.assert_frame_equal(lichsim.run(**REQUEST, jobs=2, out=tmp_path).games, results.games)
    lichsim.load(tmp_path)
    assert "partial" not in caplog.text
    for part in sorted((tmp_path / "games").iterdir())[1::2]:
        part.unlink()
    lichsim.load(tmp_path)
    assert "is partial" in caplog.text
    pd.testing.assert_frame_equal(lichsim.run(**REQUEST, jobs=1, out=tmp_path).games, results.games)


def test_games_caps_a_precise_run_and_says_so(caplog):
    assert set(lichsim.run(**REQUEST, games=150).summary()["games"]) == {150}
    assert "4 of these cells reached the limit of 150 games before that precision" in caplog.text


def test_a_flag_for_precision_overrides_a_files_games(tmp_path, results):
    (tmp_path / "few.toml").write_text("games = 5")
    pd.testing.assert_frame_equal(
        lichsim.run(tmp_path / "few.toml", **REQUEST | {"precision": " 2 %"}).games, results.games
    )


@pytest.mark.parametrize("precision", [0, -0.01, 0.5, "nan", "tight", True])
def test_an_impossible_precision_is_refused(precision):
    with pytest.raises(lichsim.InputError, match=r"precision: .* (is not a number|is too small|is too large)"):
        lichsim.run(**REQUEST | {"precision": precision})
