"""Search imagines games that fit what a player knows, beats its guide, and keeps to its budget."""

import dataclasses

import pytest

import lichsim
from lichsim.api.policies import add_policy, find_policy
from lichsim.engine import interface
from lichsim.engine.log import start_recording
from lichsim.engine.records import allocate
from lichsim.games.lich_king.engine.codes import Event, Special
from lichsim.games.lich_king.game import GAME
from lichsim.games.tricks.game import GAME as TRICKS
from lichsim_policies.search import contest_in
from tests.games.lich_king.profile import members
from tests.support import ROOT, Stepper, first_scenario, play, python


def test_in_imagined_games_recycled_cards_stay_on_top_and_each_pile_keeps_its_rise():
    game = Stepper(GAME, first_scenario(GAME, heroes="thrall,jaina", difficulty="beginner"), seed=3)
    steps = game.steps(find_policy("heuristic", GAME))
    while game.state.rises == 0 or game.state.stack[0].step != 0:
        next(steps)
    real, deck, piles = game.state.raw.copy(), game.state.scourge_deck, game.state.hero_deck
    recycled = set(members(deck.layers[deck.layer_count - 1]))
    assert (deck.layer_count, piles.specials[piles.top_pile, Special.SCOURGE_RISES]) == (2, 0)
    safe_cards = int(
        real["hero_deck"]["ordinary"][0, piles.top_pile] + real["hero_deck"]["specials"][0, piles.top_pile].sum()
    )
    first_cards = set()
    for key in range(25):
        game.state.raw[:] = real
        game.chance = allocate(GAME.engine.chance)
        game.log = start_recording(game.chance.log)
        interface.sample_chance(game.state, game.rules, game.chance, key)
        while game.state.rises == 1 and not game.is_over:
            game.apply(game.actions()[0])
        log = [entry[:3] for entry in game.log.raw["entries"][0, : game.log.length].tolist()]
        before_rise = log[: next((n for n, entry in enumerate(log) if entry[0] == Event.RISE), None)]
        drawn = [space for event, space, _ in before_rise if event == Event.SCOURGE_CARD]
        assert drawn
        assert set(drawn[: len(recycled)]) <= recycled
        assert game.is_over or safe_cards < sum(event == Event.DRAW for event, _, _ in before_rise) <= safe_cards + 13
        first_cards.add(drawn[0])
    assert len(first_cards) > 3


def test_an_imagined_reward_is_any_that_nobody_has_taken():
    game = Stepper(GAME, first_scenario(GAME, heroes="thrall,jaina"))
    game.state.reward_holder[4] = 0
    chance, seen = allocate(GAME.engine.chance), set()
    for key in range(60):
        interface.sample_chance(game.state, game.rules, chance, key)
        assert len(set(chance.rewards[:3])) == 3
        seen.add(chance.rewards[0])
    assert seen == set(range(9)) - {4}


@pytest.mark.parametrize("games", [800, pytest.param(3000, marks=pytest.mark.slow)])
def test_search_beats_its_guide_in_a_game_with_hidden_hands_from_either_seat(games):
    for seats, searcher in ((["search:2000", "heuristic"], "a"), (["heuristic", "search:2000"], "b")):
        winners = lichsim.run(game="tricks", seat_policy=seats, games=games, jobs=1).games["winner"].value_counts()
        assert winners[searcher] > 0.53 * winners.sum()


@pytest.mark.slow
def test_search_improves_on_the_expert():
    options = {"heroes": "tirion,jaina,sylvanas", "difficulty": "mythic"}
    assert play(GAME, "search", 200, **options)["won"].sum() > play(GAME, "expert", 200, **options)["won"].sum()


def test_search_keeps_to_its_budget_in_tricks():
    game, policy = Stepper(TRICKS, first_scenario(TRICKS)), find_policy("search:1000", TRICKS)
    game.ask(policy, context := game.context_for(policy))
    assert 500 < contest_in(context.search_scratch).effort <= 1000


@pytest.mark.slow
@pytest.mark.parametrize("budget", [1000, 5000])
def test_search_spends_about_its_budget(budget):
    game, policy = (
        Stepper(GAME, first_scenario(GAME, heroes="thrall,jaina", difficulty="mythic")),
        find_policy(f"search:{budget}", GAME),
    )
    efforts = []
    for is_decision in game.steps(find_policy("expert", GAME)):
        if is_decision:
            game.ask(policy, context := game.context_for(policy))
            efforts.append(contest_in(context.search_scratch).effort)
    spent = sorted(effort for effort in efforts if effort)
    assert budget / 2 < spent[len(spent) // 2] <= budget


def test_the_hash_of_search_covers_its_guide_and_the_guides_judge(own_registry):
    def hash_with(**changes):
        add_policy(dataclasses.replace(guide, **changes))
        return find_policy("search", TRICKS).source_hash

    def last(state, rules, legal, count, context):
        return count - 1

    guide = find_policy("heuristic", TRICKS)
    hashes = [
        hash_with(),
        hash_with(choose=last),
        hash_with(judge=lambda line, rules, start, context: 1),
        hash_with(judge=lambda line, rules, start, context: 2),
    ]
    assert len(set(hashes)) == 4
    assert hash_with() == hashes[0]


def test_search_refuses_a_game_that_shares_an_engine_but_not_its_guide():
    twin = dataclasses.replace(TRICKS, info=dataclasses.replace(TRICKS.info, default_policy="random"))
    with pytest.raises(lichsim.InputError, match="Give both games the same strongest policy"):
        find_policy("search", twin)


def test_the_name_of_search_always_states_its_budget():
    assert [find_policy(name, GAME).name for name in ("search", "Sea:0400", "search: 1_000")] == [
        "search:400",
        "search:400",
        "search:1000",
    ]


GUIDE_THAT_EVALUATES = """
from lichsim.api.policies import find_policy, register
from lichsim.games.tricks.game import GAME
from tests.support import Stepper, first_scenario

find_policy("heuristic", GAME)

@register("heuristic", game="tricks")
def even(state, rules, legal, count, context):
    context.has_scores = context.evaluates = True
    context.gain, context.effort = 1000, 1
    for index in range(count):
        context.scores[index] = 500_000
    return 0

game, policy = Stepper(GAME, first_scenario(GAME)), find_policy("search", GAME)
best = game.ask(policy, context := game.context_for(policy))
print(context.scores[best])
"""


@pytest.mark.slow
def test_with_a_guide_that_evaluates_a_rivals_gain_in_the_same_turn_counts_against_a_move():
    # A process compiles the search for one guide only.
    finished = python("-c", GUIDE_THAT_EVALUATES, cwd=ROOT)
    assert 499_000 <= int(finished.stdout) < 500_000, finished.stderr
