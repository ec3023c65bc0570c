"""Measures the learned players: how often Lich King's plays untidily, and how well each knows its chances.

Usage: python benchmarks/planning.py [GAME ...]. It plays every lineup of two or more, on seed 0.
"""

import sys
from collections import Counter

import numpy as np

from lichsim.api.policies import find_policy
from lichsim.engine.context import CERTAIN_WIN
from lichsim.games.lich_king.engine.codes import Event, Icon
from lichsim.games.lich_king.game import GAME
from lichsim.play.simulator import Simulator
from lichsim_policies.learned.training.curriculum import SelfPlayer, self_play_of
from lichsim_policies.lich_king.expert.training import curriculum as lich_king_training
from lichsim_policies.lich_king.scenarios import every_scenario
from lichsim_policies.pandemic.expert import curriculum as pandemic_training
from lichsim_policies.pandemic.tuning import every_lineup

CONTENT, BINS, FEWEST_GAMES = GAME.boxed_content, 10, 200
"""A bin is shown only if it holds positions from at least FEWEST_GAMES games."""
MORE_GAMES = {("lich-king", "normal"): 32, ("lich-king", "heroic"): 8}
"""Few games on these difficulties are ever in doubt, so the lower bins need so many times the games."""
TIDINESS_GAMES = 1120
STEPS = (Event.MOVE, Event.FLIGHT_PATH)


def lineups_at(content, difficulty):
    return [scenario for scenario in every_scenario(content, [difficulty]) if scenario.players > 1]


PLAYERS = {
    "lich-king": (lich_king_training.CURRICULUM, lineups_at, 11_200),
    "pandemic": (pandemic_training.CURRICULUM, every_lineup, 5460),
}
"""Each game's curriculum, lineups, and games at one difficulty."""


def predictions(name, difficulty):
    """Yield each game's predicted chances at every position that the network judges, and what came of each.

    That is the game's result less the luck of all later rolls and draws, which has the same mean and far less noise.
    """
    curriculum, lineups, games = PLAYERS[name]
    game, network = curriculum.game, curriculum.player.shipped_network()
    player, content = SelfPlayer(curriculum, self_play_of(game), network), game.boxed_content
    job, scenarios = player.job, lineups(content, difficulty)
    job.games, job.lambda_permille = 1, 1000
    for scenario in scenarios:
        records = curriculum.records_of(content, scenario)
        for _ in range(games * MORE_GAMES.get((name, difficulty), 1) // len(scenarios)):
            job.first_index += 1
            samples = player.play(records, curriculum.player.breadth)
            yield [samples[part]["win"][samples["is_judged"]] / CERTAIN_WIN for part in ("estimate", "target")]


def print_calibration(name):
    print(f"\n| {name} | " + " | ".join(f"{10 * low} to {10 * low + 10}" for low in range(BINS)) + " |")
    print("|---" + "|--:" * BINS + "|")
    for difficulty in PLAYERS[name][0].game.boxed_content.difficulties:
        counts, misses = [], []
        for chances, results in predictions(name, difficulty):
            bins = np.minimum((chances * BINS).astype(int), BINS - 1)
            counts.append(np.bincount(bins, minlength=BINS))
            misses.append(np.bincount(bins, results - chances, BINS))
        counts, misses = np.array(counts), np.array(misses)
        sizes = np.maximum(1, counts.sum(axis=0))
        gaps = misses.sum(axis=0) / sizes
        # The positions of one game share its result, so the error is taken over games.
        errors = np.sqrt(((misses - gaps * counts) ** 2).sum(axis=0)) / sizes
        cells = (
            f"{100 * gap:+.1f} ± {196 * error:.1f}" if seen >= FEWEST_GAMES else ""
            for gap, error, seen in zip(gaps, errors, np.count_nonzero(counts, axis=0), strict=True)
        )
        print(f"| {difficulty} | {' | '.join(cells)} |", flush=True)


def wastes_a_card(log):
    """Return whether a Fight card is played that removes no enemy, and sets off no ability either."""
    cards, successes, values, is_spare = list(CONTENT.cards.values()), 0, [], False
    for event, first, second, third in log:
        if event == Event.ABILITY:
            is_spare = False
        elif event in (Event.ATTEMPT, Event.TURN_OVER) and is_spare:
            return True
        elif event == Event.SYMBOLS:
            successes, values = first, []
        elif event == Event.CONVERT_BLOCK:
            successes += 1
        elif event == Event.PLAY and cards[second].icon == Icon.FIGHT.name.lower():
            values.append(cards[second].value)
        elif event == Event.SLAY and values:
            is_spare = successes + sum(values) - min(values) >= second + third * CONTENT.numbers.abomination_health
            values = []
    return is_spare


def walks_a_loop(log):
    """Return whether all the heroes come back to where they stood, when nothing but moves has happened since."""
    places, trail = {}, []
    for event, hero, space, _ in log:
        if event in STEPS:
            trail.append(places)
        elif event not in (Event.PLAY, Event.ABILITY):
            trail = []
        if event in (*STEPS, Event.HERO_PLACED, Event.DEFEAT):
            places = places | {hero: space}
        if places in trail:
            return True
    return False


def print_untidiness():
    print("| Difficulty | Games | Wastes a card | Walks a loop | Either |\n|---|--:|--:|--:|--:|")
    for difficulty in CONTENT.difficulties:
        scenarios, found, played = lineups_at(CONTENT, difficulty), Counter(), 0
        simulator = Simulator(GAME, CONTENT, scenarios[0], [find_policy("expert", GAME)])
        for scenario in scenarios:
            simulator.move_to(scenario, 0)
            for _ in range(TIDINESS_GAMES // len(scenarios)):
                log = [
                    (entry.event, entry.first, entry.second, entry.third) for entry in simulator.record(0, played)[1]
                ]
                wastes, loops, played = wastes_a_card(log), walks_a_loop(log), played + 1
                found.update(waste=wastes, loop=loops, either=wastes or loops)
        shares = (f"{found[name] / played:.1%}" for name in ("waste", "loop", "either"))
        print(f"| {difficulty} | {played:,} | {' | '.join(shares)} |", flush=True)


if __name__ == "__main__":
    for name in sys.argv[1:] or PLAYERS:
        if name == GAME.info.name:
            print_untidiness()
        print_calibration(name)
