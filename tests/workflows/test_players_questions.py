"""Who should join us, which house rule matches a difficulty, and how a run and a report lead with the answer."""

import json
import re

import pytest

import lichsim
from lichsim.analysis.report.command import reproduction
from lichsim.api.registry import find_game
from lichsim.experiment.experiment import read_experiment
from lichsim.workflows.studies.edits import Edits
from lichsim.workflows.studies.tuning_search import one_step_on

LICH_KING = find_game("lich-king")


def lineups(**options):
    scenarios = LICH_KING.scenarios(LICH_KING.boxed_content, LICH_KING.options_model(**options))
    return [(own.players, own.lineup) for own in scenarios]


@pytest.mark.parametrize(
    ("heroes", "players", "count"),
    [("thrall,jaina", 3, 5), ("thrall", 3, 15), ("thrall,jaina", "2,3", 6), ("thrall,jaina", 1, 5), ("thrall", 2, 6)],
)
def test_open_seats_are_filled_in_every_way(heroes, players, count):
    found = lineups(heroes=heroes, players=players)
    assert len(set(found)) == count
    assert all({*heroes.split(",")} <= {*lineup} for _, lineup in found)


def test_lineups_that_fit_their_numbers_of_players_are_not_filled():
    found = lineups(heroes=[["thrall", "jaina"], ["tirion", "varian", "jaina"]], players="2,3")
    assert found == [(2, ("jaina", "thrall")), (3, ("jaina", "tirion", "varian"))]


def test_with_fixed_seats_the_named_heroes_go_first():
    assert {lineup[:2] for _, lineup in lineups(heroes="thrall,jaina", players=3, seating="fixed")} == {
        ("thrall", "jaina")
    }


def test_a_game_to_step_through_needs_a_whole_lineup():
    with pytest.raises(lichsim.InputError, match="asks for several scenarios"):
        lichsim.make("lich-king", heroes="thrall,jaina", players=3)


def test_a_run_ranks_the_third_hero_and_marks_ties(cli):
    command = ("run", "--heroes", "thrall,jaina", "--players", 3, "--set", "heroes.tirion.health=2", "--games", 400)
    code, out, _ = cli(*command)
    rows = json.loads(cli(*command, "--format", "json")[1])
    assert code == 0
    assert re.match(
        r"For a regular team \(bots at skill \d+ of 100\) on normal, .* tied as the best to join Jaina", out
    )
    assert re.search(r"^Tirion Fordring .* 5 +no", out, re.MULTILINE)
    assert [row["win_rate"] for row in rows] == sorted((row["win_rate"] for row in rows), reverse=True)
    assert (rows[-1]["lineup"], rows[-1]["rank"]) == ("jaina+thrall+tirion", 5)
    assert 1 < sum(row["tied_with_best"] for row in rows) == out.count(" yes") < 5


@pytest.fixture(scope="module")
def trios(tmp_path_factory):
    return lichsim.run(difficulty="all", games=60, out=tmp_path_factory.mktemp("trios"))


def test_a_run_ends_with_sentences_one_small_table_and_the_command_for_the_report(cli, trios):
    command = ("run", "--difficulty", "all", "--games", 60, "--out", trios.folder)
    lines = cli(*command)[1].splitlines()
    assert re.fullmatch(r"Over 35 lineups, a regular team \(.*\) wins [\d.]+% on beginner, .* on mythic\.", lines[0])
    assert len(lines) < 15
    assert sum(line.startswith("regular ") for line in lines) == 4
    assert lines[-1] == f"For the full report: lichsim report {trios.folder}"
    code, out, err = cli(*command, "--format", "csv")
    assert (code, len(out.splitlines())) == (0, 1 + 140)
    assert "Played by a regular team" in err


def test_the_report_opens_with_a_few_things_to_know_and_a_simple_despair_figure(trios):
    page = trios.report().read_text("utf-8")
    lead = re.search(r'<h2>What to know</h2>\s*<ol id="lead">(.*?)</ol>', page, re.DOTALL)[1]
    assert page.index("<h2>") == page.index("<h2>What to know")
    assert (lead.count("<li>"), "a regular team" in lead, "How do we lose?" in lead) == (4, True, True)
    assert re.search(r'<img alt="([^"]*[Dd]espair[^"]*)"', page)[1] == "Average despair, turn by turn."
    assert "log-odds" not in re.sub(r'<section id="methods">.*?</section>', "", page, flags=re.DOTALL)


