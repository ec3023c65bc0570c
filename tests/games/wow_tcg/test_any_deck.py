"""Decks of any cards at all, whatever their class, play to the end with bounds checks on."""

import itertools
import random

import pytest

from lichsim.api.policies import find_policy
from lichsim.api.scenarios import Scenario
from lichsim.constants import Outcome
from lichsim.games.wow_tcg.content.schema import Deck
from lichsim.games.wow_tcg.game import GAME
from lichsim.play.simulator import Simulator
from tests.games.wow_tcg.profile import pieces
from tests.support import Stepper

BOX = GAME.boxed_content
SUPPORTED = [key for key, card in BOX.cards.items() if not card.unsupported]


def jumble(number, players):
    """Return content and a scenario with decks of arbitrary cards. Twelve numbers in a row cover every card."""
    rng, names = random.Random(number), "abcdef"[:players]
    decks = {}
    for seat, name in enumerate(names):
        cards = SUPPORTED[(2 * number + seat) % 24 :: 24] + rng.sample(SUPPORTED, 8)
        decks[name] = Deck.model_construct(hero=rng.choice(list(BOX.heroes)), cards=dict.fromkeys(cards, 3), name=name)
    teams = [list(names[::2]), list(names[1::2])] if players % 2 == 0 and number % 2 else []
    settings = {"seating": "random", "decks": dict(zip(names, names, strict=True)), "teams": teams}
    return BOX.model_copy(update={"decks": decks}), Scenario(tuple(names), players, settings=settings)


@pytest.mark.parametrize("policy", ["random", "heuristic"])
@pytest.mark.parametrize("players", [2, 3, 4, 6])
@pytest.mark.parametrize("seats_played", [12, pytest.param(120, marks=pytest.mark.slow)])
def test_games_end(policy, players, seats_played):
    capped = 0
    for number in range(12):
        content, scenario = jumble(number, players)
        rows = Simulator(GAME, content, scenario, [find_policy(policy, GAME)] * players).play(
            0, 0, seats_played // players
        )
        capped += (rows["outcome"] == Outcome.CAPPED).sum()
    assert capped == 0


@pytest.mark.parametrize("number", [0, 1, *(pytest.param(number, marks=pytest.mark.slow) for number in range(2, 12))])
def test_no_card_appears_or_vanishes(number):
    content, scenario = jumble(number, 2 + number % 2)
    stepper = Stepper(GAME, scenario, content)
    at_start = pieces(stepper)
    for _ in itertools.islice(stepper.steps(find_policy("heuristic", GAME)), 700):
        assert pieces(stepper) == at_start
