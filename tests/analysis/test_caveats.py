"""Figures and the report claim no more than the tables, and carry their warnings."""

import html
import re

import numpy as np
import pytest

import lichsim
from lichsim.analysis.findings import findings
from tests.analysis.planted import cell, games_sharing_luck, planted


def words_in(figure):
    texts = [text.get_text() for text in figure.texts] + [axes.get_title("left") for axes in figure.axes]
    return " ".join(" ".join(texts).split())


def sentence(results, kind):
    answer = results._questions.ask(kind)
    (finding,) = findings(answer, answer.table)
    return finding.sentence


def test_heroes_who_always_play_together_are_named_together_and_with_a_warning(tmp_path):
    results = lichsim.run(heroes=[["muradin", "thrall"], ["tirion", "sylvanas"]], policy="heuristic", games=300)
    page = html.unescape(results.report(tmp_path / "report.html").read_text(encoding="utf-8"))
    assert re.search(r"above the average: Muradin Bronzebeard † by (.*?\)) and Thrall † by \1", page)
    assert '<p class="caution">Heroes did not meet all partners equally often' in page
    assert "did not meet all partners" in words_in(results.plot("heroes"))


def test_a_figure_of_a_partial_run_says_so():
    assert "partial: it holds 12 of 18" in words_in(planted([cell([1] * 9), cell([0] * 3, "ac")]).plot("lineups"))


def test_a_figure_of_two_folders_speaks_of_the_cells_that_were_matched():
    wide = planted([cell([1, 0] * 9, difficulty=level) for level in ("easy", "hard")])
    words = words_in(wide.plot("compare", baseline=planted([cell([1] * 18, difficulty="hard")], content={"a": 1})))
    assert ("hard" in words, "no counterpart" in words, "pooled" in words) == (True, True, False)


def test_a_comparison_gives_each_policy_its_own_rows():
    rates = {("easy", "p"): 1, ("hard", "p"): 0, ("easy", "q"): 0, ("hard", "q"): 0}
    results = planted([cell([won] * 9, difficulty=level, policy=name) for (level, name), won in rates.items()])
    assert results.compare("difficulty")[["policy", "difference"]].to_numpy().tolist() == [["p", -1], ["q", 0]]
    assert list(results.compare(results)["policy"]) == ["p", "q"]


def test_sides_with_no_policy_in_common_get_a_row_for_each_pair_of_policies():
    easy = [cell([won] * 9, difficulty="easy", policy=name) for name, won in (("p", 1), ("q", 0))]
    results = planted([*easy, *(cell([won] * 9, policy=name) for name, won in (("r", 1), ("s", 0)))])
    found = results.compare("difficulty")[["policy", "baseline", "difference"]].to_numpy().tolist()
    assert found == [["r", "easy, p", 0], ["r", "easy, q", 1], ["s", "easy, p", -1], ["s", "easy, q", 0]]
    assert "normal against easy, q" in [
        tick.get_text() for tick in results.plot("compare", by="difficulty").axes[0].get_yticklabels()
    ]


def test_policies_stay_apart_even_if_a_third_side_lacks_one():
    levels = {"easy": "pq", "normal": "pq", "hard": "p"}
    cells = [
        cell([name == "p" or level == "easy"] * 9, "ab", level, name) for level in levels for name in levels[level]
    ]
    found = planted(cells).compare("difficulty")[["policy", "difficulty", "difference"]].to_numpy().tolist()
    assert found == [["p", "normal", 0], ["p", "hard", 0], ["q", "normal", -1]]


def test_the_report_uses_the_pairing_to_tell_player_counts_apart():
    luck = np.arange(100)
    results = planted([cell(luck < 50, "ab"), cell(luck < 40, "abc")])
    row = results.compare("players", 3).iloc[0]
    assert sentence(results, "players").endswith(f" 10.0 points ({100 * row.ci_low:.1f} to {100 * row.ci_high:.1f}).")
    two, three = games_sharing_luck(np.random.default_rng(1), [0.5, 0.5], 100)
    assert "No two player counts clearly differ" in sentence(planted([cell(two, "ab"), cell(three, "abc")]), "players")


def test_no_lineup_is_named_as_the_winner_of_a_tie():
    assert "a+" not in sentence(planted([cell([0] * 90, "ab"), cell([0] * 90, "ac")]), "lineups")


def test_a_report_of_some_cells_reproduces_that_choice(awkward_run, tmp_path):
    report = awkward_run.where(mistakes="10%", lineup="Jaina Proudmoore,thrall").report(tmp_path / "some.html")
    assert "results/again --where mistakes=0.1 --where lineup=jaina+thrall</pre>" in report.read_text(encoding="utf-8")


@pytest.mark.parametrize("choice", [("--cell", "jaina thrall mistakes=0"), ("--where", "mistakes=0")])
def test_a_replay_can_be_held_to_flawless_play(awkward_run, cli, choice):
    code, out, _ = cli("replay", awkward_run.folder, "--pick", "fastest-loss", *choice)
    assert (code, "mistakes" in out.splitlines()[0]) == (0, False)


def test_a_difficulty_is_chosen_by_any_of_its_names():
    results = lichsim.run(heroes="thrall,jaina", difficulty="all", policy="idle", games=2)
    assert results.where(difficulty="introductory").summary()["difficulty"].item() == "beginner"


def test_two_players_of_tricks_have_narrow_wins():
    finishes = lichsim.run(game="tricks", players=2, games=200).table("finishes")
    assert finishes.set_index("finish").loc["narrow", "count"] > 0