def test_the_simple_despair_figure_has_one_panel_and_one_line_a_difficulty(trios):
    from lichsim.analysis.figures import opening_drawing_of
    from lichsim.analysis.figures.panels import chart_of

    answer = trios._questions.ask("despair")
    (axes,) = chart_of(answer, opening_drawing_of(answer), answer.table).axes
    ends = [line.get_ydata()[-1] for line in axes.lines if line.get_linestyle() == "-"]
    assert (len(ends), ends) == (4, sorted(ends))
    assert [text.get_text().partition(":")[0] for text in axes.texts[:4]] == ["beginner", "normal", "heroic", "mythic"]


def test_the_report_draws_no_single_dot(tmp_path):
    page = lichsim.run(heroes="jaina,thrall", mistakes=[0], games=200).report(tmp_path / "r.html").read_text("utf-8")
    titles = re.findall(r'<img alt="([^.]*)', page)
    assert "Despair by turn" in titles
    assert not {"Win rate by difficulty", "Narrow wins and comebacks"} & {*titles}
    assert re.search(r'class="words"[^>]*><p>The bot wins', page)


def test_tune_matches_the_boxed_difficulty_and_reads_out_the_rule(tmp_path):
    table = {"heroes": "jaina,thrall,varian", "policy": "regular,novice"}
    study = lichsim.tune(match="Heroic", knobs="despair_limit,ghouls", tolerance=0.05, out=tmp_path / "t.toml", **table)
    assert re.search(r'of the box\'s heroic is: "You lose when despair has risen \d steps, instead of 7\.', str(study))
    assert re.search(r"a novice team goes from .* On the box's heroic it wins", str(study))
    assert re.search("The match (holds|depends)", str(study))
    tuned, heroic = (
        lichsim.run(**table | {"policy": "regular"}, **setting, games=3000, seed=9).summary()["win_rate"].item()
        for setting in ({"content": tmp_path / "t.toml"}, {"difficulty": "heroic"})
    )
    assert tuned == pytest.approx(heroic, abs=0.08)
    assert study.table["target"].iloc[0] == pytest.approx(heroic, abs=0.04)


def test_the_match_is_with_the_box_and_not_with_the_tables_own_content():
    guest = {"heroes.guest": {"name": "Guest", "health": 7, "starts_at": "dalaran"}, "numbers.despair_limit": 4}
    study = lichsim.tune(
        match="normal",
        heroes="guest,jaina,thrall",
        set=guest,
        policy="regular",
        knobs="despair_limit",
        steps=6,
        tolerance=0.06,
    )
    assert study.table["target"].iloc[0] == pytest.approx(0.7, abs=0.06)
    assert "despair_limit 4 to" in study.table["edits"].iloc[1]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({}, "needs one aim"),
        ({"target": 0.5, "match": "heroic"}, "needs one aim"),
        ({"match": "legendary"}, "match: unknown difficulty"),
        ({"match": "heroic", "game": "pandemic-legacy"}, "Choose from: standard. Or give a win rate"),
        ({"match": "heroic", "game": "tricks"}, "has no difficulties"),
    ],
)
def test_tune_refuses_an_aim_that_it_cannot_have(settings, message):
    with pytest.raises(lichsim.InputError, match=message):
        lichsim.tune(**settings)


@pytest.mark.parametrize("name", ["lich-king", "pandemic", "pandemic-legacy"])
def test_every_knob_of_a_team_game_reads_as_a_rule(name):
    edits = Edits(read_experiment(None, {"game": name}), ["all"], 1)
    rules = [rule for edit in one_step_on((0,) * len(edits.knobs), edits.reach) for rule in edits.house_rules(edit)]
    assert len(rules) > len(edits.knobs)
    assert [rule for rule in rules if not re.fullmatch(r"(?!Set )[A-Z][^_{}\[\]]+\.", rule)] == []


def test_a_study_plays_weaker_and_stronger_too_and_says_whether_it_holds():
    study = lichsim.sensitivity(heroes="jaina,thrall", knobs="actions", difficulty="heroic", games=100)
    assert study.table["policy"].unique().tolist() == ["regular", "novice", "expert"]
    assert re.search("holds across skill levels|depends on who plays", str(study))
    assert re.search(r"Played by a regular team \(.*\), a novice team \(.*\) and the expert bot\.", str(study))


def test_a_folder_from_when_expert_was_the_default_is_reproduced_with_expert():
    results = lichsim.run(heroes="jaina,thrall", policy="expert", games=1)
    manifest = results._dataset.manifest
    del manifest.experiment["policy"]
    assert "--policy expert" in reproduction(manifest)[0]


def test_a_comparison_of_runs_says_when_their_players_differ(caplog):
    regular, novice = (lichsim.run(heroes="jaina,thrall", policy=name, games=40) for name in ("regular", "novice"))
    regular.compare(novice)
    assert "the difference is partly one of skill" in caplog.text
