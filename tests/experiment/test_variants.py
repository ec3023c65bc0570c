"""Named variants and sweeps: their cells, their rows, and the answers about them."""

import html
import json
import re
import shlex
from pathlib import Path

import pandas as pd
import pytest

import lichsim
from lichsim.errors import InputError
from lichsim.experiment.experiment import read_experiment

DUO = {"heroes": "thrall,jaina", "difficulty": "heroic", "policy": "heuristic", "games": 200}
EXPERIMENT = """
heroes = "thrall,jaina"
difficulty = "heroic"
policy = "heuristic"
mistakes = [0, 0.1]
games = 200

[variants."Sharp Jaina"]
content = "sharp.toml"
heroes.jaina.health = 8

[sweep]
numbers.despair_limit = [4, 7, 10]
"""
SHARP = "heroes.jaina.abilities.edge = {when = 'always', during = 'quest', effects = [{do = 'add_successes'}]}"


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("variants")
    (folder / "study.toml").write_text(EXPERIMENT)
    (folder / "sharp.toml").write_text(SHARP)
    return lichsim.load(lichsim.run(folder / "study.toml", out=folder / "run").folder)


def names(**flags):
    return [variant.name for variant in read_experiment(None, DUO | flags).variants]


def test_a_sweep_is_a_grid_in_which_the_base_stands_for_its_own_point():
    assert names(sweep=["Numbers.Actions=3..4", "heroes.jai.health=6,7,7"]) == [
        "base",
        "numbers.actions=3+heroes.jaina.health=6",
        "numbers.actions=3+heroes.jaina.health=7",
        "numbers.actions=4+heroes.jaina.health=7",
    ]
    assert names(sweep={"numbers.scourge_rates": [[1, 2], [3]]})[1:] == [
        "numbers.scourge_rates=[1 2]",
        "numbers.scourge_rates=[3]",
    ]


def test_a_variants_rows_are_those_of_its_content_played_alone(results):
    own = results.where(variant="numbers.despair_limit=4+sharp jaina", mistakes=0).games
    values = ["heroes.jaina.health=8", "numbers.despair_limit=4"]
    alone = lichsim.run(**DUO, content=results.folder.with_name("sharp.toml"), set=values).games
    same = [name for name in alone if name not in ("cell", "variant")]
    pd.testing.assert_frame_equal(own[same], alone[same])


def test_a_column_that_only_one_variant_has_is_null_in_the_others(results):
    games = pd.read_parquet(results.folder / "games")
    assert (games["uses_jaina_edge"].notna() == games["variant"].str.startswith("sharp")).all()


def test_compare_pairs_each_variant_with_the_base(results, caplog):
    table = results.where(mistakes=0).compare("variant").set_index("variant")
    assert (set(table["baseline"]), len(table), table["flipped_to_win"].notna().all()) == ({"base"}, 5, True)
    assert list(table.loc[["numbers.despair_limit=4", "sharp jaina"], "verdict"]) == ["harder", "easier"]
    assert "heuristic bot was trained on the boxed game" in caplog.text


def test_the_sweep_table_runs_along_the_swept_value(results):
    table = results.where(mistakes=0).table("sweep")
    assert list(table["numbers.despair_limit"]) == [4, 7, 10] * 2
    assert table["win_rate"][:3].is_monotonic_increasing
    assert set(results.where(variant="numbers.despair_limit=7").summary()["variant"]) == {"base"}


@pytest.mark.parametrize(("kind", "by"), [("sweep", None), ("compare", "variant")])
def test_a_response_curve_has_a_line_for_each_skill_and_named_variant(results, kind, by):
    (axes,) = results.plot(kind, by=by).axes
    curves = [container.lines[0] for container in axes.containers]
    assert (axes.get_xlabel(), [list(curve.get_xdata()) for curve in curves]) == (
        "numbers.despair_limit",
        [[4, 7, 10]] * 4,
    )


def test_a_narrow_win_is_judged_by_its_own_variants_limit(results):
    finishes = results.where(mistakes=0).table("finishes").set_index(["variant", "finish"])["count"]
    for variant, limit in (("numbers.despair_limit=4", 4), ("base", 7), ("numbers.despair_limit=10", 10)):
        games = results.where(variant=variant, mistakes=0).games
        assert finishes[variant, "narrow"] == (games["won"] & (games["despair"] == limit - 1)).sum() > 0


def test_a_variants_game_replays(results):
    assert "This matches the stored row" in lichsim.replay(results, "sharp despair_limit=10 mistakes=0", 3)
    assert "heuristic, seed" in lichsim.replay(results, "base mistakes=0")


