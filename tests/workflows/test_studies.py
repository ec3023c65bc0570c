"""The three studies on real games, with planted answers."""

import html
import json
import re
import shlex

import numpy as np
import pandas as pd
import pytest

import lichsim
from lichsim.analysis.caveats.skills import disagreement
from lichsim.analysis.report.command import reproduction
from lichsim.analysis.statistics.contrasts import Contrasts
from lichsim.experiment.experiment import read_experiment
from lichsim.experiment.layers import read_content
from lichsim.games.lich_king.game import GAME
from lichsim.workflows.studies.assumptions import _standings, _Test
from lichsim.workflows.studies.knobs import allowed_knobs
from lichsim.workflows.studies.pilot import could_be_at_ceiling
from lichsim.workflows.studies.rate_tuner import RateTuner
from tests.analysis.planted import cell, planted

HEURISTIC = {"policy": "heuristic", "difficulty": "heroic", "jobs": 1}
DUO = {**HEURISTIC, "heroes": "jaina,thrall"}


def hero_file(tmp_path, text):
    (tmp_path / "my.toml").write_text(f'[heroes.aaron]\nname = "Aaron"\n{text}')
    return tmp_path / "my.toml"


def test_a_copy_of_a_hero_plays_that_heros_very_games(tmp_path):
    copy = """health = 8\nstarts_at = "the-breach"
    abilities.a = { when = "always", during = "fight", effects = [{ do = "blocks_as_successes", amount = "all" }] }
    abilities.b = { when = "action", effects = [{ do = "move", who = "another", amount = 2 }] }"""
    study = lichsim.balance(hero_file(tmp_path, copy), **HEURISTIC, games=12)
    table = study.table.set_index("rival")
    assert (len(table), table.loc["Tirion Fordring", "difference"], set(table["games"])) == (7, 0, {15 * 12})
    games = study.results.games.set_index(["cell", "game_index"])
    copied, boxed = (games.loc[f"{hero}+jaina+thrall/3p/heroic/heuristic"] for hero in ("aaron", "tirion"))
    assert list(copied["seats"].str.replace("aaron", "tirion")) == list(boxed["seats"])
    assert list(copied["decisions"]) == list(boxed["decisions"])


@pytest.mark.parametrize(
    ("text", "finding", "verdicts"),
    [
        (
            "health = 9\nabilities.a = { when = 'always', effects = [{ do = 'add_actions', amount = 4 }] }",
            "Aaron is too strong.* ranks 1st of 8",
            {"stronger"},
        ),
        (
            "health = 2",
            "Aaron is too weak.* ranks 8th of 8",
            {"weaker"},
        ),
    ],
)
def test_a_hero_outside_the_range_is_called_so(tmp_path, text, finding, verdicts):
    study = lichsim.balance(hero_file(tmp_path, f"starts_at = 'dalaran'\n{text}"), **HEURISTIC, players=2, games=100)
    assert re.match(finding, study.findings[0])
    assert set(study.table["verdict"]) == verdicts


def test_a_hero_whose_ability_the_bot_never_used_gets_no_verdict(tmp_path):
    never = "abilities.a = { name = 'Siege', when = 'action', only_if.enemies = 6, effects.do = 'heal' }"
    file = hero_file(tmp_path, f"health = 2\nstarts_at = 'dalaran'\n{never}")
    study = lichsim.balance(file, **HEURISTIC, players=2, games=50)
    assert re.match("Aaron gets no verdict .* this bot never, or almost never, used Siege", study.findings[0])
    assert (set(study.table["verdict"]), set(study.table["reason"])) == ({"undecided"}, {"unused ability"})
    assert (study.table["ci_high"] < 0).any()


def test_a_variant_or_a_knob_of_an_unused_ability_gets_no_verdict(caplog):
    never = {"when": "action", "only_if": {"enemies": 6}, "effects": [{"do": "heal", "amount": 2}], "name": "Siege"}
    changes = {"heroes": {"jaina": {"abilities": {"siege": never}}}}
    row = lichsim.run(**DUO, variants={"siege": changes}, games=400).compare("variant").iloc[0]
    assert (row["verdict"], row["reason"], "used Siege" in caplog.text) == ("undecided", "unused ability", True)
    study = lichsim.sensitivity(**DUO, set=changes, knobs="actions,heroes.jaina.abilities.siege", games=400)
    siege = study.table[study.table["knob"].str.contains("siege")]
    assert (set(siege["reason"]), siege["rank"].isna().all()) == ({"unused ability"}, True)
    assert ("siege" in study.findings[0], len(study.plot().axes)) == (False, 1)


