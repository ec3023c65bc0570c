"""Plays every card of the card game against a blank, to show that `heuristic` uses each and is harmed by none.

A card goes into a shipped deck that holds it, or else as four copies into one that may. That deck meets every shipped
deck, with the card and with blanks in its place, on the same seeds. A card that looks worse than a blank is played
again on fresh seeds, and that result stands. One that is never used is played again by a bot that is made keen on it,
to see whether leaving it is right. The rows go to results/published/cards-against-blanks.csv.

Give the keys of some cards to play only those, and write nothing.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd

from lichsim.api.policies import find_policy
from lichsim.api.scenarios import Scenario
from lichsim.constants import Outcome
from lichsim.games.wow_tcg.content.legality import may_include
from lichsim.games.wow_tcg.content.numbering import CardNumbers
from lichsim.games.wow_tcg.content.schema import Content, Deck
from lichsim.games.wow_tcg.engine.codes import SPAN, Event
from lichsim.games.wow_tcg.game import GAME
from lichsim.play.simulator import Simulator
from lichsim_policies.wow_tcg.adjustments import MOST_CARDS, packed

GAMES, GAMES_AGAIN, WATCHED = 100, 500, 14
"""These are the games against each opponent: at first, for a suspect card, and watched to count its uses."""
SUSPECT, CLEAR = 1.0, 3.0
"""A card is suspect, or clearly worse, if it is this many standard errors below a blank."""
OUT = Path(__file__).parents[1] / "results" / "published" / "cards-against-blanks.csv"
KEEN = (0, 300, 300)


def host_of(content: Content, card: str) -> tuple[str, Deck]:
    """Return a deck that may hold a card. If no shipped one may, one gets another hero and borrows allies for it."""
    decks = sorted(content.decks.items(), key=lambda own: (card not in own[1].cards, own[1].ours))
    for key, deck in decks:
        if may_include(content, deck.hero, card):
            return key, deck
    hero = next(hero for hero in content.heroes if may_include(content, hero, card))
    wanted, cards = content.heroes[hero].hero_class, dict[str, int]()
    for _, deck in sorted(decks, key=lambda own: content.heroes[own[1].hero].hero_class != wanted):
        is_own = not cards
        for key, copies in deck.cards.items():
            if may_include(content, hero, key) and (is_own or content.cards[key].type == "ally"):
                cards.setdefault(key, min(copies, content.numbers.deck_size - sum(cards.values())))
    return hero, Deck(name=hero, hero=hero, cards={key: copies for key, copies in cards.items() if copies})


def make_keen(simulator: Simulator, card: str) -> None:
    """Have the first player hold a card as its rows suggest, and play and use it far more readily."""
    parameters = np.array(simulator.policies[0].parameters(simulator.content, simulator.scenario), np.int32)
    parameters[list(simulator.content.cards).index(card) - MOST_CARDS] = packed(np.array([KEEN]))[0]
    simulator.set_parameters(0, parameters)


def measure(card: str, games: int, seed: int, is_keen: bool = False) -> dict[str, object]:
    """Return a card's row."""
    box, policies = GAME.boxed_content, [find_policy("heuristic", GAME)] * 2
    name, host = host_of(box, card)
    content, gains, uses = box.model_copy(update={"decks": box.decks | {"host": host}}), [], 0
    for number, opponent in enumerate(box.decks):
        settings = {"seating": "random", "decks": {}, "teams": [], "slot": [card] * (card not in host.cards)}
        scenarios = [Scenario(("host", opponent), 2, settings=settings | {"blank": blank}) for blank in (None, card)]
        with_card, with_blank = (Simulator(GAME, content, scenario, policies) for scenario in scenarios)
        if is_keen:
            make_keen(with_card, card)
        wins = [own.play(seed, number * games, games)["outcome"] == Outcome.WIN for own in (with_card, with_blank)]
        # Two games in a row share a deal.
        gains.append((wins[0].astype(int) - wins[1]).reshape(-1, 2).mean(axis=1))
        own = next(own for own, key in CardNumbers(content, scenarios[0]).keys.items() if key == card and own < SPAN)
        for index in range(WATCHED):
            uses += sum((entry.event, entry.first) == (Event.LINK, own) for entry in with_card.record(seed, index)[1])
    pairs = np.concatenate(gains)
    return {
        "card": card,
        "deck": name,
        "games": 2 * len(pairs),
        "uses_a_game": round(uses / WATCHED / len(box.decks), 2),
        "points_over_a_blank": round(100 * pairs.mean(), 1),
        "standard_error": round(100 * pairs.std() / len(pairs) ** 0.5, 2),
    }


def judged(card: str) -> dict[str, object]:
    """Return a card's row, from more and fresh games if it looks worse than a blank."""
    row = measure(card, GAMES, 0)
    if row["points_over_a_blank"] < -SUSPECT * row["standard_error"]:
        row = measure(card, GAMES_AGAIN, 1)
    if row["points_over_a_blank"] < -CLEAR * row["standard_error"]:
        return row | {"verdict": "worse", "why": ""}
    if row["uses_a_game"]:
        return row | {"verdict": "used", "why": ""}
    keen = measure(card, GAMES, 2, is_keen=True)
    points, is_missed = keen["points_over_a_blank"], keen["points_over_a_blank"] > CLEAR * keen["standard_error"]
    meaning = "it is missed" if is_missed else "a resource is its best use here"
    why = f"A bot that is keen on it is {points:+} points from a blank, so {meaning}."
    why = why if keen["uses_a_game"] else "Even a bot that is keen on it finds nothing for it to do in this deck."
    return row | {"verdict": "missed" if is_missed else "rightly unused", "why": why}


def main() -> None:
    """Print the cards that are missed or worse than a blank, and the counts for docs/benchmarks.md."""
    cards = sys.argv[1:] or list(GAME.boxed_content.cards)
    measure(cards[0], 2, 0)  # This compiles the game once, before the workers want it.
    with ProcessPoolExecutor() as workers:
        table = pd.DataFrame(workers.map(judged, cards))
    if not sys.argv[1:]:
        table.to_csv(OUT, index=False)
    print((table if sys.argv[1:] else table[table["verdict"].isin(["worse", "missed"])]).to_string(index=False))
    print(table["verdict"].value_counts().to_string())


if __name__ == "__main__":
    main()
