"""Every shipped game passes `lichsim.testing`, and some further checks that hold only for our own games.

Tricks runs everything by default. A large game runs, at a small size, what needs no more compiled code than its play
loop and its usual policies. The rest is marked slow.
"""

import json
import math

import pytest

from lichsim.api.policies import Policy
from lichsim.errors import RunError
from lichsim.testing import GameContract, misbehaving, play
from lichsim.testing.content_numbers import numbers_of
from tests.contract.playthroughs import path_of, playthrough_of
from tests.contract.shipped import NAMES, profile_of
from tests.support import ROOT, python

SMALL_EFFORT = 0.1
QUICK_POLICIES = ("random", "heuristic", "expert", "novice")
COMPILE_THEIR_OWN_POLICY = {
    "test_games_end_under_a_policy_that_never_passes",
    "test_a_policy_that_burns_random_numbers_meets_the_same_luck",
    "test_writing_to_the_state_or_the_list_changes_nothing",
    "test_a_misbehaving_policy_stops_the_run_by_name",
    "test_a_policy_that_writes_to_the_rules_stops_the_run",
}
SECOND_PROCESS = """
import json, sys
from numba.core import event
from lichsim.api.policies import Policy, find_policy
from lichsim.api.registry import find_game
from lichsim.play.simulator import Simulator

game_name, names, options = json.loads(sys.argv[1])
game = find_game(game_name)
scenario = game.scenarios(game.boxed_content, game.options_model(**options))[0]
with event.install_recorder("numba:compile") as compilations:
    for name in names:
        if name == "last":
            from lichsim.testing.misbehaving import last
        policy = Policy(name, last) if name == "last" else find_policy(name, game)
        Simulator(game, game.boxed_content, scenario, [policy]).play(0, 0, 1)
print(len(compilations.buffer))
"""


def rewrites_the_rules(state, rules, legal, count, context):
    rules.random_seating = False
    return 0


class ShippedGame(GameContract):
    """Takes the settings and hooks from the game's profile, and adds our own checks."""

    usual_policy = "heuristic"
    slow_policies = ("expert",)

    def __init_subclass__(cls):
        if "game" in vars(cls):
            profile = profile_of(cls.game)
            cls.scenarios, cls.budget_in_python = profile.SCENARIOS, profile.BUDGET_IN_PYTHON
            cls.may_stall = getattr(profile, "MAY_STALL", ())
            # Every profile must have these hooks, so that no check is skipped.
            for hook in ("pieces", "hide_otherwise", "first_luck"):
                setattr(cls, hook, staticmethod(getattr(profile, hook)))
            if hasattr(profile, "options_that_use"):
                cls.options_that_use = staticmethod(profile.options_that_use)

    def _assert_ended(self, games, policy):
        """A stalled game is stopped by its count of turns, and never by a loop within one turn."""
        super()._assert_ended(games, policy)
        turns = games[games["outcome"] == "capped"]["turns"]
        assert ((turns == games["turns"].max()) & (turns > 99)).all()

    def test_neighbouring_seeds_share_no_games(self, effort):
        """Our games are large enough that no game comes up twice."""
        games = math.ceil(150 * effort)
        assert len({*self._logs_of(41, games), *self._logs_of(42, games)}) == 2 * games

    def test_a_policy_that_writes_to_the_rules_stops_the_run(self):
        with pytest.raises(RunError, match="policy 'mine' wrote to the rules"):
            play(self._game, Policy("mine", rewrites_the_rules), 5, **self.scenarios[0])

    def test_the_content_has_numbers_and_the_metadata_orders_its_difficulties(self):
        content = self._game.boxed_content
        assert any(self._options_using(path) for path, _ in numbers_of(self._game))
        assert self._game.metadata(content).difficulties == list(getattr(content, "difficulties", []))

    def test_the_committed_playthrough_is_current(self):
        """A change of rules shows as a diff here. Then raise `rules_version` and run `make playthroughs`."""
        assert playthrough_of(self.game) == path_of(self.game).read_text(encoding="utf-8")

    def test_a_second_process_compiles_nothing(self, effort):
        names = [name for name in [*self._policy_names(), "last"] if effort == 1 or name in QUICK_POLICIES]
        for name in names:
            play(self._game, Policy("last", misbehaving.last) if name == "last" else name, 1, **self.scenarios[0])
        second = python("-c", SECOND_PROCESS, json.dumps([self.game, names, self.scenarios[0]]), cwd=ROOT)
        assert (second.stdout, second.stderr) == ("0\n", "")


class LargeGame(ShippedGame):
    """Runs a small form of each check by default, and marks the whole form as slow."""

    def pytest_generate_tests(self, metafunc):
        slow = pytest.mark.slow
        if metafunc.function.__name__ in COMPILE_THEIR_OWN_POLICY:
            metafunc.fixturenames.append("effort")
            metafunc.parametrize("effort", [pytest.param(1, id="whole", marks=slow)])
        elif "policy" in metafunc.fixturenames:
            names = self._policy_names()
            small = [pytest.param(name, SMALL_EFFORT, id=f"{name}-small") for name in names if name in QUICK_POLICIES]
            whole = [pytest.param(name, 1, id=f"{name}-whole", marks=slow) for name in names]
            metafunc.parametrize(("policy", "effort"), [*small, *whole], indirect=["policy"])
        elif "effort" in metafunc.fixturenames:
            sizes = [pytest.param(SMALL_EFFORT, id="small"), pytest.param(1, id="whole", marks=slow)]
            metafunc.parametrize("effort", sizes)


class TestTricks(ShippedGame):
    game = "tricks"


class TestLichKing(LargeGame):
    game = "lich-king"


class TestPandemic(LargeGame):
    game = "pandemic"


class TestPandemicLegacy(LargeGame):
    game = "pandemic-legacy"


class TestWowAdventure(LargeGame):
    game = "wow-adventure"


class TestWowTcg(LargeGame):
    game = "wow-tcg"


def test_every_shipped_game_has_a_class_here():
    assert sorted(value.game for name, value in globals().items() if name.startswith("Test")) == NAMES
