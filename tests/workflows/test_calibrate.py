"""Fitting a group's record, and playing with its profile."""

import dataclasses
import json
from pathlib import Path

import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import beta, binom

import lichsim
from lichsim.api.registry import find_game
from lichsim.experiment.groups import curves, profiles
from lichsim.experiment.groups.fit import Curves, fit
from lichsim.experiment.groups.record import Plays, Record

GAME = find_game("lich-king")
SAMPLES = Path(__file__).with_name("play_logs")
ODDS = 0.07 * (curves.SKILLS - 28) + np.array([[1.1], [0], [-1.3], [-2.7]])
"""Log-odds much like the real ones, for the tests that need play no games."""


@pytest.fixture(autouse=True)
def few_games(monkeypatch):
    monkeypatch.setattr(
        curves, "GAMES_BY_SKILL", {skill: games // 10 for skill, games in curves.GAMES_BY_SKILL.items()}
    )
    # A fit from so few games must not be taken for a real one, nor the other way round.
    kept = {}
    monkeypatch.setattr(
        profiles,
        "cache",
        dataclasses.make_dataclass("Cache", ["load", "save", "hash_sources"])(
            kept.get, kept.__setitem__, profiles.cache.hash_sources
        ),
    )


def fitted(**record):
    plays = [Plays(difficulty=level, players=3, won=won, played=played) for level, (won, played) in record.items()]
    return fit(Record(GAME, GAME.boxed_content, plays), Curves(ODDS, ODDS))


def test_nine_plays_give_a_wide_range_and_more_narrow_it():
    few, many = fitted(normal=(4, 9)).rates["normal"], fitted(normal=(40, 90)).rates["normal"]
    # These are the quantiles of Jeffreys' posterior for those counts.
    assert few == pytest.approx(beta.ppf([0.5, 0.02, 0.98], 4.5, 5.5), abs=0.01)
    assert many == pytest.approx(beta.ppf([0.5, 0.02, 0.98], 40.5, 50.5), abs=0.01)


def test_no_number_of_plays_pins_down_a_difficulty_that_was_never_played():
    rates = fitted(normal=(500_000, 1_000_000)).rates
    assert rates["normal"].high - rates["normal"].low < 0.11
    assert rates["heroic"].low + 0.05 < expit(-1.3) < rates["heroic"].high - 0.05


def test_a_perfect_record_gives_one_sided_ranges():
    won, lost = fitted(normal=(9, 9)).rates, fitted(normal=(0, 9)).rates
    assert [rate.high for rate in won.values()] == [1] * 4
    assert [rate.low for rate in lost.values()] == [0] * 4
    assert 0.65 < won["normal"].low < 0.8
    assert 0.2 < lost["normal"].high < 0.35


def test_a_group_can_be_better_or_worse_than_any_bot():
    best, worst = fitted(mythic=(99, 100)), fitted(beginner=(1, 100))
    assert (best.skill.low > 100, worst.skill.high < 0) == (True, True)
    assert (best.rates["mythic"].value, worst.rates["beginner"].value) == pytest.approx((0.99, 0.01), abs=0.01)


@pytest.mark.parametrize("truth", [(0.93, 0.83, 0.53, 0.28), (0.71, 0.44, 0.17, 0.05)])
def test_the_ranges_cover_a_player_who_is_not_on_the_dial(truth):
    covered = np.zeros(4)
    for won in range(10):
        rates = fitted(normal=(won, 9)).rates.values()
        covered += binom.pmf(won, 9, truth[1]) * np.array(
            [own.low <= rate <= own.high for own, rate in zip(rates, truth, strict=True)]
        )
    assert covered.min() > 0.9


def test_the_command_predicts_every_difficulty_and_its_profile_plays_everywhere(cli, tmp_path):
    code, out, err = cli("calibrate", "--record", "normal=40/90", "--out", "us.toml", "--format", "json")
    rows = json.loads(out)
    assert (code, [list(row) for row in rows]) == (
        0,
        [["difficulty", "win_rate", "ci_low", "ci_high", "played", "won"]] * 4,
    )
    assert [(row["difficulty"], row["played"], row["won"]) for row in rows][:2] == [
        ("beginner", 0, 0),
        ("normal", 90, 40),
    ]
    assert [row["win_rate"] for row in rows] == sorted((row["win_rate"] for row in rows), reverse=True)
    assert "You won: normal 40 of 90" in err
    assert "--policy skill:us.toml" in err
    assert "skill =" not in (tmp_path / "us.toml").read_text()

    code, out, err = cli("run", "--policy", "skill:us.toml", "--games", 60, "--out", "run")
    assert "Fitting" not in err
    assert "a team like that in us.toml (bots at skill" in out
    assert lichsim.load("run").summary("policy")["win_rate"].item() == pytest.approx(40 / 90, abs=0.12)
    study = ("--policy", "skill:us.toml", "--heroes", "jaina,thrall", "--knobs", "despair_limit")
    assert "a team like that in us.toml" in cli("tune", "--match", "heroic", *study, "--budget", 1000)[1]
    assert "a team like that in us.toml" in cli("sensitivity", *study, "--games", 40)[1]
    (tmp_path / "us.toml").unlink()
    assert "This matches the stored row" in cli("replay", "run", "--pick", "closest")[1]


def test_the_same_record_means_more_skill_with_a_weaker_table(tmp_path):
    def skill(**table):
        out = tmp_path / f"{len(list(tmp_path.iterdir()))}.toml"
        lichsim.calibrate(record={"heroic": (30, 60)}, out=out, **table)
        return profiles.policy_of_profile(out, GAME).skill

    strong = {"heroes": "muradin,thrall,varian"}
    assert skill(heroes="jaina,sylvanas,tirion") > skill(**strong) + 8
    assert skill(**strong, set={"numbers.despair_limit": 4}) > skill(**strong) + 8


def test_an_edited_profile_is_fitted_again_and_can_take_more_plays(tmp_path, caplog):
    path = tmp_path / "us.toml"
    study = lichsim.calibrate(record="Normal = 2 of 9", heroes="jaina,thrall", out=path)
    assert study.content == path.read_text()
    before = profiles.policy_of_profile(path, GAME).skill
    path.write_text(study.content.replace("won = 2", "won = 8").replace('"jaina"', '"Jaina Proudmoore"'))
    assert profiles.policy_of_profile(path, GAME).skill > before + 15
    assert "Fitting a skill" in caplog.text
    more = lichsim.calibrate([path, SAMPLES / "bgg.xml"], record="mythic=0/1")
    assert more.table[["played", "won"]].to_numpy().tolist() == [[0, 0], [10, 9], [2, 0], [1, 0]]
    assert len(more.plot().axes[0].get_yticks()) == 4


def test_a_profile_of_the_first_format_opens():
    record = profiles.read_profile(SAMPLES / "profile-1.toml")
    assert [(own.difficulty, own.heroes, own.won, own.played) for own in record.plays] == [
        ("heroic", ["jaina", "thrall"], 0, 2),
        ("normal", [], 4, 9),
    ]
    assert (record.content.numbers.despair_limit, record.seed) == (8, 5)


def test_a_campaign_is_fitted_by_its_games():
    study = lichsim.calibrate(game="pandemic-legacy", record="9/15")
    assert study.table.to_dict("records")[0] == pytest.approx(
        {"difficulty": "standard", "win_rate": 0.6, "ci_low": 0.35, "ci_high": 0.81, "played": 15, "won": 9}, abs=0.03
    )
    assert study.findings[0].startswith("Over the games of a campaign")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "there is no record to fit"),
        (["--record", "normal=9/4"], "more wins than plays"),
        (["--record", "normal=4-5"], "as in normal=4/9"),
        (["--record", "normal=0/0"], "holds no plays"),
        (["--record", "hard=1/2"], "unknown difficulty 'hard'"),
        (["--record", "normal=1/99999999"], "is too large"),
        (["--record", "1/2", "--players", 9], "not for 9 players"),
        (["--record", "1/2", "--difficulty", "all"], "give just one"),
        (["--record", "1/2", "--game", "tricks"], "has no skill dial"),
        (["--record", "1/2", "--out", "kept.toml"], "exists already"),
        (["kept.toml"], "is not a profile"),
        ([SAMPLES / "profile-1.toml", "--game", "pandemic"], "another game"),
    ],
)
def test_bad_input_is_refused_before_any_game(cli, tmp_path, arguments, message):
    (tmp_path / "kept.toml").write_text("mine = 1")
    code, out, err = cli("calibrate", *arguments)
    assert (code, out, message in err) == (2, "", True), err
    assert (tmp_path / "kept.toml").read_text() == "mine = 1"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 1", "format = 2", "Upgrade it"),
        ("won = 4", "won = 14", "14 plays are won, but only 9 are played"),
        ('"thrall"', '"arthas"', "unknown hero 'arthas'"),
        ("players = 3", "players = 7", "not for 7 players"),
    ],
)
def test_a_faulty_profile_is_refused_by_name(tmp_path, old, new, message):
    (tmp_path / "us.toml").write_text((SAMPLES / "profile-1.toml").read_text().replace(old, new))
    with pytest.raises(lichsim.InputError, match=f"us.toml.*{message}"):
        lichsim.run(policy=f"skill:{tmp_path / 'us.toml'}")


def test_a_profile_plays_only_its_own_game():
    with pytest.raises(lichsim.InputError, match="holds a record of lich-king, and this is pandemic"):
        lichsim.run(game="pandemic", policy=f"skill:{SAMPLES / 'profile-1.toml'}")
