"""Advice on a position, the review of a game, and the statistics behind both."""

import io
import json
from pathlib import Path

import numpy as np
import pytest

import lichsim
from lichsim.api.policies import find_policy
from lichsim.api.registry import find_game
from lichsim.content.writing import toml_line
from lichsim.play.live_game import LiveGame
from lichsim.play.rollouts import Request, Rollouts
from lichsim.play.stepper import Stepper
from lichsim.workflows.advice import estimates, ranking, review
from lichsim.workflows.play import sit_down
from tests.support import ROOT, first_scenario
from tests.workflows.test_positions import LICH_KING, PANDEMIC, changed, read

EXAMPLE = ROOT / "experiments/positions/lich-king.toml"
LAST_ICON = {
    "despair": 6,
    "actions_left": 1,
    "quests": {"icecrown": 21},
    "heroes": [{"name": "thrall", "space": "icecrown", "hand": ["Fight 1"]}, {"name": "jaina"}],
    "ghouls": {"ulduar": 3, "dalaran": 3},
    "scourge_rises": 1,
    "scourge_on_top": ["ulduar", "dalaran"],
}
"""A quest action wins at once, since Thrall holds the last icon. The next Scourge cards lose the game."""


@pytest.fixture(autouse=True)
def less_work(monkeypatch):
    monkeypatch.setattr(ranking, "WORK", 200_000)
    for name in ("_CURVE_WORK", "_EFFECT_WORK", "_COST_WORK"):
        monkeypatch.setattr(review, name, 300_000)


def written(table):
    Path("mine.toml").write_text("\n".join(toml_line(*pair) for pair in table.items()))
    return "mine.toml"


def rows_of(cli, *arguments):
    status, out, error = cli("advise", *arguments, "--format", "json")
    assert status == 0, error
    return json.loads(out)


def rollouts_for(position, policy, jobs=1):
    return Rollouts(
        position.game, position.content, position.scenario, find_policy(policy, position.game), seed=0, jobs=jobs
    )


def test_a_move_that_wins_at_once_comes_first_and_the_threat_is_said(cli):
    rows = {row["action"]: row for row in rows_of(cli, written(LAST_ICON))}
    best, idle = next(iter(rows.values())), rows["end the action step"]
    assert (best["action"], best["win_rate"], best["risk_of_loss"]) == ("quest on Icecrown Citadel", 1, 0)
    assert idle["risk_of_overrun"] > 0.7 < idle["risk_of_loss"]
    assert (idle["ci_high"] < 0.3, idle["as_good_as_best"]) == (True, False)
    out = cli("advise", "mine.toml")[1]
    assert "The best plan for this turn:\n  1. quest on Icecrown Citadel\nIf you" in out
    assert "Before the next turn, the chances are: an overrun 0%, a hero's defeat 0% and losing 0%." in out


def test_every_legal_move_has_a_row_and_the_best_comes_first(cli):
    rows = rows_of(cli, EXAMPLE)
    assert list(rows[0])[:4] == ["action", "win_rate", "ci_low", "ci_high"]
    assert len({row["action"] for row in rows}) == len(rows) == 10
    assert [row["win_rate"] for row in rows] == sorted((row["win_rate"] for row in rows), reverse=True)
    assert all(0 <= row["ci_low"] <= row["win_rate"] <= row["ci_high"] <= 1 for row in rows)
    assert rows[0]["as_good_as_best"]
    assert rows[0]["then"]


def test_the_seed_decides_the_answer_and_the_cores_do_not(cli):
    assert (
        rows_of(cli, EXAMPLE, "--jobs", 1) == rows_of(cli, EXAMPLE, "--jobs", 2) != rows_of(cli, EXAMPLE, "--seed", 1)
    )


def test_the_chances_are_for_the_groups_skill(cli):
    rates = [rows_of(cli, EXAMPLE, "--policy", name, "--games", 150)[0] for name in ("random", "novice", "expert")]
    assert {row["games"] for row in rates} == {150}
    assert rates[0]["ci_high"] < rates[1]["ci_low"] < rates[1]["ci_high"] < rates[2]["ci_low"]


