"""Looking at a deck, in real games with real shuffles: it tells the truth, changes no odds, and shows no more."""

import random
from collections import Counter

import pytest
from scipy.stats import chi2_contingency

import lichsim
from lichsim.engine.decks import FIRST_SPECIAL
from lichsim.games.lich_king.display.moves import card_names
from lichsim.games.lich_king.engine.codes import Event
from lichsim.games.lich_king.game import GAME
from tests.games.lich_king import profile
from tests.games.lich_king.scene import load_content
from tests.support import Stepper, first_scenario

LOOKS = [
    {"deck": "scourge", "amount": 4, "bury": 1, "reorder": True},
    {"deck": "scourge", "amount": 2, "from_bottom": True, "reorder": True},
    {"deck": "hero", "amount": 5, "take": 1, "bury": 2, "reorder": True},
    {"deck": "hero", "amount": 3, "from_bottom": True, "take": 1},
]


def looking(*looks):
    abilities = {
        f"look{n}": {"when": "turn_start", "who": "all", "effects": [{"do": "look", **look}]}
        for n, look in enumerate(looks)
    }
    return {"heroes": {"jaina": {"abilities": abilities}}}


def game_with(changes, index=0):
    content = load_content(changes)
    return Stepper(GAME, first_scenario(GAME, content, heroes="jaina,tirion", difficulty="beginner"), content, 0, index)


def view_of(game):
    return GAME.presenter.viewer(game.content, game.table).view(game.state, 0, {})


def random_steps(game, rng):
    while not game.is_over:
        yield
        game.apply(game.legal[rng.randrange(len(game.actions()))])


@pytest.mark.parametrize("looks", [*([look] for look in LOOKS), LOOKS], ids=str)
def test_no_card_is_lost_or_doubled(looks):
    game, rng = game_with(looking(*looks)), random.Random(0)
    for index in range(8):
        game.restart(0, index)
        at_first = profile.pieces(game)
        for _ in random_steps(game, rng):
            assert profile.pieces(game) == at_first


def test_the_cards_that_are_seen_are_those_that_come():
    game, rng, checked = game_with(looking({"deck": "hero", "amount": 2}, {"amount": 2})), random.Random(0), 0
    names, spaces = card_names(game.content), [space.name for space in game.content.spaces.values()]
    for index in range(20):
        game.restart(0, index)
        view, turn = view_of(game), game.state.turn
        seen, layers = view.seen_hero_cards[0], [set(layer) for layer in view.scourge_deck[:2]]
        drawn, revealed = len(game.events(Event.DRAW)), len(game.events(Event.SCOURGE_CARD))
        for _ in random_steps(game, rng):
            if game.state.turn > turn:
                break
        cards = [card for _, card, _ in game.events(Event.DRAW)[drawn:]][:2]
        assert Counter(names[card] for card in cards) == Counter(seen[: len(cards)])
        if len(cards) == 2 and max(cards) < FIRST_SPECIAL:
            assert [{spaces[space]} for space, _, _ in game.events(Event.SCOURGE_CARD)[revealed:][:2]] == layers
            checked += 1
    assert checked > 5


def test_a_look_shows_its_cards_and_leaves_the_rest_unknown():
    game = game_with(looking({"deck": "hero", "amount": 3}, {"amount": 2}))
    view = view_of(game)
    assert (list(map(len, view.seen_hero_cards)), list(map(len, view.scourge_deck))) == ([3, 0], [1, 1, 19])


def test_looking_changes_no_odds():
    plain, looked = (
        lichsim.run(heroes="jaina,tirion", policy="random", games=4000, seed=seed, jobs=1, set=changes).games
        for seed, changes in enumerate(
            [
                {},
                looking(
                    {"deck": "hero", "amount": 8}, {"deck": "hero", "amount": 8, "from_bottom": True}, {"amount": 8}
                ),
            ]
        )
    )
    for column in ("turns", "despair_overrun"):
        low, high = plain[column].quantile([0.02, 0.98])
        counts = [games[column].clip(low, high).value_counts().sort_index().tolist() for games in (plain, looked)]
        assert chi2_contingency(counts).pvalue > 0.001
