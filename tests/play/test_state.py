"""The state and its actions, in Tricks, which compiles in seconds."""

import copy
import pickle
import random
import re

import numpy as np
import pytest

import lichsim
from lichsim.errors import InputError
from tests.support import ROOT


@pytest.fixture(scope="module")
def game():
    return lichsim.make("tricks", players=3)


def finished(state, seed=0):
    rng = random.Random(seed)
    while not state.is_terminal():
        state.apply(rng.choice(state.legal_actions()))
    return state


def snapshot(state):
    return str(state), state.legal_actions(), state.history(), finished(state.clone()).history()


def test_an_action_can_be_given_as_itself_its_place_or_its_words(game):
    action = game.new_game().legal_actions()[1]
    for given in (action, 1, np.int64(1), str(action), copy.deepcopy(action), pickle.loads(pickle.dumps(action))):
        state = game.new_game()
        state.apply(given)
        assert state.history() == [action]


@pytest.mark.parametrize("given", [-1, 99, 1 << 70, True, 0.0, None, "play 99", "", [0], np.arange(2)], ids=repr)
def test_anything_else_is_refused_with_the_legal_actions_and_changes_nothing(game, given):
    state = game.new_game()
    before = snapshot(state)
    with pytest.raises(InputError, match="is not a legal action") as refusal:
        state.apply(given)
    assert "; ".join(map(str, state.legal_actions())) in str(refusal.value)
    assert snapshot(state) == before


def test_an_action_from_an_earlier_position_is_taken_only_where_it_is_legal(game):
    taken = refused = 0
    for index in range(5):
        state = game.new_game(index=index)
        earlier = state.legal_actions()
        state.apply(earlier[0])
        for action in earlier:
            clone = state.clone()
            if action.rank in state.view().hand:
                clone.apply(action)
                assert clone.history()[-1].rank == action.rank
                taken += 1
            else:
                with pytest.raises(InputError, match=f"'{action}' was listed in another position"):
                    clone.apply(action)
                assert snapshot(clone) == snapshot(state)
                refused += 1
    assert min(taken, refused) > 0


def test_a_search_can_follow_stored_actions_through_clones_without_finding_their_words(game, monkeypatch):
    root = game.new_game()
    path = finished(root.clone()).history()
    monkeypatch.setattr(type(game._stepper), "describe", None)
    for state in (root.clone(), game.new_game()):
        for action in path:
            state.apply(action)
        assert state.is_terminal()
    root.clone().resample(1).apply(path[0])


def test_a_finished_game_has_no_player_and_takes_no_action(game):
    state = finished(game.new_game())
    assert (state.legal_actions(), state.current_player()) == ([], None)
    for action in (0, state.history()[-1]):
        with pytest.raises(InputError, match="the game is over"):
            state.apply(action)
    before = str(state), state.returns()
    assert (str(state.resample(1)), state.clone().returns()) == before


def test_actions_are_compared_hashed_and_sorted_by_their_words(game):
    actions = [action for index in range(10) for action in game.new_game(index=index).legal_actions()]
    words = [str(action) for action in actions]
    assert len(set(actions)) == len(set(words)) < len(actions)
    assert [repr(action) for action in sorted(actions)] == sorted(words)
    assert actions[0] not in (words[0], 0, None)


def test_an_action_has_its_games_attributes_and_no_others(game):
    state = game.new_game()
    action = state.legal_actions()[0]
    assert action.rank == min(state.view().hand)
    assert "rank" in dir(action)
    with pytest.raises(AttributeError, match=r"no 'suit'\. They have: .*rank"):
        _ = action.suit
    with pytest.raises(AttributeError):
        action.rank = 3


def test_the_list_of_actions_is_the_callers_own(game):
    state = game.new_game()
    state.legal_actions().clear()
    assert len(state.legal_actions()) > 1


def test_returns_name_one_winner_or_are_all_zero(game):
    assert (game.new_game().returns(), game.new_game().outcome()) == ([0, 0, 0], "playing")
    ends = {(end.outcome(), *end.returns()) for end in (finished(game.new_game(index=index)) for index in range(100))}
    assert ends == {("win", 1, -1, -1), ("loss", -1, 1, -1), ("loss", -1, -1, 1), ("draw", 0, 0, 0)}


