"""Measures the skill dial over all trios: each level's win rates, and how readily it uses homebrew abilities."""

import logging
import sys
from pathlib import Path

import numpy as np

import lichsim
from lichsim.api.policies import find_policy
from lichsim.api.registry import find_game
from lichsim.constants import NAMED_LEVELS, Outcome
from lichsim.experiment.groups.curves import play_every_trio, wins_and_games

GAMES = {"lich-king": (10_500, 60), "pandemic": (5250, 80), "pandemic-legacy": (10_500, 80)}
"""Each game's games for one level and difficulty, and the skill above which levels are slow and get a third."""
POLICIES = [*NAMED_LEVELS, *(f"skill:{skill}" for skill in range(0, 101, 10))]
HOMEBREW = Path(__file__).parents[1] / "experiments" / "homebrew" / "heroes.toml"


def win_rates(game, policy):
    """Yield a policy's win rate at each difficulty. A campaign has two: that of its games, and its own."""
    content, (games, slow_above) = game.boxed_content, GAMES[game.info.name]
    for level in game.metadata(content).difficulties:
        rows = play_every_trio(game, policy, games // (3 if policy.skill > slow_above else 1), 0, difficulty=level)
        yield np.divide(*wins_and_games(game, content, rows))
        if game.metadata(content).campaign:
            yield np.mean(rows["outcome"] == Outcome.WIN)


def print_dial(name):
    game = find_game(name)
    metadata = game.metadata(game.boxed_content)
    headings = ["games", "campaigns"] if metadata.campaign else metadata.difficulties
    print(f"\n| {name} | {' | '.join(headings)} |\n|---{'|--:' * len(headings)}|")
    for policy in sorted((find_policy(own, game) for own in POLICIES), key=lambda policy: policy.skill):
        label = f"`{policy.name}`" + f", {policy.skill}" * (policy.name in NAMED_LEVELS)
        print(f"| {label} | {' | '.join(f'{100 * rate:.1f}' for rate in win_rates(game, policy))} |", flush=True)


def print_uses():
    """Print how often each level uses each ability in a turn, as a share of the heuristic's uses."""
    results = lichsim.run(content=HOMEBREW, players=2, policy=[*NAMED_LEVELS, "heuristic"], games=100)
    games, game = results.games, find_game("lich-king")
    boxed, shares = game.metadata(game.boxed_content).heroes, {"boxed": [], "homebrew": []}
    for ability in (own for own in results._dataset.metadata.abilities if own.hero):
        totals = games[games["lineup"].str.contains(ability.hero)].groupby("policy")[[ability.column, "turns"]].sum()
        a_turn = totals[ability.column] / totals["turns"]
        shares["boxed" if ability.hero in boxed else "homebrew"].append(a_turn[[*NAMED_LEVELS]] / a_turn["heuristic"])
    print(f"\n| Abilities | {' | '.join(NAMED_LEVELS)} |\n|---{'|--:' * len(NAMED_LEVELS)}|")
    for kind, own in shares.items():
        cells = (f"{np.median(level):.0%} ({level.min():.0%} to {level.max():.0%})" for level in np.transpose(own))
        print(f"| {len(own)} {kind} | {' | '.join(cells)} |")


if __name__ == "__main__":
    logging.getLogger("lichsim").setLevel(logging.ERROR)
    for name in sys.argv[1:] or GAMES:
        print_dial(name)
        if name == "lich-king":
            print_uses()