def test_the_report_answers_and_its_command_plays_the_same_games(results, cli, tmp_path):
    page = results.report().read_text(encoding="utf-8")
    assert all(
        text in page
        for text in ("Does the variant matter?", "How does the win rate respond?", "not get the most out of")
    )
    command, experiment = (
        html.unescape(re.search(f'<pre id="{name}">(.*?)</pre>', page, re.DOTALL)[1])
        for name in ("command", "experiment")
    )
    (tmp_path / "experiment.toml").write_text(experiment)
    (tmp_path / "sharp.toml").write_text(SHARP)
    assert cli(*shlex.split(command.splitlines()[0])[1:])[0] == 0
    pd.testing.assert_frame_equal(lichsim.load("results/again").games, results.games)


def test_a_changed_variant_never_mixes_into_a_folder(tmp_path):
    lichsim.run(game="tricks", games=5, variants={"big": {"hand": 7}}, out=tmp_path)
    with pytest.raises(InputError, match="another content for a variant"):
        lichsim.run(game="tricks", games=5, variants={"big": {"hand": 5}}, out=tmp_path)


def test_a_variant_can_bring_its_own_hero():
    hero = {"name": "New", "health": 7, "starts_at": "dalaran"}
    results = lichsim.run(players=2, policy="random", games=2, variants={"more": {"heroes": {"new": hero}}})
    assert results.heroes().groupby("variant").size().to_dict() == {"base": 7, "more": 8}


def test_a_variant_that_touches_nothing_at_the_table_is_called_so(caplog):
    lichsim.run(**DUO, sweep="heroes.varian.health=3").compare("variant")
    assert "No game's result changed with heroes.varian.health=3" in caplog.text


def test_flags_give_variants_and_sweeps(cli, tmp_path):
    (tmp_path / "House rule.toml").write_text("copies = 4")
    flags = ("--variant", "House rule.toml", "--variants", "b=House rule.toml", "--sweep", "hand=5..6")
    rows = json.loads(cli("run", "--game", "tricks", *flags, "--games", 3, "--format", "json")[1])
    assert [row["variant"] for row in rows] == ["base", "hand=5", "house rule", "house rule+hand=5", "b", "b+hand=5"]


def test_the_caution_about_training_is_only_for_trained_policies_on_changed_content(caplog):
    lichsim.run(**DUO | {"games": 1}, set="heroes.jaina.health=6")
    lichsim.run(**DUO | {"games": 1, "policy": "random"}, set="heroes.jaina.health=7")
    assert "not get the most out of" not in caplog.text
    lichsim.run(**DUO | {"games": 1}, set="heroes.jaina.health=7")
    assert "may not get the most out of changed content. Check it at a second skill level" in caplog.text


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"sweep": "numbers.actoins=3,4"}, "sweep: numbers: unknown key 'actoins'. Did you mean 'actions'"),
        ({"sweep": "numbers.actions=3,40"}, "sweep: numbers.actions: '40' .* nearest valid value is 12"),
        ({"sweep": {"numbers.actions": 3}}, "sweep: numbers.actions: give a list"),
        ({"sweep": "numbers.actions"}, "gives no value"),
        ({"sweep": "numbers.ghouls=1..999999999"}, "1 to 1,000 values"),
        ({"sweep": ["numbers.ghouls=1..100", "numbers.hand_limit=1..90"]}, "9,000 variants, and the most is 1,000"),
        (
            {"sweep": "numbers.ghouls=20..999", "heroes": None, "players": "3,4,5", "difficulty": "all"},
            "most is 100,000",
        ),
        ({"variants": {"Base": {}}}, "the name 'base' is taken"),
        ({"variants": {"a": {}, "A": {}}}, "the name 'a' is taken"),
        ({"variants": {"a/b": {}}}, "cannot be a name"),
        ({"variants": {"a": 3}}, "variants.a: 3 is not a path"),
        ({"variants": {"a": {"numbers": {"action": 3}}}}, "variants.a: numbers: unknown key 'action'"),
        ({"variants": {"a": {"remove": "heroes.jaina"}}}, "variants.a: unknown hero 'jaina'"),
        ({"set": "heroes.jaina.health=+1"}, "would not add"),
        ({"numbers": {"actions": 3}}, r"this is content. Put it under \[set.numbers\]"),
        ({"set": ["numbers.actions=3", "Numbers.Actions=4"]}, "is given twice"),
    ],
)
def test_bad_variants_are_refused(flags, message):
    with pytest.raises(InputError, match=message):
        read_experiment(None, DUO | flags)


def test_a_stored_folder_of_format_2_opens_whole():
    """Never regenerate this folder: it stands for those that users already have."""
    results = lichsim.load(Path(__file__).parents[1] / "store" / "format-2")
    assert (len(results.games), list(results.table("sweep")["hand"])) == (40, [5, 6, 5, 6])
    assert len(results.compare("variant")) == 3
