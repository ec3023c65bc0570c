"""What stepping promises in every game.

Compiling a large game takes long, so the default suite runs two of them as plain Python, in another process.
"""

import functools
import pickle
import random

import pytest

import lichsim
from lichsim.api.registry import find_game, game_names
from lichsim.compiler.jit import JIT_IS_OFF
from lichsim.play.view_text import view_in_words
from tests.support import ROOT, python

GAMES_EACH = 1 if JIT_IS_OFF else 6
POSITIONS_EACH = 4 if JIT_IS_OFF else 40


@pytest.fixture(
    scope="module",
    params=[pytest.param(name, marks=[] if name == "tricks" else [pytest.mark.slow]) for name in game_names()],
)
def name(request):
    return request.param


@functools.cache
def options_for(name):
    """Return the last sample of a game's options, which has the most players and any teams. Uncompiled, the first."""
    game = find_game(name)
    return game.sample_options(game.boxed_content)[0 if JIT_IS_OFF else -1]


@pytest.fixture(scope="module")
def game(name):
    return lichsim.make(name, **options_for(name))


@pytest.fixture(scope="module")
def positions(game):
    """Unfinished positions from all stages of random games. Tests must leave them as they are."""
    rng, found = random.Random(0), []
    for index in range(GAMES_EACH):
        state = game.new_game(1, index)
        while not state.is_terminal() and len(state.history()) < (40 if JIT_IS_OFF else 600):
            found.append(state.clone())
            state.apply(rng.choice(state.legal_actions()))
    return rng.sample(found, min(len(found), POSITIONS_EACH))


def play_on(state, seed=0, decisions=10 if JIT_IS_OFF else 60):
    """Take random actions, and return the words of all that were on offer."""
    rng, offered = random.Random(seed), []
    while not state.is_terminal() and len(offered) < decisions:
        offered.append([str(action) for action in state.legal_actions()])
        state.apply(rng.choice(state.legal_actions()))
    return offered


def recorded_run(name):
    """Run a policy that plays at random, and return each game's row with what the policy saw and chose in it."""
    decisions = []

    def recorder(view, actions):
        place = view.random.randrange(len(actions))
        seen = view_in_words(view, is_over=False) if len(decisions) % 25 == 0 else None
        decisions.append((place, list(map(str, actions)), seen))
        return place

    rows = lichsim.run(game=name, policy=recorder, games=GAMES_EACH, seed=11, jobs=1, **options_for(name)).games
    assert (len(rows), len(decisions)) == (GAMES_EACH, rows["decisions"].sum())
    ends = rows["decisions"].cumsum()
    return [(row, decisions[end - row.decisions : end]) for (_, row), end in zip(rows.iterrows(), ends, strict=True)]


def test_a_policys_choices_replay_its_stored_games(name, game):
    for row, decisions in recorded_run(name):
        state = game.new_game(seed=11, index=row.game_index)
        for place, words, seen in decisions:
            assert list(map(str, state.legal_actions())) == words
            assert seen is None or str(state).splitlines()[1:] == seen
            state.apply(state.legal_actions()[place])
        assert (state.outcome(), state.view().turn, len(state.history())) == (row.outcome, row.turns, row.decisions)
        assert [str(action) for action in state.history()] == [words[place] for place, words, _ in decisions]
        assert state.returns()[0] == {"win": 1, "loss": -1}.get(row.outcome, 0)
        if find_game(name).info.competitive and row.outcome in ("win", "loss"):
            winners = [seat for seat, reward in zip(game.seats, state.returns(), strict=True) if reward == 1]
            assert "+".join(winners) == row.winner
        else:
            assert len(set(state.returns())) == 1
        assert str(state).startswith(f"{find_game(name).info.title}, turn {row.turns}: ")


def test_a_clone_has_the_same_future_and_leaves_the_original_alone(positions):
    for state in positions:
        before, one, other = str(state), state.clone(), state.clone()
        future = play_on(one)
        assert (str(state), str(other)) == (before, before)
        assert play_on(other) == future
        assert str(one) == str(other)


def test_actions_find_their_words_after_the_game_has_moved_on(game):
    offered = play_on(game.new_game(2))
    rng, state, listed = random.Random(0), game.new_game(2), []
    for _ in offered:
        listed.append(state.legal_actions())
        state.apply(rng.choice(listed[-1]))
    del state
    for step in rng.sample(range(len(offered)), len(offered)):
        assert [str(action) for action in listed[step]] == offered[step]


def test_resampling_keeps_all_that_the_player_sees(positions):
    for seed, state in enumerate(positions):
        other = state.clone().resample(seed)
        assert (str(other), other.current_player()) == (str(state), state.current_player())
        assert (other.legal_actions(), other.history()) == (state.legal_actions(), state.history())


def test_resampling_changes_the_future_and_forgets_the_old_one(positions):
    changed = 0
    for state in positions:
        future = play_on(state.clone().resample(1))
        assert play_on(state.clone().resample(2).resample(1)) == future
        changed += future != play_on(state.clone())
    assert changed


def test_a_view_holds_a_random_deal_in_place_of_the_hidden_cards(positions):
    """Even the record behind a view is the same whichever cards the others really hold."""
    for state in positions:
        one, other = state.clone().resample(1), state.clone().resample(2)
        keys = [each._memory.buffer[:8] for each in (one, other)]
        other._memory.buffer[:8] = keys[0]  # The key is a slot's first field, and it decides that random deal.
        assert keys[0] != keys[1]
        assert one.view()._state.raw.tobytes() == other.view()._state.raw.tobytes()


def test_a_pickled_state_plays_on_the_same(positions):
    state = positions[0].clone().resample(3)
    play_on(state, decisions=2)
    unpickled = pickle.loads(pickle.dumps(state))
    assert (str(unpickled), unpickled.history()) == (str(state), state.history())
    assert play_on(unpickled) == play_on(state)


@pytest.mark.slow
def test_the_engine_runs_as_plain_python_too():
    """One game is co-operative and has dice. The other has hidden cards and a state that is copied only in part."""
    chosen = "(lich-king or wow-tcg) and not plain_python"
    done = python("-m", "pytest", __file__, "-q", "-k", chosen, "-p", "no:cacheprovider", cwd=ROOT, NUMBA_DISABLE_JIT=1)
    assert done.returncode == 0, done.stdout + done.stderr
