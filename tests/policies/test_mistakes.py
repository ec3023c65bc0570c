"""Mistakes replace a policy's choice by a worse one, as often as asked."""

import pandas as pd
import pytest

import lichsim
from lichsim.api.policies import Policy
from lichsim.games.lich_king.game import GAME
from lichsim.games.tricks.game import GAME as TRICKS
from lichsim.games.tricks.game import Event
from lichsim.testing import misbehaving
from tests.support import assert_same_rows, play, simulator_for


def prefers_high_cards(state, rules, legal, count, context):
    for index in range(count):
        context.scores[index] = legal[index].card
    context.has_scores = True
    return count - 1


def second_highest(state, rules, legal, count, context):
    return count - 2


def test_a_mistake_is_the_next_best_score():
    always_wrong = play(TRICKS, Policy("mine", prefers_high_cards), 200, mistakes=1)
    pd.testing.assert_frame_equal(always_wrong, play(TRICKS, Policy("mine", second_highest), 200))


@pytest.mark.parametrize(("games", "tolerance"), [(120, 0.11), pytest.param(1000, 0.04, marks=pytest.mark.slow)])
@pytest.mark.parametrize("chance", [0.1, 0.5, 1])
def test_without_scores_a_mistake_is_any_other_move_and_comes_as_often_as_asked(chance, games, tolerance):
    simulator = simulator_for(TRICKS, "idle")
    simulator.job.mistake_chance = round(chance * 2**30)
    places = []
    for index in range(games):
        log = [(entry.event, entry.first, entry.second) for entry in simulator.record(0, index)[1]]
        _, leader, card = next(entry for entry in log if entry[0] == Event.PLAY)
        places.append(sorted({held for event, seat, held in log if (event, seat) == (Event.DEAL, leader)}).index(card))
    assert sum(place > 0 for place in places) / games == pytest.approx(chance, abs=tolerance)
    assert set(places) >= ({1, 2, 3, 4} if chance * games > 50 else {1, 2})


def test_mistakes_do_not_depend_on_how_many_random_numbers_the_policy_draws():
    plain, burning = (Policy("last", choose) for choose in (misbehaving.last, misbehaving.last_after_burning_luck))
    pd.testing.assert_frame_equal(play(TRICKS, plain, 100, mistakes=0.3), play(TRICKS, burning, 100, mistakes=0.3))


@pytest.mark.parametrize("policy", ["heuristic", pytest.param("expert", marks=pytest.mark.slow)])
def test_a_sweep_is_a_column_and_weakens_the_team_by_degrees(policy):
    results = lichsim.run(
        heroes="thrall,jaina,tirion", difficulty="heroic", policy=policy, mistakes="0.3,0,0.1", games=400
    )
    summary = results.summary()
    assert list(summary["mistakes"]) == list(results.summary("mistakes")["mistakes"]) == [0, 0.1, 0.3]
    assert [key.partition(policy)[2] for key in summary["cell"]] == ["", "/mistakes=0.1", "/mistakes=0.3"]
    assert summary["wins"][0] > summary["wins"][1] > summary["wins"][2]
    assert summary["wins"][1] > summary["wins"][0] / 4
    assert "mistakes=0.1," in lichsim.replay(results, "0.1")
    unswept = play(GAME, policy, 400, heroes="thrall,jaina,tirion", difficulty="heroic")
    assert_same_rows(results.games[:400], unswept)