def test_a_weakened_rival_does_not_make_a_weak_hero_balanced(tmp_path):
    file = hero_file(tmp_path, "health = 6\nstarts_at = 'dalaran'\n[heroes.jaina]\nhealth = 2")
    study = lichsim.balance(file, **HEURISTIC, players=2, games=150)
    assert re.match("Aaron is too weak.* ranks 7th of 8", study.findings[0])
    assert study.table["rival"].iloc[-1] == "Jaina Proudmoore (changed)"


def test_where_nobody_wins_no_hero_is_called_balanced():
    study = lichsim.balance(hero="jaina", policy="random", difficulty="normal", players=2, games=100)
    assert "no verdict, since nearly every game is lost" in study.findings[0]
    assert "To see it, run: `lichsim.balance(" in repr(study)


@pytest.mark.parametrize(
    ("rate", "rows", "could"), [(0.86, 100, True), (0.86, 1000, False), (1, 50, True), (0.7, 50, False)]
)
def test_a_short_pilot_just_below_the_ceiling_does_not_rule_it_out(rate, rows, could):
    assert could_be_at_ceiling(rate, rows) == could


def test_a_study_adds_mistakes_where_every_difficulty_is_won():
    settings = {"heroes": "jaina,thrall", "policy": "heuristic", "knobs": "actions", "games": 100, "jobs": 1}
    study = lichsim.sensitivity(**settings, set="numbers.actions=10")
    first = study.table.iloc[0]
    assert (first["difficulty"], first["mistakes"] > 0, 0.1 < first["baseline_rate"] < 0.9) == ("mythic", True, True)
    assert "Mistakes were added" in repr(study)
    assert set(lichsim.sensitivity(**settings, set="numbers.actions=10", mistakes=0).table["mistakes"]) == {0}


