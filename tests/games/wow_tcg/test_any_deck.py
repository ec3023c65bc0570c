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
    """Twelve tables in a row hold every card."""
    rng, names = random.Random(number), "abcdef"[:players]
    decks = {}
    for seat, name in enumerate(names):
        own = SUPPORTED[(2 * number + seat) % 24 :: 24] + rng.sample(SUPPORTED, 8)
        decks[name] = Deck.model_construct(hero=rng.choice(list(BOX.heroes)), cards=dict.fromkeys(own, 3), name=name)
    teams = [list(names[::2]), list(names[1::2])] if players % 2 == 0 and number % 2 else []
    settings = {"seating": "random", "decks": dict(zip(names, names, strict=True)), "teams": teams}
    return BOX.model_copy(update={"decks": decks}), Scenario(tuple(names), players, settings=settings)


@pytest.mark.parametrize("policy", ["random", "heuristic"])
@pytest.mark.parametrize("players", [2, 3, 4, 6])
def test_games_end(policy, players):
    capped = 0
    for number in range(12):
        content, table = jumble(number, players)
        rows = Simulator(GAME, content, table, [find_policy(policy, GAME)] * players).play(0, 0, 120 // players)
        capped += (rows["outcome"] == Outcome.CAPPED).sum()
    assert capped == 0


@pytest.mark.parametrize("number", range(12))
def test_no_card_appears_or_vanishes(number):
    content, table = jumble(number, 2 + number % 2)
    stepper = Stepper(GAME, table, content)
    at_start = pieces(stepper)
    for _ in itertools.islice(stepper.steps(find_policy("heuristic", GAME)), 700):
        assert pieces(stepper) == at_start
