"""Games end, lose no pieces, and are the same compiled and in Python."""

import dataclasses
import itertools

import numba
import pytest

import lichsim
from lichsim.api.policies import Policy, find_policy
from lichsim.constants import Outcome
from lichsim.engine import interface
from tests.contract import misbehaving
from tests.contract.playthroughs import path_of, tell
from tests.contract.profiles import affordable, every_game, every_policy, profile_of
from tests.support import ROOT, Stepper, first_scenario, play, simulator_for


def assert_ended(games, may_stall):
    """A stalled game is stopped by its count of turns, and never by a loop within one."""
    capped = games[games["outcome"] == "capped"]
    assert capped.empty or (
        may_stall and (capped["turns"] == games["turns"].max()).all() and capped["turns"].min() > 99
    )


@every_policy
def test_games_end_with_bounds_checks_on(game, policy):
    assert numba.config.BOUNDSCHECK
    for options in profile_of(game).TABLES:
        may_stall = policy.name in getattr(profile_of(game), "MAY_STALL", ())
        games = play(game, policy, affordable(game, policy, 50 if may_stall else 500), mistakes=0.05, **options)
        assert_ended(games, may_stall)
        assert (games["won"] == (games["outcome"] == "win")).all()
        tension = game.metadata(game.boxed_content).tension
        assert (games[tension.column].map(len) == games["turns"]).all()
        assert games[tension.column].explode().between(tension.low, tension.high).all()


@every_game
def test_games_end_under_a_policy_that_never_passes(game):
    for options in profile_of(game).TABLES:
        may_stall = "last" in getattr(profile_of(game), "MAY_STALL", ())
        assert_ended(play(game, Policy("last", misbehaving.last), 20 if may_stall else 200, **options), may_stall)


@every_game
def test_the_step_cap_has_an_outcome_of_its_own(game):
    simulator = simulator_for(game, "random", **profile_of(game).TABLES[0])
    simulator.job.max_steps = 3
    assert set(simulator.play(0, 0, 20)["outcome"]) == {Outcome.CAPPED}


@every_game
@pytest.mark.parametrize(("policy", "games"), [("random", 12), ("heuristic", 1)])
def test_pieces_are_conserved_after_every_step(game, policy, games):
    profile = profile_of(game)
    for options in profile.TABLES:
        stepper = Stepper(game, first_scenario(game, **options))
        for index in range(-(-games // game.info.games_a_row)):
            stepper.restart(seed=1, index=index)
            at_start = profile.pieces(stepper)
            for _ in itertools.islice(stepper.steps(find_policy(policy, game)), 800):
                assert profile.pieces(stepper) == at_start


@every_policy
def test_python_and_compiled_code_play_the_same_game(game, policy):
    for index, options in enumerate(profile_of(game).TABLES[: 3 if game.info.games_a_row == 1 else 1]):
        stepper = Stepper(game, first_scenario(game, **options), seed=9, index=index)
        decisions = sum(stepper.steps(policy))
        interface.finish(stepper.state, stepper.rules, stepper.chance)
        (row,) = simulator_for(game, policy, **options).play(9, index, 1)
        assert (row["outcome"], row["turns"], row["decisions"]) == (
            stepper.state.outcome,
            stepper.state.turn,
            decisions,
        )
        assert row["tally"] == stepper.chance.tally.raw[0]


@every_policy
def test_a_policy_chooses_the_same_in_python_and_compiled(game, policy):
    stepper = Stepper(game, first_scenario(game, **profile_of(game).TABLES[0]), seed=4)
    # In Python, the largest search would take minutes.
    policy = dataclasses.replace(policy, budget=min(policy.budget, profile_of(game).BUDGET_IN_PYTHON))
    decisions = (None for is_decision in stepper.steps(find_policy("heuristic", game)) if is_decision)
    for _ in itertools.islice(decisions, 0, 9 * affordable(game, policy, 100), 9):
        contexts = [stepper.context_for(policy) for _ in range(2)]
        assert stepper.ask(policy, contexts[0], compiled=False) == stepper.ask(policy, contexts[1])
        assert list(contexts[0].scores) == list(contexts[1].scores)


@every_policy
def test_stored_games_replay(game, policy):
    for options in profile_of(game).TABLES[: -(-4 // game.info.games_a_row)]:
        results = lichsim.run(game=game.info.name, policy=policy.name, games=2, mistakes=[0, 0.2], **options)
        for row in results.games.itertuples():
            story = lichsim.replay(results, row.cell, row.game_index)
            ending = f"won by {row.winner}" if isinstance(getattr(row, "winner", None), str) else row.outcome
            assert f"Outcome: {ending} in turn {row.turns}" in story
            assert story.count("\nTurn ") == row.turns


@every_game
def test_the_committed_playthrough_is_current(game):
    """A change of rules shows as a diff here. Then raise `rules_version` and run `make playthroughs`."""
    assert tell(game) == (ROOT / path_of(game)).read_text(encoding="utf-8")
