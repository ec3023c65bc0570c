"""Compares random play with OpenSpiel's native random Hanabi, in turns within one run. It needs `open_spiel`.

Hanabi is another game, so only decisions can be compared. A decision is a player's choice. Deals and rolls are not
counted, and in lichsim neither are choices with one option.
"""

import statistics
import time

import pyspiel
from speed import SETTINGS, time_round

from lichsim.api.policies import find_policy
from lichsim.api.registry import find_game
from lichsim.play.simulator import Simulator

ROUNDS, HANABI_GAMES, OUR_GAMES = 9, 3000, 40_000


def hanabi_decisions_a_second(game: pyspiel.Game, seed: int) -> float:
    bots = [pyspiel.make_uniform_random_bot(player, seed + player) for player in range(game.num_players())]
    states = [game.new_initial_state() for _ in range(HANABI_GAMES)]
    start = time.process_time()
    for number, state in enumerate(states):
        pyspiel.evaluate_bots(state, bots, seed * HANABI_GAMES + number)
    seconds = time.process_time() - start
    return sum(step.player >= 0 for state in states for step in state.full_history()) / seconds


if __name__ == "__main__":
    game = find_game("lich-king")
    scenarios = game.scenarios(game.boxed_content, game.options_model(**SETTINGS["reference table"]))
    simulators = [
        Simulator(game, game.boxed_content, scenario, [find_policy("random", game)]) for scenario in scenarios
    ]
    hanabi = pyspiel.load_game("hanabi")
    rounds = [
        (1e9 / time_round(simulators, seed, OUR_GAMES)[1], hanabi_decisions_a_second(hanabi, seed))
        for seed in range(ROUNDS)
    ]
    ours, theirs = map(statistics.median, zip(*rounds, strict=True))
    ratio = statistics.median(one / other for one, other in rounds)
    print(f"Decisions per CPU-second: lichsim {ours:,.0f}, Hanabi {theirs:,.0f}. The median ratio is {ratio:.1f}.")
