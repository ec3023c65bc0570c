"""Policies see only what players see, and can change the game only by legal moves."""

import itertools
import random

import pandas as pd
import pytest

from lichsim.api.policies import Policy, find_policy
from lichsim.engine.records import dtype_of
from lichsim.engine.rng import Stream
from lichsim.errors import RunError
from tests.contract import misbehaving
from tests.contract.profiles import affordable, every_game, every_policy, profile_of
from tests.support import Stepper, first_scenario, play, simulator_for


def field_types(dtype):
    for name in dtype.base.names or ():
        yield dtype.base[name].base
        yield from field_types(dtype.base[name])


@every_game
def test_nothing_that_a_policy_gets_holds_the_games_luck(game):
    for record in (game.engine.state, game.engine.rules, game.engine.action):
        assert dtype_of(Stream) not in list(field_types(dtype_of(record)))


@every_policy
def test_the_move_does_not_depend_on_what_is_hidden(game, policy):
    profile, rng, decisions = profile_of(game), random.Random(1), 0
    for index, options in enumerate(profile.TABLES[:2]):
        stepper = Stepper(game, first_scenario(game, **options), index=index)
        for is_decision in itertools.islice(stepper.steps(find_policy("random", game)), 150):
            if is_decision:
                other = type(stepper.state)(stepper.state.raw.copy())
                profile.hide_otherwise(other, stepper.rules, rng)
                before = stepper.state.raw.copy()
                move = stepper.ask(policy, stepper.context_for(policy))
                assert stepper.ask(policy, stepper.context_for(policy), other) == move
                assert stepper.state.raw == before
                decisions += 1
    assert decisions > 10


@every_policy
def test_a_trusted_policy_plays_the_same_on_copies(game, policy):
    """Trusted policies get the real state. One that wrote to it would play differently here."""
    for options in profile_of(game).TABLES:
        simulator = simulator_for(game, policy, **options)
        direct = simulator.play(0, 0, affordable(game, policy, 50))
        simulator.job.shield = True
        assert (simulator.play(0, 0, len(direct)) == direct).all()


@every_game
def test_writing_to_the_state_or_the_list_changes_nothing(game):
    options = profile_of(game).TABLES[0]
    honest = play(game, Policy("last", misbehaving.last), 50, **options)
    pd.testing.assert_frame_equal(play(game, Policy("last", misbehaving.last_after_scribbling), 50, **options), honest)


@every_game
@pytest.mark.parametrize(
    ("choose", "message"),
    [
        (misbehaving.rewrites_the_rules, "policy 'mine' wrote to the rules"),
        (
            misbehaving.illegal_in_turn_two,
            r"policy 'mine', game 0, turn 2: it chose move \d+, but the legal moves are 0 to",
        ),
        (misbehaving.negative, "policy 'mine', game 0, turn [01]: it chose move -1"),
        (misbehaving.reads_out_of_bounds, "policy 'mine', game 0, turn [01]: IndexError"),
    ],
)
def test_a_misbehaving_policy_stops_the_run_by_name(game, choose, message):
    with pytest.raises(RunError, match=message):
        play(game, Policy("mine", choose), 5, **profile_of(game).TABLES[0])
