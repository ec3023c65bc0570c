"""Rows depend on the seed and the game index, and on nothing else."""

from collections import Counter, defaultdict

import pandas as pd
from scipy.stats import chisquare

import lichsim
from lichsim.api.policies import Policy
from tests.contract import misbehaving
from tests.contract.profiles import affordable, every_game, every_policy, profile_of
from tests.support import Stepper, first_scenario, play, simulator_for


@every_policy
def test_rows_do_not_depend_on_workers_or_chunks(game, policy, monkeypatch):
    games = affordable(game, policy, 90)
    request = {"game": game.info.name, "policy": policy.name, "games": games, **profile_of(game).TABLES[0]}
    whole = lichsim.run(**request, jobs=1).games
    monkeypatch.setattr("lichsim.execution.dispatch.MOST_GAMES_A_CHUNK", 4)
    pd.testing.assert_frame_equal(lichsim.run(**request, jobs=2).games, whole)
    assert list(whole["game_index"]) == list(range(games))


@every_policy
def test_a_game_played_alone_equals_its_row(game, policy):
    for options in profile_of(game).TABLES:
        rows = simulator_for(game, policy, **options).play(5, 0, affordable(game, policy, 30))
        for index in {len(rows) - 1, len(rows) // 2}:
            assert simulator_for(game, policy, **options).play(5, index, 1)[0] == rows[index]


@every_game
def test_neighbouring_seeds_share_no_games(game):
    simulator = simulator_for(game, "random", **profile_of(game).TABLES[0])

    def games_of(seed):
        return {b"".join(entry.raw.tobytes() for entry in simulator.record(seed, index)[1]) for index in range(150)}

    first, second = games_of(41), games_of(42)
    assert len(first) == len(second) == 150
    assert not first & second


@every_game
def test_first_draws_and_dice_are_fair(game):
    profile = profile_of(game)
    stepper = Stepper(game, first_scenario(game, **profile.TABLES[0]))
    seen, chances = defaultdict(Counter), {}
    for index in range(900):
        stepper.restart(seed=0, index=index)
        for name, (value, chances[name]) in profile.first_luck(stepper).items():
            seen[name][value] += 1
    assert seen
    for name, counts in seen.items():
        assert counts.keys() <= chances[name].keys()
        expected = [900 * chance for chance in chances[name].values()]
        assert chisquare([counts[value] for value in chances[name]], expected).pvalue > 0.001, name


@every_game
def test_a_policy_that_burns_random_numbers_meets_the_same_luck(game):
    options = profile_of(game).TABLES[0]
    plain = play(game, Policy("last", misbehaving.last), 100, **options)
    burning = play(game, Policy("last", misbehaving.last_after_burning_luck), 100, **options)
    pd.testing.assert_frame_equal(burning, plain)