def test_a_plain_policy_can_stand_for_the_group(cli):
    Path("lazy.py").write_text("import lichsim\n@lichsim.policy\ndef lazy(view, actions):\n    return 0\n")
    assert {row["win_rate"] for row in rows_of(cli, EXAMPLE, "--policy", "lazy.py", "--games", 2)} < {
        0,
        *np.arange(200) / 1e5,
    }
    Path("bad.py").write_text("import lichsim\n@lichsim.policy\ndef bad(view, actions):\n    return 1 / 0\n")
    status, _, error = cli("advise", EXAMPLE, "--policy", "bad.py")
    assert (status, "bad.py, line 4" in error) == (1, True)


@pytest.mark.parametrize("name", ["lich-king", "tricks"])
def test_rollouts_from_the_deal_win_as_often_as_a_run_does(name):
    game = find_game(name)
    options = {"heroes": ["thrall", "jaina"], "difficulty": "heroic"} if name == "lich-king" else {"seating": "fixed"}
    scenario = first_scenario(game, **options)
    live, requests = LiveGame(Stepper(game, game.boxed_content, scenario)), []
    for seed in range(1000):
        live.start(seed)
        requests.append(Request(live.decision().state, 2 * seed, 2))
    rollouts = Rollouts(game, game.boxed_content, scenario, find_policy("heuristic", game), seed=0)
    outcomes = lichsim.run(game=name, policy="heuristic", games=4000, **options).games["outcome"]
    expected = (outcomes == "win").mean() + (outcomes == "draw").mean() / 2
    assert np.mean([own.won for own in rollouts.play(requests)]) == pytest.approx(expected, abs=0.045)


def test_rollouts_owe_nothing_to_the_cards_that_the_mover_has_not_seen():
    game = find_game("tricks")
    scenario = first_scenario(game, players=3)
    live = LiveGame(Stepper(game, game.boxed_content, scenario))
    live.start(1)
    real = live.decision()
    live.imagine(real.state, real.legal, 5)
    rollouts = Rollouts(game, game.boxed_content, scenario, find_policy("heuristic", game), seed=0)
    assert real.state.raw != live.state.raw
    one, other = rollouts.play([Request(state, 0, 200) for state in (real.state, live.state)])
    assert one.won.tolist() == other.won.tolist()
    assert 0 < one.won.mean() < 1


@pytest.mark.parametrize(
    "table", [LICH_KING, pytest.param(PANDEMIC, marks=pytest.mark.slow)], ids=["lich-king", "pandemic"]
)
def test_measured_luck_averages_nothing_changes_no_game_and_explains_the_results(table):
    position = read(changed(table, **({"despair": 6} if "despair" in table else {"outbreaks": 6})))
    plain, measured = rollouts_for(position, "expert", 2).play(
        [Request(position.state, 0, 300, measures_luck=measures) for measures in (False, True)]
    )
    assert plain.won.tolist() == measured.won.tolist()
    assert abs(measured.luck.mean()) < 3 * measured.luck.std() / 300**0.5
    assert estimates.without_luck([measured])[0].var() < 0.7 * plain.won.var()


def test_moves_meet_the_same_luck():
    position = read(LICH_KING)
    one, other = rollouts_for(position, "regular").play([Request(position.state, 0, 400, place) for place in (1, 2)])
    assert np.corrcoef(one.won, other.won)[0, 1] > 0.25


def test_intervals_hold_the_true_chances_although_the_moves_have_unequal_rollouts():
    rng, rates, held = np.random.default_rng(0), np.linspace(0.4, 0.6, 8), []
    for _ in range(200):
        luck = np.where(rng.random((8, 600)) < 0.7, rng.random(600), rng.random((8, 600)))
        values = [(own < rate)[: 600 if rate > 0.53 else 100] * 1.0 for own, rate in zip(luck, rates, strict=True)]
        found = estimates.estimates_from(values)
        chances = [estimates.chance_from(rate, variance, 100) for rate, variance, _ in zip(*found, strict=True)]
        held += [own.ci_low <= rate <= own.ci_high for own, rate in zip(chances, rates, strict=True)]
    assert 0.92 < np.mean(held) < 0.985


