"""The checks that every game should pass."""

import dataclasses
import functools
import itertools
import json
import math
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numba
import numpy as np
import pandas as pd
import pytest

from lichsim.api.game import Game
from lichsim.api.policies import Policy, find_policy, policies_for
from lichsim.api.registry import find_game
from lichsim.constants import Outcome
from lichsim.content.paths import value_at
from lichsim.engine import interface
from lichsim.engine.records import dtype_of
from lichsim.engine.rng import Stream
from lichsim.errors import InputError, RunError
from lichsim.experiment.experiment import read_experiment
from lichsim.experiment.manifests import manifest_of
from lichsim.testing import misbehaving
from lichsim.testing.content_numbers import NumberPath, numbers_of, with_number
from lichsim.testing.playing import first_scenario, play, simulator_for
from lichsim.testing.profile import GameProfile, Options
from lichsim.testing.stepper import Stepper
from lichsim.workflows.replay import replay
from lichsim.workflows.run import run

_NEVER_PASSES = Policy("last", misbehaving.last)


class GameContract(GameProfile):
    """The tests that every game should pass. Inherit from it in a test file, and name the game:

        class TestMyGame(GameContract):
            game = "my-game"

    pytest then runs each check, with each policy where that matters. `GameProfile` lists the optional settings and
    hooks. A check that needs a hook which the class lacks is skipped, and says so.
    """

    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        """Run each check that takes a `policy` once for each policy."""
        if "policy" in metafunc.fixturenames:
            metafunc.parametrize("policy", self._policy_names(), indirect=True)

    @pytest.fixture
    def policy(self, request: pytest.FixtureRequest) -> Policy:
        """Return the policy that this run of a check is about."""
        return find_policy(request.param, self._game)

    @pytest.fixture
    def effort(self) -> float:
        """Return the share of their usual games and steps that the long checks play. Override it for a slow game."""
        return 1.0

    @property
    def _game(self) -> Game:
        return find_game(self.game)

    @property
    def _options(self) -> Sequence[Options]:
        return self.scenarios or self._game.sample_options(self._game.boxed_content)

    @property
    def _usual_policy(self) -> Policy:
        return find_policy(self.usual_policy or self._game.info.default_policy, self._game)

    def _policy_names(self) -> Sequence[str]:
        return self.policies or list(policies_for(self._game))

    def _affordable(self, policy: Policy, games: float) -> int:
        """Return how many rows to play in place of `games`: fewer for a policy that thinks, or a row of many games."""
        games_a_row = self._game.info.games_a_row
        cost = 100 if policy.calls else 10 if policy.name in self.slow_policies else 1
        return max(6 if games_a_row == 1 else 2, int(games) // (cost * games_a_row))

    def _stepper(self, options: Options, seed: int = 0, index: int = 0) -> Stepper:
        return Stepper(self._game, first_scenario(self._game, **options), seed=seed, index=index)

    def _decisions(self, stepper: Stepper, policy: Policy, most_steps: int) -> Iterator[None]:
        """Let a policy play, and pause at each position in which there is a choice."""
        return (None for is_decision in itertools.islice(stepper.steps(policy), most_steps) if is_decision)

    def _assert_ended(self, games: pd.DataFrame, policy: Policy) -> None:
        capped = games[games["outcome"] == "capped"]
        assert capped.empty or policy.name in self.may_stall, (
            f"{len(capped)} games under '{policy.name}' took more than max_steps actions. "
            "Give the game a clock, raise max_steps, or list the policy in may_stall."
        )

    # Whole games

    def test_every_position_has_a_legal_action(self, effort: float) -> None:
        """A game that is not over always lists an action, and the viewer shows every one."""
        for index, options in enumerate(self._options):
            stepper = self._stepper(options, seed=2, index=index)
            viewer = self._game.presenter.viewer(stepper.content, stepper.scenario)
            for _ in self._decisions(stepper, find_policy("random", self._game), math.ceil(500 * effort)):
                count = len(stepper.actions())
                assert len(viewer.actions(stepper.state, stepper.legal_array[:count])) == count

    def test_games_end_with_bounds_checks_on(self, policy: Policy, effort: float) -> None:
        """Games end without reading past an array, and each turn has a tension within its stated range."""
        assert numba.config.BOUNDSCHECK, "NUMBA_BOUNDSCHECK is set to 0. Unset it."
        game = self._game
        tension = game.metadata(game.boxed_content).tension
        count = self._affordable(policy, effort * (50 if policy.name in self.may_stall else 500))
        for options in self._options:
            games = play(game, policy, count, mistakes=0.05, **options)
            self._assert_ended(games, policy)
            assert (games["won"] == (games["outcome"] == "win")).all()
            assert (games[tension.column].map(len) == games["turns"]).all()
            assert games[tension.column].explode().between(tension.low, tension.high).all()

    def test_games_end_under_a_policy_that_never_passes(self) -> None:
        """No free action can be repeated for ever."""
        for options in self._options:
            games = play(self._game, _NEVER_PASSES, 20 if "last" in self.may_stall else 200, **options)
            self._assert_ended(games, _NEVER_PASSES)

    def test_the_step_cap_has_an_outcome_of_its_own(self) -> None:
        """A game that is stopped early is capped, and neither won nor lost."""
        simulator = simulator_for(self._game, "random", **self._options[0])
        is_long = simulator.play(0, 0, 20)["decisions"] > 3
        if not is_long.any():
            pytest.skip("no game has more than three decisions")
        simulator.job.max_steps = 3
        assert set(simulator.play(0, 0, 20)["outcome"][is_long]) == {Outcome.CAPPED}

    def test_pieces_are_conserved_after_every_step(self, effort: float) -> None:
        """No card or token appears or vanishes."""
        if self.pieces is None:
            pytest.skip("the class has no pieces hook")
        plans = ((find_policy("random", self._game), 12), (self._usual_policy, 1))
        for options, (policy, games) in itertools.product(self._options, plans):
            stepper = self._stepper(options)
            for index in range(math.ceil(games * effort / self._game.info.games_a_row)):
                stepper.restart(seed=1, index=index)
                at_start = self.pieces(stepper)
                for _ in itertools.islice(stepper.steps(policy), math.ceil(800 * effort)):
                    assert self.pieces(stepper) == at_start

    def test_python_and_compiled_code_play_the_same_game(self, policy: Policy, effort: float) -> None:
        """The rules give the same row compiled and uncompiled. They differ if, say, a number overflows its field."""
        game = self._game
        most_steps = game.engine.max_steps if effort >= 1 else math.ceil(1500 * effort)
        for index, options in enumerate(self._options[: 3 if game.info.games_a_row == 1 else 1]):
            stepper, decisions = self._stepper(options, seed=9, index=index), 0
            for step, is_decision in enumerate(stepper.steps(policy)):
                if step == most_steps:
                    stepper.state.outcome = Outcome.CAPPED
                    break
                decisions += is_decision
            interface.finish(stepper.state, stepper.rules, stepper.chance)
            simulator = simulator_for(game, policy, **options)
            simulator.job.max_steps = most_steps
            (row,) = simulator.play(9, index, 1)
            state = stepper.state
            assert (row["outcome"], row["turns"], row["decisions"]) == (state.outcome, state.turn, decisions)
            assert row["tally"] == stepper.chance.tally.raw[0]

    def test_a_policy_chooses_the_same_in_python_and_compiled(self, policy: Policy, effort: float) -> None:
        """A policy makes the same choice, with the same scores, compiled and uncompiled."""
        if policy.runs_python:
            pytest.skip("a plain Python policy has no compiled form")
        stepper = self._stepper(self._options[0], seed=4)
        positions = math.ceil(effort * self._affordable(policy, 100))
        policy = dataclasses.replace(policy, budget=min(policy.budget, self.budget_in_python))
        decisions = self._decisions(stepper, self._usual_policy, self._game.engine.max_steps)
        for _ in itertools.islice(decisions, 0, 9 * positions, 9):
            in_python, compiled = stepper.context_for(policy), stepper.context_for(policy)
            assert stepper.ask(policy, in_python, compiled=False) == stepper.ask(policy, compiled)
            assert (in_python.raw["scores"] == compiled.raw["scores"]).all()

    def test_stored_games_replay(self, policy: Policy, effort: float) -> None:
        """A stored game plays the same way again, and its narration starts each turn with "Turn N"."""
        for options in self._options[: math.ceil(4 * effort / self._game.info.games_a_row)]:
            games = math.ceil(2 * effort)
            results = run(game=self.game, policy=policy.name, games=games, mistakes=[0, 0.2], jobs=1, **options)
            for row in results.games.to_dict("records"):
                story = replay(results, row["cell"], row["game_index"])
                ending = f"won by {row['winner']}" if isinstance(row.get("winner"), str) else row["outcome"]
                assert f"Outcome: {ending} in turn {row['turns']}" in story
                assert story.count("\nTurn ") == row["turns"]

    # Luck

    def test_rows_do_not_depend_on_workers_or_chunks(
        self, policy: Policy, effort: float, monkeypatch: pytest.MonkeyPatch
    ) -> None:
        """One core, two threads and two processes give the same rows, however the games are shared out."""
        games = self._affordable(policy, 90 * effort)
        request = {"game": self.game, "policy": policy.name, "games": games, **self._options[0]}
        whole = run(None, **request, jobs=1).games
        monkeypatch.setattr("lichsim.execution.dispatch.MOST_GAMES_A_CHUNK", 4)
        pd.testing.assert_frame_equal(run(None, **request, jobs=2).games, whole)
        for limit in ("_MOST_THREADS", "_SHORT_RUN"):
            monkeypatch.setattr(f"lichsim.execution.dispatch.{limit}", 0)
        pd.testing.assert_frame_equal(run(None, **request, jobs=2).games, whole)
        assert list(whole["game_index"]) == list(range(games))

    def test_a_game_played_alone_equals_its_row(self, policy: Policy, effort: float) -> None:
        """Nothing is left over from the game before. Clear the state and the tally, and open every stream."""
        for options in self._options:
            rows = simulator_for(self._game, policy, **options).play(5, 0, self._affordable(policy, 30 * effort))
            for index in {len(rows) - 1, len(rows) // 2}:
                assert simulator_for(self._game, policy, **options).play(5, index, 1)[0] == rows[index]

    def _logs_of(self, seed: int, games: int) -> list[bytes]:
        """Return the outcome and the log of each of a seed's first games, under the random policy."""
        simulator = simulator_for(self._game, "random", **self._options[0])
        recorded = (simulator.record(seed, index) for index in range(games))
        return [
            b"".join([rows["outcome"].tobytes(), *(entry.raw.tobytes() for entry in log)]) for rows, log in recorded
        ]

    def test_neighbouring_seeds_share_no_games(self, effort: float) -> None:
        """The next seed gives other games, and not the same ones in another order."""
        games = math.ceil(150 * effort)
        first, second = set(self._logs_of(41, games)), set(self._logs_of(42, games))
        if len(first) < games or len(second) < games:
            pytest.skip("the game is so small that one seed's games repeat")
        # In a small game, a few of one seed's games can equal the other's by chance.
        assert len(first & second) <= games // 20

    def test_first_draws_and_dice_are_fair(self, effort: float) -> None:
        """Each value comes up as often as its chance says, by a chi-squared test."""
        if self.first_luck is None:
            pytest.skip("the class has no first_luck hook")
        from scipy.stats import chisquare  # This takes most of a second to import, and only this check needs it.

        stepper, games = self._stepper(self._options[0]), math.ceil(900 * effort)
        seen: dict[str, Counter[Any]] = defaultdict(Counter)
        chances: dict[str, Mapping[Any, float]] = {}
        for index in range(games):
            stepper.restart(seed=0, index=index)
            for name, (value, chance_of_each) in self.first_luck(stepper).items():
                seen[name][value] += 1
                chances[name] = chance_of_each
        assert seen
        for name, counts in seen.items():
            assert counts.keys() <= chances[name].keys()
            expected = [games * chance for chance in chances[name].values()]
            assert chisquare([counts[value] for value in chances[name]], expected).pvalue > 0.001, name

    def test_a_policy_that_burns_random_numbers_meets_the_same_luck(self) -> None:
        """A policy's own random numbers do not move the game's dice or decks."""
        burning = Policy("last", misbehaving.last_after_burning_luck)
        pd.testing.assert_frame_equal(
            play(self._game, burning, 100, **self._options[0]), play(self._game, _NEVER_PASSES, 100, **self._options[0])
        )

    # Fair play

    def test_nothing_that_a_policy_gets_holds_the_games_luck(self) -> None:
        """Streams belong in the chance record. A policy that saw one could foresee the dice."""
        engine = self._game.engine
        for record in (engine.state, engine.rules, engine.action):
            assert dtype_of(Stream) not in list(_field_types(dtype_of(record))), f"{record.__name__} holds a Stream"

    def test_the_move_does_not_depend_on_what_is_hidden(self, policy: Policy, effort: float) -> None:
        """`determinize` hides all that a seat cannot see, so a policy chooses the same wherever those cards lie."""
        if self.hide_otherwise is None:
            is_open = self._game.engine.determinize is None
            pytest.skip("the game hides nothing" if is_open else "the class has no hide_otherwise hook")
        rng, decisions = random.Random(1), 0
        # A game with few decisions is played more often.
        for index, options in enumerate(itertools.islice(itertools.cycle(self._options[:2]), 50)):
            if index >= 2 and decisions > 10:
                break
            stepper = self._stepper(options, index=index)
            for _ in self._decisions(stepper, find_policy("random", self._game), math.ceil(150 * effort)):
                other, before = type(stepper.state)(stepper.state.raw.copy()), stepper.state.raw.copy()
                self.hide_otherwise(other, stepper.rules, rng)
                move = stepper.ask(policy, stepper.context_for(policy))
                assert stepper.ask(policy, stepper.context_for(policy), other) == move
                assert stepper.state.raw == before
                decisions += 1
        assert decisions > 10

    def test_a_trusted_policy_plays_the_same_on_copies(self, policy: Policy, effort: float) -> None:
        """A trusted policy gets the real state, so one that wrote to it would play differently on copies."""
        for options in self._options:
            simulator = simulator_for(self._game, policy, **options)
            direct = simulator.play(0, 0, self._affordable(policy, 50 * effort))
            simulator.job.shield = True
            assert (simulator.play(0, 0, len(direct)) == direct).all()

    def test_writing_to_the_state_or_the_list_changes_nothing(self) -> None:
        """A user's policy works on copies, so it cannot change the game except by its move."""
        scribbling = Policy("last", misbehaving.last_after_scribbling)
        pd.testing.assert_frame_equal(
            play(self._game, scribbling, 50, **self._options[0]),
            play(self._game, _NEVER_PASSES, 50, **self._options[0]),
        )

    @pytest.mark.parametrize(
        ("choose", "from_turn", "message"),
        [
            (misbehaving.illegal_after_turn_one, 2, r"it chose move \d+, but the legal moves are 0 to"),
            (misbehaving.negative, 0, "it chose move -1"),
            (misbehaving.reads_out_of_bounds, 0, "IndexError"),
        ],
        ids=["too high", "negative", "out of bounds"],
    )
    def test_a_misbehaving_policy_stops_the_run_by_name(
        self, choose: Callable[..., int], from_turn: int, message: str
    ) -> None:
        """The error names the policy, the game and the turn."""
        game, turn = self._first_choice(from_turn)
        with pytest.raises(RunError, match=f"policy 'mine', game {game}, turn {turn}: {message}"):
            play(self._game, Policy("mine", choose), game + 1, **self._options[0])

    def _first_choice(self, from_turn: int) -> tuple[int, int]:
        """Return the game and the turn of the first choice from some turn on, if the first action is always taken."""
        for index in range(5):
            stepper = self._stepper(self._options[0], index=index)
            for _ in self._decisions(stepper, find_policy("idle", self._game), self._game.engine.max_steps):
                if stepper.state.turn >= from_turn:
                    return index, stepper.state.turn
        pytest.skip(f"the game offers no choice from turn {from_turn} on")

    # Content

    def test_each_number_set_to_an_extreme_changes_some_game(self, effort: float) -> None:
        """The rules read every number of the content."""
        game, policy = self._game, self._usual_policy
        numbers = [(path, value) for path, value in numbers_of(game) if self._options_using(path)]
        if not numbers:
            pytest.skip("the content has no whole number")
        if effort < 1:
            numbers = random.Random(0).sample(numbers, min(len(numbers), math.ceil(30 * effort)))
        rows = math.ceil(150 / game.info.games_a_row)

        @functools.cache
        def boxed(options: str) -> pd.DataFrame:
            return play(game, policy, rows, **json.loads(options))

        def changes_a_game(path: NumberPath, number: int) -> bool:
            try:
                content = with_number(game, path, number)
                return any(
                    not play(game, policy, rows, content, **options).equals(boxed(json.dumps(options)))
                    for options in self._options_using(path)
                )
            except InputError:
                return False

        unused = []
        for path, value in numbers:
            extremes = [number for number in (0, 12, 1, 98, value + 1, value - 1, 4) if number != value]
            if not any(changes_a_game(path, number) for number in extremes):
                unused.append(".".join(map(str, path)))
        assert unused == []

    def _options_using(self, path: NumberPath) -> Sequence[Options]:
        """Return the options under which to try the content's number at `path`. There are none if it never matters."""
        if self.options_that_use is None:
            return self._options
        options = self.options_that_use(path)
        return [] if options is None else [options]

    def test_the_metadata_names_columns_and_content_that_exist(self) -> None:
        """The tension and each counted ability have a column, and each ability is in the content."""
        manifest = manifest_of(read_experiment(None, {"game": self.game, "policy": "idle", **self._options[0]}))
        metadata = self._game.metadata(self._game.boxed_content)
        assert metadata.tension.column in manifest.columns
        for ability in metadata.abilities:
            assert value_at(manifest.content, ability.path)
            assert ability.column in manifest.columns


def _field_types(dtype: np.dtype[Any]) -> Iterator[np.dtype[Any]]:
    """Yield the type of each field of a record, and of the records inside it."""
    for name in dtype.base.names or ():
        yield dtype.base[name].base
        yield from _field_types(dtype.base[name])
