"""Tests the search against made-up games whose true win rates are known."""

import itertools

import numpy as np
import pytest
from scipy.special import expit, logit

from lichsim.analysis.precision import games_needed
from lichsim.analysis.statistics.estimates import Rate
from lichsim.workflows.studies.tuning_search import Search, size_of

SLOPES = np.array([1.3, 0.45, -0.8, 0.2, 0.08, -0.05, 0, 0, 0.02, -0.3])


def true_rate(edit, base=0.75):
    """Return an edit's win rate. Steps pay less and less, and knobs interact a little."""
    gains = SLOPES * np.sign(edit) * np.abs(edit) ** 0.85
    return expit(logit(base) + gains.sum() + 0.1 * gains[0] * gains[2])


def searched(target, seed, budget=120_000, steps=3, is_playable=lambda edit: True):
    rng = np.random.default_rng(seed)

    def play(batches):
        assert all(is_playable(edit) for edit, _ in batches)
        return [Rate.of(rng.binomial(games, true_rate(edit)), games) for edit, games in batches]

    search = Search([range(-steps, steps + 1)] * len(SLOPES), is_playable, play, target, 0.02, 400)
    return search, search.run(budget, min(games_needed(target, 0.01), budget // 6), play)


def fewest_steps(target, tolerance):
    for steps in itertools.count():
        for moves in itertools.combinations_with_replacement(itertools.product(range(len(SLOPES)), (-1, 1)), steps):
            edit = np.bincount([knob for knob, _ in moves], [way for _, way in moves], len(SLOPES)) if moves else 0
            if abs(true_rate(edit) - target) <= tolerance:
                return steps


@pytest.mark.parametrize("target", [0.75, 0.657, 0.6, 0.45, 0.37, 0.25, 0.95])
@pytest.mark.parametrize(("seeds", "least"), [(2, 1), pytest.param(8, 6, marks=pytest.mark.slow)])
def test_the_winner_is_on_target_with_the_fewest_steps(target, seeds, least):
    smallest = 0
    for seed in range(seeds):
        search, _ = searched(target, seed)
        winner = search.hits()[0]
        # Confirming pins a rate down to within half the tolerance.
        assert (abs(true_rate(winner) - target) <= 0.03, search.games <= 120_000) == (True, True)
        smallest += size_of(winner)[0] <= fewest_steps(target, 0.01)
    assert smallest >= least


def test_games_go_to_the_edits_near_the_target():
    search, _ = searched(0.657, 0)
    looks = {
        edit: games - search.confirmed.get(edit, Rate.of(0, 0)).games for edit, (_, games) in search.counts.items()
    }
    near = [games for edit, games in looks.items() if abs(true_rate(edit) - 0.657) < 0.03]
    far = [games for edit, games in looks.items() if abs(true_rate(edit) - 0.657) > 0.15]
    assert max(near) > 3 * max(far)


def test_a_target_out_of_reach_is_given_up_early_with_the_nearest_edit():
    search, is_hopeful = searched(0.02, 0, steps=1)
    _, nearest = search.confirmed
    assert (is_hopeful, search.hits(), nearest[:3], search.games < 40_000) == (False, [], (-1, -1, 1), True)


@pytest.mark.parametrize("seed", range(4))
def test_a_knob_that_acts_only_far_from_its_value_is_found(seed):
    rng = np.random.default_rng(seed)

    def play(batches):
        return [Rate.of(rng.binomial(games, 0.66 * min(1, (100 + step) / 40)), games) for (step,), games in batches]

    search = Search([range(-99, 21)], lambda edit: True, play, 0.4, 0.06, 400)
    search.run(120_000, 1000, play)
    assert -81 <= search.hits()[0][0] <= -71


def test_too_few_games_are_not_taken_for_a_target_out_of_reach():
    search, is_hopeful = searched(0.37, 0, budget=500)
    assert (is_hopeful, search.games <= 500) == (True, True)


def test_unplayable_edits_are_neither_played_nor_offered():
    search, _ = searched(0.45, 0, is_playable=lambda edit: edit[0] == 0)
    assert abs(true_rate(search.hits()[0]) - 0.45) < 0.03
