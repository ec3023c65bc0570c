"""Measures how often `calibrate`'s 95% ranges hold the truth, for players who are not on the skill dial.

Each player's true win rates are measured first. Records are then drawn from those rates, and fitted as the command
fits them. A range is checked at every difficulty, also at those that the record says nothing of.
"""

import dataclasses
import functools
import logging
import sys

import numpy as np

import lichsim
from lichsim.api.registry import find_game
from lichsim.experiment.groups.fit import curves_for, fit
from lichsim.experiment.groups.record import Plays, Record

RECORDS, TRUE_GAMES, SEED = 300, 4200, 1
PLAYERS = [("heuristic", 0), ("heuristic", 0.1), ("expert", 0.05), ("expert", 0.14), ("expert", 0.25)]
TABLES = [("lich-king", 3, []), ("lich-king", 2, ["jaina", "thrall"]), ("pandemic", 3, []), ("pandemic-legacy", 3, [])]
DESIGNS = {"9 on normal": {1: 9}, "9 on heroic": {2: 9}, "10 on each": {1: 10, 2: 10}, "100 on normal": {1: 100}}
"""The plays in a record, by the difficulty's place in the game's list."""


def true_rates(game, players, heroes, policy, mistakes):
    table = {"game": game.info.name, "players": players, "heroes": heroes or None, "difficulty": "all"}
    lineups = len(game.scenarios(game.boxed_content, game.options_model(players=players, heroes=heroes)))
    rows = TRUE_GAMES // lineups // game.info.games_a_row // (1 if game.info.name == "lich-king" else 2)
    games = lichsim.run(**table, policy=policy, mistakes=mistakes, games=rows, seed=SEED).games
    by_level, metadata = games.groupby("difficulty"), game.metadata(game.boxed_content)
    campaign = metadata.campaign
    rates = by_level[campaign.won].sum() / by_level[campaign.played].sum() if campaign else by_level["won"].mean()
    return rates[metadata.difficulties].to_numpy()


def coverage(record, curves, design, truth):
    """Return, for each difficulty, the share of simulated records whose range holds the true rate."""
    played = {min(place, len(truth) - 1): count for place, count in design.items()}

    @functools.cache
    def covers(wins):
        plays = [
            record.plays[0].model_copy(update={"difficulty": record.difficulties[place], "played": count, "won": won})
            for (place, count), won in zip(played.items(), wins, strict=True)
        ]
        ranges = fit(dataclasses.replace(record, plays=plays), curves).rates.values()
        return [own.low <= rate <= own.high for own, rate in zip(ranges, truth, strict=True)]

    draws = np.random.default_rng(SEED).binomial(list(played.values()), truth[list(played)], (RECORDS, len(played)))
    return np.mean([covers(tuple(wins.tolist())) for wins in draws], axis=0)


def main():
    logging.getLogger("lichsim").setLevel(logging.ERROR)
    print(f"| Table | Player | True win rates | {' | '.join(DESIGNS)} |\n|---|---|---{'|--:' * len(DESIGNS)}|")
    for name, players, heroes in (table for table in TABLES if table[0] in (sys.argv[1:] or table)):
        game = find_game(name)
        level = game.metadata(game.boxed_content).difficulties[0]
        plays = Plays(difficulty=level, players=players, heroes=heroes, played=1, won=1)
        record = Record(game, game.boxed_content, [plays])
        curves = curves_for(record)
        for policy, mistakes in PLAYERS:
            truth = true_rates(game, players, heroes, policy, mistakes)
            shares = [coverage(record, curves, design, truth) for design in DESIGNS.values()]
            cells = " | ".join(f"{100 * own.mean():.0f} ({100 * own.min():.0f})" for own in shares)
            table, rates = f"{name}, {' and '.join(heroes) or 'trios'}", ", ".join(f"{100 * own:.0f}" for own in truth)
            print(f"| {table} | `{policy}`, {mistakes:.0%} mistakes | {rates} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
