"""Fits the adjustments by which the card game's heuristic corrects its reading of each boxed card.

In each pair of games, every card of both decks has its adjustments nudged one way and then the other, on the same deal.
Over many varied decks, the nudges that went with more wins are followed. It takes about ten minutes on two cores, and
goes on from the shipped adjustments. Train `expert` again afterwards, since its lines are the heuristic's.
"""

import functools
import sys
from concurrent.futures import ProcessPoolExecutor

import numpy as np

from lichsim.api.policies import find_policy
from lichsim.api.training import FIRST_TRAINING_SEED
from lichsim.constants import Outcome
from lichsim.engine.records import dtype_of
from lichsim.games.wow_tcg.game import GAME
from lichsim.play.simulator import Simulator
from lichsim_policies.wow_tcg.adjustments import MOST_CARDS, MOST_UNITS, SHIPPED, UNIT, packed, shipped
from lichsim_policies.wow_tcg.varied_decks import DUEL, DeckMaker

ROUNDS, TASKS, DUELS, PAIRS, GAMES = 40, 8, 60, 8, 8
"""These count the rounds, a round's tasks, a task's duels, a duel's pairs of nudges, and a nudge's games."""
NUDGES = np.array([110, 220, 160])
"""The sizes of the nudges, in points. They shrink to half by the last round, and the steps to a quarter."""
STEP, DECAY = 0.28, 0.01
"""A slope of one standard error moves an adjustment by this share of its nudge. Each round also takes a share off."""
KEYS = list(GAME.boxed_content.cards)


@functools.cache
def _tools() -> tuple[DeckMaker, Simulator]:
    maker = DeckMaker(GAME.boxed_content)
    return maker, Simulator(GAME, maker.with_decks(*maker.decks[:2]), DUEL, [find_policy("heuristic", GAME)] * 2)


def _slopes(adjustments: np.ndarray, nudges: np.ndarray, seed: int) -> np.ndarray:
    """Play one task. Return, for each adjustment, the wins that went with nudging it up, and their squares."""
    (maker, simulator), rng = _tools(), np.random.RandomState(seed)
    usual = np.array(simulator.policies[0].parameters(maker.content, DUEL), np.int32)[:-MOST_CARDS]
    sums = np.zeros((2, *adjustments.shape))
    for duel in range(DUELS):
        decks = [maker.deck(rng, most_changes) for most_changes in (2, 2 * (duel % 2))]
        simulator.rules = GAME.build_rules(maker.with_decks(*decks), DUEL)
        places = [[KEYS.index(key) for key in deck.cards] for deck in decks]
        for pair in range(PAIRS):
            signs, wins = 2 * rng.randint(2, size=(2, *adjustments.shape)) - 1, []
            for way in (1, -1):
                for seat in range(2):
                    simulator.set_parameters(
                        seat, np.concatenate([usual, packed(adjustments + way * nudges * signs[seat])])
                    )
                rows = np.empty(GAMES, dtype_of(GAME.engine.row))
                simulator.play_into(rows, FIRST_TRAINING_SEED + seed, GAMES * (duel * PAIRS + pair))
                wins.append(np.count_nonzero(rows["outcome"] == Outcome.WIN))
            for seat, lead in enumerate((wins[0] - wins[1], wins[1] - wins[0])):
                sums[0, places[seat]] += lead * signs[seat, places[seat]]
                sums[1, places[seat]] += lead**2
    return sums


def main() -> None:
    """Fit the adjustments, and write them after each round."""
    rounds = int(sys.argv[1]) if sys.argv[1:] else ROUNDS
    adjustments = np.array([shipped().get(key, [0, 0, 0]) for key in KEYS], float)
    cards = GAME.boxed_content.cards.values()
    applies = np.array([[card.type != "quest"] * 2 + [any(own.when == "use" for own in card.powers)] for card in cards])
    _tools()  # This compiles the game once, before the workers want it.
    with ProcessPoolExecutor() as workers:
        for number in range(rounds):
            scale, seeds = 1 - number / rounds / 2, range((rounds + number) * TASKS, (rounds + number + 1) * TASKS)
            slopes, squares = sum(workers.map(functools.partial(_slopes, adjustments, NUDGES * scale * applies), seeds))
            step = STEP * scale**2 * NUDGES * np.clip(slopes / np.sqrt(squares + 1), -3, 3)
            adjustments = np.clip((1 - DECAY) * adjustments + step * applies, -UNIT * MOST_UNITS, UNIT * MOST_UNITS)
            rows = (UNIT * np.rint(adjustments / UNIT)).astype(int).tolist()
            lines = [f"{key} = {row}" for key, row in zip(KEYS, rows, strict=True)]
            heading = "# Points for holding, playing and using each card, from tools/fit_card_adjustments.py."
            SHIPPED.write_text("\n".join([heading, *lines, ""]), encoding="utf-8")
            print(f"Round {number + 1} of {rounds}", flush=True)


if __name__ == "__main__":
    main()
