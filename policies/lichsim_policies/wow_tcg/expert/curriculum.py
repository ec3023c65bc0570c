"""Chooses the duels that the expert's network trains on: of the content's decks, as they are or with other cards."""

import functools
from collections.abc import Callable

import numpy as np

from lichsim.games.wow_tcg.content.schema import Content
from lichsim.games.wow_tcg.game import GAME
from lichsim_policies.learned.network import A_NAT
from lichsim_policies.learned.planner import Settings
from lichsim_policies.learned.training.curriculum import Curriculum, TrainingScenario
from lichsim_policies.learned.training.schedule import trainer_for
from lichsim_policies.wow_tcg.expert.parameters import PLAYER
from lichsim_policies.wow_tcg.varied_decks import DUEL, DeckMaker

Rng = np.random.RandomState
TEACHER = Settings(width=6, prior_gap=5 * A_NAT, slack_percent=0, trust_permille=2)
MOST_DUELS = 2000
CHANGED_PERCENT = 50
MOST_CARDS_CHANGED = 6


def _scenarios(content: Content, rounds: int, rng: Rng) -> Callable[[Rng], TrainingScenario]:
    """Return a function that picks a duel. Half are mirror matches, since close games teach more."""
    maker, seed = DeckMaker(content), rng.randint(1 << 30)

    @functools.cache
    def duel(number: int) -> TrainingScenario:
        own = Rng([seed, number])
        one, other = (maker.deck(own, MOST_CARDS_CHANGED * (own.randint(100) < CHANGED_PERCENT)) for _ in range(2))
        return CURRICULUM.records_of(maker.with_decks(one, one if own.randint(2) else other), DUEL)

    return lambda rng: duel(rng.randint(min(MOST_DUELS, 20 * rounds)))


CURRICULUM = Curriculum(GAME, PLAYER, TEACHER, _scenarios)
TRAINER = trainer_for(CURRICULUM, games=384_000)