@pytest.mark.parametrize("through_the_report", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_each_skill_plays_where_games_are_most_even_and_the_study_can_be_repeated(cli, tmp_path, through_the_report):
    flags = "--hero jaina --players 2 --policy heuristic --mistakes 0,0.2 --games 30 --jobs 1 --format json --out run"
    code, out, err = cli("balance", *flags.split())
    levels = {row["mistakes"]: row["difficulty"] for row in json.loads(out)}
    assert (code, levels[0] in ("normal", "heroic"), levels[0.2], "of 7" in err) == (0, True, "beginner", True)
    assert (tmp_path / "run" / "balance.png").stat().st_size > 10_000
    if through_the_report:
        page = lichsim.load("run").report().read_text(encoding="utf-8")
        command = html.unescape(re.search('<pre id="command">(.*)', page)[1])
    else:
        command, _ = reproduction(lichsim.load("run")._dataset.manifest, "again")
    assert cli(*shlex.split(command)[1:], "--jobs", 1, "--format", "json")[1] == out


def test_sensitivity_is_paired_and_puts_the_largest_effect_first():
    study = lichsim.sensitivity(
        **DUO, knobs="actions, heroes.*.health, numbers.ghouls_per_space, strongholds", games=400
    )
    table = study.table.set_index(["knob", "step"])
    assert table.index[0][0] in ("numbers.actions", "numbers.ghouls_per_space")
    assert {knob for knob, _ in table.index if "heroes" in knob} == {"heroes.jaina.health", "heroes.thrall.health"}
    # Heroic has two Stronghold cards, so a third figure or a fourth is never placed.
    assert list(table.loc["numbers.strongholds", "difference"]) == [0, 0]
    alone = lichsim.run(**DUO, set="numbers.actions=3", games=400).compare(lichsim.run(**DUO, games=400))
    columns = ["win_rate", "difference", "ci_low", "ci_high"]
    assert list(table.loc[("numbers.actions", -1), columns]) == pytest.approx(list(alone.loc[0, columns]))
    assert "left out: numbers.ghouls_per_space down" in repr(study)
    assert list(table.loc["numbers.strongholds", "verdict"]) == ["same", "same"]
    # The two heroes' health cannot be told apart, so their ranks overlap.
    jaina, thrall = (table.loc[f"heroes.{hero}.health"].iloc[0] for hero in ("jaina", "thrall"))
    assert max(jaina["rank"], thrall["rank"]) <= min(jaina["worst_rank"], thrall["worst_rank"])
    assert table.loc["numbers.actions", "worst_rank"].max() < table.loc["numbers.strongholds", "rank"].min()
    for knob, start, end in re.findall(r"([\w.]+) from (\d+) to (\d+)", study.findings[0]):
        assert table.loc[(knob, int(end) - int(start)), "verdict"] in ("easier", "harder")
    assert [tick.get_text() for tick in study.plot().axes[0].get_yticklabels()][-1] == "numbers.strongholds = 3"


def test_a_number_beside_a_knob_can_be_named_too():
    name = "dice.faces.3.successes"
    assert list(allowed_knobs(read_experiment(None, {"heroes": "jaina,thrall"}), [name])) == [name]


def test_every_knob_that_is_listed_can_move(cli):
    knobs = json.loads(cli("show", "knobs", "--format", "json")[1])
    assert [knob["knob"] for knob in knobs if knob["down"] == knob["up"] == "none"] == []
    by_name = {knob["knob"]: (knob["down"], knob["up"]) for knob in knobs}
    assert by_name["difficulties.mythic.stronghold_piles"] == ("[]", "[1 2]")
    assert by_name["quests.ulduar.track"] == ("TTTTDDDFFFHH", "TTTTDDDFFFHHHT")
    assert by_name["numbers.ghouls"] == ("32", "40")


def test_assumptions_finds_a_planted_doubt_that_overturns_conclusions(tmp_path):
    (tmp_path / "my.toml").write_text("""
    remove = ["doubts", "heroes.liadrin", "heroes.varian", "heroes.thrall", "heroes.sylvanas"]
    heroes.jaina.abilities.rush = { when = "always", effects = [{ do = "add_actions", amount = 3 }] }
    [doubts."heroes.jaina.abilities.rush"]
    note = "Planted."
    otherwise = "She is slow."
    changes.heroes.jaina.abilities.rush.effects = [{ do = "add_actions", amount = -2 }]
    [doubts."difficulties.normal.piles"]
    note = "Planted."
    otherwise = "It is the hardest."
    changes.difficulties.normal.piles = 11
    [doubts."numbers.strongholds"]
    note = "Planted."
    otherwise = "A spare one."
    changes.numbers.strongholds = 4
    """)
    settings = {**HEURISTIC, "difficulty": "normal,mythic", "players": 2, "games": 300}
    study = lichsim.sensitivity(**settings, content=tmp_path / "my.toml", assumptions=True)
    table = study.table.set_index("variant")[["order", "best", "best_hero", "worst_hero"]]
    assert list(table.loc["numbers.strongholds"][:3]) == ["holds", "holds", "jaina"]
    assert list(table.loc["heroes.jaina.abilities.rush", ["best", "worst_hero"]]) == ["changes", "jaina"]
    assert list(table.loc["difficulties.normal.piles"][:2]) == ["changes", "holds"]
    assert "is jaina when the heuristic bot plays. That holds under 2 of 4 other readings. It changes with " in repr(
        study
    )
    assert "No other reading is known of" in repr(study)
    assert len(study.plot().axes[0].get_yticklabels()) == 4


@pytest.mark.parametrize(
    ("gap", "standing"), [(0.1, "holds"), (0.01, "unclear"), (-0.01, "unclear"), (-0.1, "changes")]
)
def test_a_conclusion_stands_or_falls_only_clear_of_luck(gap, standing):
    rates = np.array([0.5 + gap, 0.5, 0.1])
    assert _standings([_Test.of(Contrasts(rates, rates, np.eye(3) * 1e-4, 101, 100), [(0, 1), (0, 2)])]) == [standing]


def test_skills_disagree_only_with_other_verdicts_and_intervals_apart():
    rows = [
        *[("opposite", "easier", 0.01, 0.05), ("opposite", "harder", -0.05, -0.01)],
        *[("one only", "easier", 0.05, 0.09), ("one only", "same", -0.01, 0.01)],
        *[("in size", "easier", 0.01, 0.03), ("in size", "easier", 0.1, 0.2)],
        *[("by luck", "easier", 0.01, 0.05), ("by luck", "undecided", -0.01, 0.03)],
    ]
    table = pd.DataFrame(rows, columns=["knob", "verdict", "ci_low", "ci_high"]).assign(reason="")
    assert set(table.loc[disagreement(table, ["knob"]), "knob"]) == {"opposite", "one only"}
    assert not disagreement(table.assign(reason=["", "nearly all won"] * 4), ["knob"]).any()


def test_compare_flags_a_variant_that_matters_to_one_skill_alone(caplog):
    rates = {("p", "base"): 0.5, ("p", "rule"): 0.8, ("q", "base"): 0.5, ("q", "rule"): 0.5}
    luck = np.random.default_rng(0).random(400)
    planted([cell(luck < rate, policy=name, variant=rule) for (name, rule), rate in rates.items()]).compare("variant")
    assert "The skill levels disagree on rule" in caplog.text


def games_taken(study):
    return int(re.search(r"This took ([\d,]+) game", repr(study))[1].replace(",", ""))


@pytest.mark.parametrize("budget", [100, 333, 3000])
@pytest.mark.parametrize("target", [0.3, "even"])
def test_tune_keeps_to_its_budget_with_every_skill_counted(budget, target):
    study = lichsim.tune(
        game="tricks", seat_policy="heuristic,random", mistakes="0,0.1,0.2", target=target, budget=budget
    )
    assert study.table["games"].sum() / (2 if target == "even" else 1) <= games_taken(study) <= budget


def test_tune_measures_the_unchanged_game_as_precisely_as_the_winner():
    study = lichsim.tune(**DUO, target=0.42, tolerance=0.08, knobs="actions,despair_limit", budget=6000)
    base, winner = study.table.iloc[0], study.table.iloc[1]
    assert (base["edits"], winner["on_target"], base["games"]) == ("no change", True, winner["games"])
    assert f"wins {base['win_rate']:.1%}" in study.findings[0]


def test_tune_makes_no_edit_for_shares_that_it_cannot_tell_apart():
    study = lichsim.tune(game="tricks", players=3, target="even", tolerance=0.005, budget=1200, jobs=1)
    assert (study.content, set(study.table["steps"])) == (None, {0})
    assert re.search(r"cannot tell those shares apart.*`budget=\d+`", study.findings[1])


def test_two_tunings_at_once_keep_both_results(cli, tmp_path, monkeypatch):
    """The other one writes its file while this one searches."""
    search = RateTuner.run
    monkeypatch.setattr(RateTuner, "run", lambda tuner: ((tmp_path / "tuned.toml").write_text("theirs"), search(tuner)))
    code, _, err = cli("tune", "--game", "tricks", "--target", 0.4, "--tolerance", 0.2, "--jobs", 1)
    assert (code, (tmp_path / "tuned.toml").read_text(), "--content tuned-2.toml" in err) == (0, "theirs", True)


@pytest.mark.parametrize(
    ("knobs", "tolerance", "games"),
    [
        ("abomination_damage,hand_limit", 0.05, 1500),
        pytest.param(
            "abomination_damage,despair_limit,hand_limit,heroes.*.health,cards.heal.count",
            0.03,
            6000,
            marks=pytest.mark.slow,
        ),
    ],
)
def test_tune_recovers_a_planted_change_and_writes_it(cli, tmp_path, knobs, tolerance, games):
    boxed = lichsim.run(**DUO, games=games, seed=9).summary()["win_rate"].iloc[0]
    flags = ["--heroes", "jaina,thrall", "--difficulty", "heroic", "--policy", "heuristic,idle", "--jobs", 1]
    flags += ["--set", "numbers.abomination_damage=2", "--set", "heroes.jaina.name=J", "--tolerance", tolerance]
    code, out, _ = cli("tune", "--target", boxed, "--knobs", knobs, *flags, "--plot", "tuned.svg")
    assert (
        code,
        'is: "Each abomination deals 1 damage when it strikes a hero, instead of 2." With it' in out,
        "With that change, the idle bot" in out,
    ) == (
        0,
        True,
        True,
    )
    tuned = read_content(GAME, [tmp_path / "tuned.toml"])
    assert (tuned.numbers.model_dump(exclude={"standing_of"}), tuned.heroes["jaina"].name) == (
        GAME.boxed_content.numbers.model_dump(exclude={"standing_of"}),
        "J",
    )
    assert "the target" in (tmp_path / "tuned.svg").read_text()


@pytest.mark.parametrize(("values", "start"), [("18..50", 50), pytest.param("1..120", 100, marks=pytest.mark.slow)])
def test_tune_searches_the_whole_of_a_wide_range(values, start):
    study = lichsim.tune(**DUO, target=0.4, tolerance=0.06, knobs=f"ghouls={values}", set=f"numbers.ghouls={start}")
    assert 20 <= int(re.search(r"^ghouls = (\d+)", study.content, re.MULTILINE)[1]) < 36


def test_an_assumed_value_that_tune_moves_stays_assumed():
    knob = "heroes.thrall.abilities.chain-lightning.effects.0.spaces"
    study = lichsim.tune(**DUO, target=0.35, tolerance=0.15, knobs=knob)
    assert ("spaces = " in study.content, 'standing = "assumed"' in study.content) == (True, True)


def test_tune_says_when_the_target_is_out_of_reach_and_writes_nothing(cli, tmp_path):
    code, out, _ = cli("tune", "--game", "tricks", "--target", "90%", "--knobs", "hand=5..7", "--jobs", 1)
    assert (code, "is out of reach" in out, list(tmp_path.iterdir())) == (1, True, [])


def test_tune_changes_nothing_that_is_on_target_and_repeats_itself():
    rate = lichsim.run(game="tricks", games=20_000).summary()["win_rate"].iloc[0]
    one, other = (lichsim.tune(game="tricks", target=rate, jobs=jobs) for jobs in (1, 2))
    assert ("Nothing needs to change" in repr(one), list(one.table["steps"])) == (True, [0])
    pd.testing.assert_frame_equal(one.table, other.table)


def test_sensitivity_needs_only_the_game_contract():
    table = lichsim.sensitivity(game="tricks", seat_policy="heuristic,random", games=50).table
    assert (set(table["knob"]), len(table)) == ({"ranks", "copies", "hand"}, 5)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("balance", "no hero, quest or reward is new or changed"),
        ("balance --hero jania", "Did you mean 'jaina'"),
        ("balance --hero jaina --players 2,3", "within one player count"),
        ("balance --game tricks", "no heroes or cards that balance could judge"),
        ("balance --hero jaina --plot x.jpg", "cannot write 'x.jpg'"),
        ("sensitivity --knobs numbers.actoins", "Did you mean 'actions'"),
        ("sensitivity --knobs actoins", "unknown knob 'actoins'"),
        ("sensitivity --knobs heroes.jaina.name", "holds no number"),
        ("sensitivity --knobs heroes.varian.health --heroes jaina,thrall", "that these games play with"),
        ("sensitivity --knobs actions=3..5", "takes no range"),
        ("sensitivity --knobs actions --assumptions", "two studies"),
        ("sensitivity --game tricks --assumptions", "no value that has another reading"),
        ("sensitivity --knobs difficulties.beginner.piles --policy heuristic --games 3", "Name it with --difficulty"),
        ("tune --target 0.6 --knobs ghouls=1..999", "Narrow its range"),
        ("tune --target 60", "target: '60' is too large"),
        ("tune --target 0.6 --knobs actions=5..7", "numbers.actions is 4 now"),
        ("tune --target 0.6 --knobs scourge_rates,numbers.scourge_rates.0", "is a part of"),
        ("tune --target 0.6 --out mine.toml", "mine.toml exists already"),
        ("tune --target 0.6 --out tuned.txt", "go in a .toml file"),
    ],
)
def test_bad_input_exits_2_with_one_message_and_no_work(cli, tmp_path, command, message):
    (tmp_path / "mine.toml").touch()
    code, out, err = cli(*shlex.split(command))
    assert (code, out, len(err.splitlines())) == (2, "", 1)
    assert message in err
    assert [path.name for path in tmp_path.iterdir()] == ["mine.toml"]
