"""The rules of Tricks, and what it shows of hidden hands and of seats with their own policies."""

import random

import pytest

import lichsim
from lichsim.api.policies import Policy
from lichsim.constants import Outcome
from lichsim.engine import interface
from lichsim.engine.records import NONE, allocate
from lichsim.engine.rng import Stream
from lichsim.games.tricks.game import GAME, Content
from lichsim.testing import Stepper, first_scenario, play
from tests.games.tricks.profile import hide_otherwise


def play_out(*hands_in_order_of_play):
    """Play each seat's cards in the order given. Return the outcome, the winner, and who played each card."""
    hands = [list(hand) for hand in hands_in_order_of_play]
    content = Content(ranks=10, copies=3, hand=len(hands[0]))
    game = Stepper(GAME, first_scenario(GAME, players=len(hands), seating="fixed"), content)
    game.state.raw["hands"] = 0
    for seat, hand in enumerate(hands):
        for card in hand:
            game.state.hands[seat, card] += 1
    seats = []
    while not game.is_over:
        seats.append(game.state.seat)
        card = hands[game.state.seat].pop(0)
        game.apply(next(action for action in game.actions() if action.card == card))
    return game.state.outcome, game.chance.tally.winner, seats


def test_the_highest_card_takes_the_trick_and_leads_the_next():
    assert play_out([1, 1], [5, 5]) == (Outcome.LOSS, 1, [0, 1, 1, 0])


def test_the_earlier_of_equal_cards_wins():
    assert play_out([4], [4], [2])[:2] == (Outcome.WIN, 0)


def test_a_shared_top_score_is_a_draw_with_no_winner():
    assert play_out([0, 0], [9, 1], [1, 9])[:2] == (Outcome.DRAW, NONE)


def test_a_policys_copy_keeps_what_its_seat_has_seen_and_nothing_else():
    game = Stepper(GAME, first_scenario(GAME, players=3))
    copies = []
    for _ in range(2):
        copy = type(game.state)(game.state.raw.copy())
        hide_otherwise(copy, game.rules, random.Random(len(copies)))
        interface.determinize(copy, game.rules, allocate(Stream))
        copies.append(copy)
    real, shown = game.state.raw["hands"][0], copies[0].raw["hands"][0]
    assert copies[0].raw == copies[1].raw
    assert (shown[game.state.seat] == real[game.state.seat]).all()
    assert (shown.sum(axis=1) == real.sum(axis=1)).all()
    assert all(shown[seat, game.state.face_up[seat]] for seat in range(3))
    assert (shown != real).any()


def peek(state, rules, legal, count, context):
    """Play the highest card if the rival seems to hold the top rank."""
    return count - 1 if state.hands[1 - state.seat, rules.ranks - 1] else 0


def test_the_loop_deals_hidden_cards_again_before_every_decision():
    compiled = play(GAME, Policy("peek", peek), 30)
    for index in range(30):
        game = Stepper(GAME, first_scenario(GAME), index=index)
        list(game.steps(Policy("peek", peek)))
        assert list(game.chance.tally.lead_by_turn[:6]) == list(compiled["lead_by_turn"][index])


def test_each_entrant_plays_its_own_policy_and_won_speaks_of_the_first():
    first = lichsim.run(game="tricks", seat_policy="heuristic,random", games=4000).games
    second = lichsim.run(game="tricks", seat_policy="random,heuristic", games=4000).games
    assert first["won"].mean() > second["won"].mean() + 0.1
    assert (first["won"] == (first["winner"] == "a")).all()
    assert (first["winner"].isna() == (first["outcome"] == "draw")).all()
    assert set(zip(first["seats"], first["seat_policies"], strict=True)) == {
        ("a+b", "heuristic+random"),
        ("b+a", "random+heuristic"),
    }


def test_the_view_shows_the_hand_and_the_rank_to_beat_and_no_other_hand():
    game = Stepper(GAME, first_scenario(GAME))
    viewer = GAME.presenter.viewer(game.content, game.scenario)
    view = viewer.view(game.state, 0, {})
    assert (view.hand, view.rank_to_beat, view.turn) == ((2, 3, 4, 6, 8, 8), None, 1)
    assert not hasattr(view, "hands")
    actions = viewer.actions(game.state, game.legal_array[: len(game.actions())])
    assert [action.rank for action in actions] == [2, 3, 4, 6, 8]
    assert (str(actions[0]), repr(actions[-1])) == ("play 2", "play 8")
    game.apply(game.actions()[1])
    assert viewer.view(game.state, 0, {}).rank_to_beat == 3


def test_a_mirror_match_is_even():
    games = lichsim.run(game="tricks", games=20_000).games
    assert (games["winner"] == "a").mean() == pytest.approx((games["winner"] == "b").mean(), abs=0.025)
