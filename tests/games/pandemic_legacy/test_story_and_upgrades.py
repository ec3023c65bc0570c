"""What a campaign's players ask: how it goes month by month, and which upgrades are worth most."""

import pytest

import lichsim

TEAM = {"game": "pandemic-legacy", "roles": "medic,scientist", "policy": "heuristic", "jobs": 1}


@pytest.fixture(scope="module")
def campaigns():
    return lichsim.run(**TEAM, games=40, upgrade="pilot")


def of_variant(results, name):
    return results.games[results.games["variant"] == name]


def test_the_story_adds_up_to_the_campaigns(campaigns):
    months, games = campaigns.table("months"), of_variant(campaigns, "base")
    assert list(months["month"])[::11] == ["January", "December"]
    assert (months["games"] * months["share_won"]).sum() == pytest.approx(games["games_won"].sum())
    assert months["scars"].iloc[-1] == pytest.approx(games["scars"].mean())
    assert months["characters_lost"].iloc[-1] == pytest.approx(games["characters_lost"].mean())


def test_an_upgrade_is_worth_the_games_won_with_it_less_those_won_without(campaigns):
    table = campaigns.table("upgrades").set_index("after")
    with_it, without = (of_variant(campaigns, name)["games_won"] for name in ("pilot-after-january", "no-pilot"))
    usual = of_variant(campaigns, "base")["games_won"]
    assert sorted(table.index) == ["January", "May", "September", "any game"]
    assert table.loc["any game", "difference"] == pytest.approx(usual.mean() - without.mean())
    assert table.loc["January", "difference"] == pytest.approx(with_it.mean() - without.mean())


def test_campaigns_on_trial_are_the_same_until_the_upgrade_comes(campaigns):
    late, never = (of_variant(campaigns, name) for name in ("pilot-after-september", "no-pilot"))
    early = [[list(turns)[:8] for turns in games["turns_by_game"]] for games in (late, never)]
    assert early[0] == early[1]
    assert list(map(list, late["turns_by_game"])) != list(map(list, never["turns_by_game"]))


def test_a_comparison_counts_games_won_unless_told_otherwise(campaigns):
    table = campaigns.compare(by="variant")
    assert set(table["metric"]) == {"games_won"}
    assert table["baseline_mean"].iloc[0] == pytest.approx(of_variant(campaigns, "base")["games_won"].mean())
    assert "baseline_rate" in campaigns.compare(by="variant", metric="win_rate")


def test_the_report_tells_the_story_and_what_is_left_out(campaigns, tmp_path):
    page = campaigns.report(tmp_path / "report.html").read_text(encoding="utf-8")
    assert all(
        words in page for words in ("How does the campaign go?", "Which upgrades are worth most", "sealed story")
    )