def test_the_step_cap_ends_a_game_as_capped():
    game = lichsim.make("tricks")
    game._stepper.max_steps = 3
    state = finished(game.new_game())
    assert (state.outcome(), state.returns(), len(state.history())) == ("capped", [0, 0], 3)
    assert "capped" in repr(state)


def test_a_game_with_no_choice_is_over_from_the_start():
    state = lichsim.make("tricks", set={"hand": 1}).new_game()
    assert (state.is_terminal(), state.history()) == (True, [])


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda state: state.clone()])
def test_a_copy_is_unchanged_by_its_original_and_outlives_it(game, duplicate):
    state = game.new_game()
    state.apply(1)
    before, twin, other_twin = snapshot(state), duplicate(state), duplicate(state)
    finished(state.resample(5))
    del state, other_twin
    finished(game.new_game(9))  # This game gets the memory that was given up.
    assert snapshot(twin) == before


def test_any_mix_of_calls_agrees_with_a_fresh_replay(game):
    """States share and recycle memory, and bring old positions back. None of that may show."""
    rng, live, listed = random.Random(0), [], []

    def replayed(seed, calls):
        state = reference.new_game(seed)
        for method, argument in calls:
            getattr(state, method)(argument)
        return state

    reference = lichsim.make("tricks", players=3)
    for _ in range(2000):
        if len(live) < 3:
            live.append((game.new_game(seed := rng.randrange(3)), seed, ()))
        state, seed, calls = live.pop(rng.randrange(len(live)))
        listed.append((state.legal_actions(), seed, calls))
        if rng.random() < 0.2:
            live.append((state.clone(), seed, calls))
        if rng.random() < 0.3:
            actions, *recipe = listed.pop(rng.randrange(len(listed)))
            assert actions == replayed(*recipe).legal_actions()
        if rng.random() < 0.1:
            assert str(state) == str(replayed(seed, calls))
        if not state.is_terminal() and rng.random() < 0.88:
            method, argument = rng.choice(["apply", "apply", "resample"]), rng.randrange(2)
            getattr(state, method)(argument)
            live.append((state, seed, (*calls, (method, argument))))


def test_resampling_changes_the_state_itself_and_deals_the_rivals_other_cards(game):
    next_hands = set()
    for seed in range(10):
        state = game.new_game()
        assert state.resample(seed) is state
        state.apply(0)
        next_hands.add(state.view().hand)
    real = game.new_game()
    real.apply(0)
    assert len(next_hands - {real.view().hand}) > 5


def test_a_view_is_a_snapshot_with_notes_for_each_seat(game):
    state = game.new_game()
    view, hand = state.view(), game.new_game().view().hand
    view.memory["seen"] = [1]
    clone = state.clone()
    clone.view().memory["seen"].append(2)
    assert (state.view().memory, clone.view().memory) == ({"seen": [1]}, {"seen": [1, 2]})
    assert state.view().random.random() == clone.view().random.random()
    state.apply(0)
    assert (state.view().memory, view.hand) == ({}, hand)


def test_ctrl_c_during_a_step_leaves_the_state_as_it_was(game, monkeypatch):
    state, run = game.new_game(), game._stepper.run
    state.apply(0)
    before = snapshot(state)

    def interrupted(*arguments):
        monkeypatch.undo()
        run(*arguments)
        raise KeyboardInterrupt

    monkeypatch.setattr(game._stepper, "run", interrupted)
    with pytest.raises(KeyboardInterrupt):
        state.apply(1)
    assert snapshot(state) == before


@pytest.mark.parametrize("seed", [-1, 1 << 63, 0.5, "many", None], ids=repr)
def test_a_bad_seed_or_index_is_refused(game, seed):
    with pytest.raises(InputError, match=r"^seed: "):
        game.new_game(seed)
    with pytest.raises(InputError, match=r"^index: "):
        game.new_game(index=seed)
    with pytest.raises(InputError, match=r"^seed: "):
        game.new_game().resample(seed)


def test_a_seed_can_be_any_kind_of_whole_number(game):
    assert str(game.new_game(np.int64(1000))) == str(game.new_game("1,000")) == str(game.new_game(1000))
    assert not game.new_game((1 << 63) - 1).is_terminal()


def test_the_examples_in_the_docs_run(capsys):
    page = (ROOT / "docs/step-through-a-game.md").read_text("utf-8")
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), {})
    assert "to move" in capsys.readouterr().out
