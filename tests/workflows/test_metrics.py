"""Comparisons and studies of a column's mean, and `balance` among rivals."""

from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import lichsim
from lichsim.analysis.statistics.estimates import Mean

RACE = {"game": "wow-adventure", "characters": "warrior,mage", "jobs": 1}


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_comparison_of_means_has_the_paired_interval():
    results = lichsim.run(**RACE, games=300, variants={"short": {"numbers": {"valor_to_win": 5}}})
    base, short = (own["turns"].to_numpy(float) for _, own in results.games.groupby("variant", observed=True))
    row, paired = results.compare(by="variant", metric="turns").iloc[0], stats.ttest_rel(short, base)
    assert (row["metric"], row["verdict"]) == ("turns", "lower")
    assert (row["mean"], row["baseline_mean"]) == pytest.approx((short.mean(), base.mean()))
    assert (row["ci_low"], row["ci_high"]) == pytest.approx(tuple(paired.confidence_interval()), rel=0.01)


def test_a_means_interval_holds_the_truth_19_times_in_20():
    samples = np.random.RandomState(0).poisson(12, (1000, 60))
    intervals = [Mean.of(own.sum(), own @ own, len(own)).interval() for own in samples]
    assert np.mean([low <= 12 <= high for low, high in intervals]) == pytest.approx(0.95, abs=0.02)


def test_sensitivity_finds_what_makes_a_race_shorter():
    study = lichsim.sensitivity(**RACE, metric="rounds", knobs="numbers.valor_to_win", games=400)
    assert dict(zip(study.table["step"], study.table["verdict"], strict=True)) == {-1: "lower", 1: "higher"}


def test_tune_reaches_a_length():
    usual = lichsim.run(**RACE, games=500, set="numbers.valor_to_win=5").games["rounds"].mean()
    study = lichsim.tune(
        **RACE, metric="rounds", target=usual, tolerance=0.6, knobs="numbers.valor_to_win", budget=8000
    )
    assert "valor_to_win = 5" in study.content


@pytest.mark.parametrize(("metric", "words"), [("turnz", "Did you mean 'turns'"), ("seats", "unknown metric")])
def test_a_column_that_is_no_number_is_refused(metric, words):
    with pytest.raises(lichsim.InputError, match=words):
        lichsim.sensitivity(**RACE, metric=metric)


def test_balance_judges_a_card_against_its_like():
    Path("giant.toml").write_text('[cards.giant]\nname = "Giant"\ntype = "ally"\ncost = 2\natk = 6\nhealth = 6\n')
    study = lichsim.balance("giant.toml", game="wow-tcg", deck=["mage", "rogue"], games=400, jobs=1)
    assert "too strong" in study.findings[0]


@pytest.mark.slow
def test_balance_judges_a_character_among_its_rivals():
    hero = '[characters.titan]\nname = "Titan"\nfaction = "horde"\nhealth = 12\nattack = 6\ndefense = 8\ndamage = 3\n'
    Path("titan.toml").write_text(hero)
    assert "too strong" in lichsim.balance("titan.toml", game="wow-adventure", games=1500, jobs=1).findings[0]
