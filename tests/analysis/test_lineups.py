import itertools
import re

import numpy as np
import pytest
from scipy.special import expit, logit
from scipy.stats import ttest_rel
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.multitest import multipletests

import lichsim
from tests.analysis.planted import HEROES, cell, games_sharing_luck, planted
from tests.analysis.test_caveats import sentence

DUOS = ["".join(pair) for pair in itertools.combinations(HEROES, 2)]


def runs(rates, games, numbers, seed=0):
    """Return many runs of all the duos in one set of results, with a variant standing for each run."""
    rng = np.random.default_rng(seed)
    return planted(
        cell(won, duo, variant=str(run))
        for run in numbers
        for duo, won in zip(DUOS, games_sharing_luck(rng, rates, games), strict=True)
    )


def test_equal_lineups_are_all_tied_in_95_percent_of_runs(effort):
    results = runs([0.5] * 10, 200, effort.runs(40))
    tables = [results.where(variant=str(run)).table("lineups") for run in effort.runs(40)]
    assert np.mean([table["tied_with_best"].all() for table in tables]) >= 0.95


def test_ranks_agree_with_paired_tests_under_statsmodels_correction():
    won = games_sharing_luck(np.random.default_rng(1), np.linspace(0.6, 0.45, 10), 3000)
    pairs = list(itertools.combinations(range(10), 2))
    tests = [ttest_rel(won[one] * 1, won[other] * 1) for one, other in pairs]
    beats = np.zeros((10, 10), bool)
    clear = multipletests([test.pvalue for test in tests], method="holm")[0]
    for pair, test, is_clear in zip(pairs, tests, clear, strict=True):
        beats[pair if test.statistic > 0 else pair[::-1]] = is_clear
    table = planted(map(cell, won, DUOS)).table("lineups")
    assert table["win_rate"].is_monotonic_decreasing
    assert 1 < table["tied_with_best"].sum() < 10
    table = table.sort_values("lineup")
    assert (list(table["rank"]), list(table["worst_rank"])) == (list(1 + beats.sum(0)), list(10 - beats.sum(1)))


def test_a_lineup_that_has_played_only_the_easy_level_is_not_ranked_first(caplog):
    results = planted([cell([1] * 9, "ab", "easy"), cell([0] * 9, "ab", "hard"), cell([1] * 9, "ac", "easy")])
    assert list(results.table("lineups")["lineup"]) == ["a+b"]
    assert "left out" in caplog.text
    assert len(results.table("lineups", by="difficulty")) == 3


def test_a_heros_effect_agrees_with_statsmodels():
    won = games_sharing_luck(np.random.default_rng(2), np.linspace(0.7, 0.4, 10), 4000)
    table = planted(map(cell, won, DUOS)).heroes().set_index("hero")
    for hero in HEROES:
        design = np.column_stack([np.repeat([hero in duo for duo in DUOS], 4000), np.ones(won.size)])
        fit = OLS(won.ravel() * 1.0, design).fit(cov_type="cluster", cov_kwds={"groups": np.tile(np.arange(4000), 10)})
        found = list(table.loc[hero, ["effect", "ci_low", "ci_high"]])
        assert found == pytest.approx([fit.params[0], *fit.conf_int()[0]], abs=1e-5)
    assert list(table.index[table["assumed"]]) == ["e"]


def test_hero_intervals_cover_a_planted_effect_and_a_blank_heros_none(effort):
    table = runs([0.5 + 0.08 * ("a" in duo) - 0.08 * ("b" in duo) for duo in DUOS], 200, effort.runs(400)).heroes()
    for hero, truth in (("a", 0.08 * 5 / 4), ("c", 0)):
        assert effort.covers(table[table["hero"] == hero], truth, 0.93, 0.975)


def test_effects_stay_within_a_player_count():
    duos = [cell([1] * 9, duo) for duo in ("ab", "ac", "bc")]
    trios = [cell([0] * 9, trio) for trio in ("abd", "acd", "bcd")]
    assert set(planted(duos + trios).heroes()["effect"]) == {0}


def test_heroes_need_lineups_with_and_without(caplog):
    with pytest.raises(lichsim.InputError, match="with and without"):
        planted([cell([1, 0], "ab")]).heroes()
    planted([cell([1, 0], duo) for duo in ("ab", "ac", "de")]).heroes()
    assert "partly that of the partners" in caplog.text


STRENGTH = dict(zip(HEROES, [1, 0.5, 0, -0.5, -0.8], strict=True))


def rates_with_synergy(bonus):
    return [expit(0.5 + sum(map(STRENGTH.get, duo)) + bonus * (duo == "bd")) for duo in DUOS]


def test_synergy_is_a_pairs_coefficient_in_a_fit_of_log_odds():
    won = games_sharing_luck(np.random.default_rng(3), rates_with_synergy(0.4), 20_000)
    table = planted(map(cell, won, DUOS)).table("synergy")
    design = [[*(hero in duo for hero in HEROES), duo == "bd"] for duo in DUOS]
    row = table.loc[table["synergy"].idxmax()]
    assert (row["hero"], row["partner"], row["clear"]) == ("b", "d", True)
    assert row["synergy"] == pytest.approx(OLS(logit(won.mean(1)), np.array(design, float)).fit().params[-1], abs=1e-3)


def test_synergy_is_said_in_points_of_win_rate():
    with_bonus, without = (rates_with_synergy(bonus)[DUOS.index("bd")] for bonus in (0.4, 0))
    won = games_sharing_luck(np.random.default_rng(3), rates_with_synergy(0.4), 20_000)
    finding = sentence(planted(map(cell, won, DUOS)), "synergy")
    size, low, high = map(
        float, re.search(r"B and D. Together they win (.*) points \((.*) to (.*)\) more", finding).groups()
    )
    assert low < size < high
    assert size == pytest.approx(100 * (with_bonus - without), abs=1)
    assert "log-odds" not in finding


def test_synergy_intervals_cover_and_strong_heroes_alone_make_none(effort):
    table = runs(rates_with_synergy(0.4), 400, effort.runs(300)).table("synergy")
    assert effort.covers(table[table["hero"] + table["partner"] == "bd"], 0.4, 0.925, 0.98)
    results = runs(rates_with_synergy(0), 400, effort.runs(40))
    assert np.mean([results.where(variant=str(run)).table("synergy")["clear"].any() for run in effort.runs(40)]) <= 0.06
