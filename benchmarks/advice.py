"""How good is advice? Holds `advise` against long rollouts on other luck, and times the whole command.

python benchmarks/advice.py [accuracy] [waiting]
"""

import itertools
import logging
import random
import statistics
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

from lichsim.api.policies import find_policy
from lichsim.api.registry import find_game
from lichsim.play.live_game import Bots, LiveGame
from lichsim.play.rollouts import Request, Rollouts
from lichsim.play.stepper import Stepper
from lichsim.testing import first_scenario
from lichsim.workflows.advice.estimates import priced, without_luck
from lichsim.workflows.advice.ranking import WORK, rank_moves

TABLES = [
    ("lich-king", "regular", ["beginner", "normal", "heroic", "mythic"], 140, 2.5),
    ("lich-king", "expert", ["mythic"], 20, 4),
    ("pandemic", "regular", ["introductory", "standard", "heroic"], 40, 6),
]
"""Each has a game, a group, difficulties, a number of positions, and the long rollouts' work in answers."""
SCREENING, RIVALS = 0.6, 3
EXAMPLES = sorted((Path(__file__).parents[1] / "experiments/positions").glob("*.toml"))


def position_in(game, policy, difficulty, seed):
    """Return the stepper of a random trio, and a random choice of action in a game that the policy played."""
    rng, content = random.Random(seed), game.boxed_content
    trio = rng.choice(list(itertools.combinations(getattr(content, game.info.hero_table), 3)))
    stepper = Stepper(game, content, first_scenario(game, heroes=list(trio), difficulty=difficulty))
    live, bots, decisions = LiveGame(stepper), Bots(game, content, stepper.scenario, [policy]), []
    live.start(seed)
    bots.begin(seed)
    while not live.is_over:
        decision = live.decision()
        decisions += [decision] * (game.positions.is_writable(decision.state) and live.view().actions_left > 0)
        live.apply(bots.choose(decision))
    return stepper, rng.choice(decisions)


def long_rollouts(rollouts, decision, advised, work, rng):
    """Return the chances of the advised move, of the best by other rollouts, and of one at random, with their noise."""
    request, price = priced(rollouts, Request(decision.state, 0, 0, has_opener=True))

    def played(places, first, work):
        games = int(np.clip(work / len(places) / price, 8, 30_000))
        samples = rollouts.play([request._replace(first=first, games=games, choice=place) for place in places])
        return dict(zip(places, without_luck(samples), strict=True))

    screened = played(range(len(decision.legal)), 10**6, SCREENING * WORK)
    best = sorted(screened, key=lambda place: -screened[place].mean())[:RIVALS]
    found = played(sorted({advised, *best, other := rng.choice(list(screened))}), 0, work * WORK)
    return {place: (own.mean(), own.var() / len(own)) for place, own in found.items()}, other


def accuracy():
    print(
        "| Game, group | Positions | Best move: error, within 3 | Any move: error, within 3 | Range holds it "
        "| Cost | Over 3 | Noise |"
    )
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    every = []
    for name, level, difficulties, positions, work in TABLES:
        game, rows = find_game(name), []
        policy = find_policy(level, game)
        for seed in range(len(every), len(every) + positions):
            stepper, decision = position_in(game, policy, difficulties[seed % len(difficulties)], seed)
            ours, others = (
                Rollouts(game, stepper.content, stepper.scenario, policy, seed=own) for own in (0, seed + 1)
            )
            moves = {move.place: move.chance for move in rank_moves(ours, decision).moves}
            advised = next(iter(moves))
            truth, other = long_rollouts(others, decision, advised, work, random.Random(seed))
            rate, noise = truth[other]
            # The long rollouts have a range of their own, which the test of ours allows for.
            reach = np.hypot(
                [moves[other].win_rate - moves[other].ci_low, moves[other].ci_high - moves[other].win_rate],
                1.96 * noise**0.5,
            )
            errors = [100 * (moves[place].win_rate - truth[place][0]) for place in (advised, other)]
            is_held = -reach[0] - 1e-9 <= rate - moves[other].win_rate <= reach[1] + 1e-9
            cost = 100 * (max(own for own, _ in truth.values()) - truth[advised][0])
            rows.append([*errors, is_held, cost, 100 * noise**0.5])
            print(seed, len(moves), f"{truth[advised][0]:.2f}", np.round(rows[-1], 2), file=sys.stderr, flush=True)
        every += rows
        print_row(f"{game.info.title}, `{level}`", np.array(rows))
    print_row("All", np.array(every))


def print_row(label, rows):
    errors = [f"{np.abs(own).mean():.1f}, {(np.abs(own) <= 3).mean():.0%}" for own in rows.T[:2]]
    held, cost, noise = rows.T[2:]
    rest = [f"{held.mean():.0%}", f"{cost.mean():.2f}", f"{(cost > 3).mean():.0%}", f"{noise.mean():.1f}"]
    print(f"| {label} | {len(rows)} | {' | '.join([*errors, *rest])} |", flush=True)


def waiting():
    print("| Example position | Seconds by the clock, median of 5 (range) |\n|---|--:|")
    for path in EXAMPLES:
        taken = []
        for _ in range(6):
            start = time.perf_counter()
            subprocess.run([sys.executable, "-m", "lichsim", "advise", path], check=True, capture_output=True)
            taken.append(time.perf_counter() - start)
        warm = taken[1:]
        print(f"| `{path.name}` | {statistics.median(warm):.1f} ({min(warm):.1f} to {max(warm):.1f}) |", flush=True)


if __name__ == "__main__":
    logging.getLogger("lichsim").setLevel(logging.ERROR)
    for part in (accuracy, waiting):
        if part.__name__ in (sys.argv[1:] or [part.__name__]):
            part()
