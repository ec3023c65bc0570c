"""Measures whether the policies are fair to heroes: how often each ability is used, and what removing it does.

A hero plays in every trio with two boxed heroes, at the difficulty where the policy wins nearest to half its games.
Give heroes' keys as arguments to measure only those.
"""

import itertools
import sys
from pathlib import Path

from paired import in_points

import lichsim
from lichsim.experiment.layers import read_content
from lichsim.games.lich_king.game import GAME

SETTINGS = {"heuristic": {"difficulty": "heroic", "games": 3000}, "expert": {"difficulty": "mythic", "games": 200}}
HOMEBREW = Path(__file__).parents[1] / "experiments" / "homebrew" / "heroes.toml"
CONTENT = read_content(GAME, [HOMEBREW])


def print_rows(hero: str) -> None:
    """Print a row of the Markdown table for each of a hero's abilities."""
    others = [key for key in GAME.boxed_content.heroes if key != hero]
    lineups = [[hero, *pair] for pair in itertools.combinations(others, 2)]
    abilities = [placed for placed in CONTENT.abilities if placed.keys[:2] == ("heroes", hero)]
    variants = {placed.key: {"remove": placed.path} for placed in abilities}
    runs = [
        lichsim.run(content=HOMEBREW, variants=variants, heroes=lineups, policy=policy, **settings)
        for policy, settings in SETTINGS.items()
    ]
    for placed in abilities:
        cells = []
        for results in runs:
            uses = f"{results.where(variant='base').games[placed.column].mean():.2g}" if placed.column else ""
            cells += [uses, *in_points(results.where(variant=["base", placed.key]).compare("variant"))]
        print(f"| {placed.bearer.name} | {placed.name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    headings = [f"`{policy}`: {what}" for policy in SETTINGS for what in ("uses a game", "without it")]
    print(f"| Hero | Ability | {' | '.join(headings)} |\n|---|---{'|--:' * len(headings)}|")
    for key in sys.argv[1:] or CONTENT.heroes:
        print_rows(key)