def test_the_network_orders_moves_that_noise_would_and_yields_to_a_clear_result():
    scores, noise = np.array([0.90, 0.91, 0.92, 0.93, 0.94, 0.95]), np.full(6, 0.002**2)
    nearly_won = np.array([0.996, 0.995, 0.994, 0.997, 0.993, 0.995])
    assert estimates.drawn_to_scores(estimates.Estimates(nearly_won, noise, noise), scores).argmax() == 5
    one_fails = nearly_won - np.eye(6)[5] * 0.05
    assert estimates.drawn_to_scores(estimates.Estimates(one_fails, noise, noise), scores)[5] < 0.95


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--policy", "novice,expert"], "advice is for one group"),
        (["--games", "1e9"], "too large"),
        (["--game", "pandemic"], "it is a position of lich-king"),
        (["--review"], "is not a saved game"),
        ([EXAMPLE], "advice is for one position"),
    ],
)
def test_a_wrong_request_is_refused(cli, arguments, cause):
    status, out, error = cli("advise", EXAMPLE, *arguments)
    assert (status, out, cause in error) == (2, "", True), error


def saved_game(file, policy, seed, passes_in=None, **flags):
    """Let a bot play a game, and save it as if people had. They end the turn `passes_in` with no action."""
    flags = {"heroes": "thrall,jaina,muradin", "difficulty": "heroic"} | flags
    sitting, kept, _ = sit_down(None, flags | {"policy": policy, "people": "none", "seed": seed, "save": file})
    while sitting.seat is not None:
        is_idle = sitting.live.state.turn == passes_in and sitting.live.decision().moves[0] == "end the action step"
        sitting.move(0 if is_idle else None)
    sitting.saved.moves = [move._replace(by_person=True) for move in sitting.saved.moves]
    sitting.saved.policies = ["regular"]
    kept.write(sitting.saved)
    return sitting


def test_a_review_finds_a_wasted_turn_and_its_sums_add_up(cli):
    sitting = saved_game("game.toml", "expert", 3, passes_in=3)
    (game,) = rows_of(cli, "game.toml", "--review")["games"]
    assert [row["turn"] for row in game["turns"]] == list(range(1, sitting.live.state.turn + 1))
    worst = game["costliest"][0]
    assert (worst["turn"], worst["action"], worst["ci_low"] > 0) == (3, "end the action step", True)
    explained = game["turns"][0]["win_rate"] + game["luck"]["effect"] + game["moves"]["effect"]
    assert explained == pytest.approx(float(sitting.outcome() == "win"), abs=1e-3)


@pytest.mark.slow
def test_a_review_tells_weak_moves_from_strong_ones(cli):
    saved_game("novice.toml", "novice", 1)
    saved_game("expert.toml", "expert", 1)
    novice, expert = (rows_of(cli, f"{name}.toml", "--review") for name in ("novice", "expert"))
    assert (novice["skill"]["skill"] < 30, expert["skill"]["level"]) == (True, "expert")
    assert novice["games"][0]["moves"]["effect"] < 0 < expert["games"][0]["moves"]["effect"]
    out = cli("advise", "novice.toml", "expert.toml", "--review")[1]
    assert all(
        words in out for words in ("novice.toml: lost in turn", "The costliest moves:", "Luck with", "most like")
    )
    assert "so no move is left" in cli("advise", "novice.toml")[2]


def test_a_game_with_no_network_is_advised_and_reviewed_for_its_seat(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("1\n1\n"))
    cli("play", "--game", "tricks", "--seed", 3, "--save", "game.toml")
    assert rows_of(cli, "game.toml")[0]["action"].startswith("play ")
    found = rows_of(cli, "game.toml", "--review")
    assert (found["skill"], found["games"][0]["seat"], len(found["games"][0]["turns"])) == (None, "a", 2)


@pytest.mark.slow
def test_pandemic_is_advised_to_cure_when_that_wins(cli):
    hand = ["Paris", "Milan", "London", "Madrid"]
    table = {"cured": "red, yellow, black", "actions_left": 1, "outbreaks": 7, "cubes": {"essen": 3, "montreal": 3}}
    table |= {"epidemics": 1, "players": [{"role": "scientist", "hand": hand}, {"role": "medic"}]}
    rows = rows_of(cli, written(table))
    assert (rows[0]["action"], rows[0]["win_rate"], rows[1]["as_good_as_best"]) == ("Scientist cures blue", 1, False)
    assert rows[-1]["risk_of_outbreak"] > 0.5
