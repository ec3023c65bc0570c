"""Measures stepping from Python: `python benchmarks/stepping.py [GAME ...]`, with NUMBA_BOUNDSCHECK unset.

Times are CPU time, and each is the best of several rounds. A step is `legal_actions`, `random.choice` and `apply`,
and its time includes starting new games. A clone shares its original's memory until one of them changes, so a clone
is also timed with its first step. It is then either dropped, as in a rollout, or kept, as in a tree of states.
"""

import gc
import logging
import random
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor

import psutil

import lichsim
from lichsim.api.registry import game_names
from lichsim.play.state import PlayableGame, State

ROUNDS = 5
STEPS = 20_000
POSITIONS = 200
KEPT_CLONES = 10_000


def microseconds(work: Callable[[], int]) -> float:
    """Return the least CPU time of one item of `work`, which returns how many items it did."""
    times = []
    for _ in range(ROUNDS):
        start = time.process_time()
        items = work()
        times.append((time.process_time() - start) / items)
    return min(times) * 1e6


def play_at_random(game: PlayableGame, least_steps: int, in_words: bool = False) -> int:
    """Play whole games until so many steps are taken, and return how many were."""
    choose, steps, index = random.Random(0).choice, 0, 0
    while steps < least_steps:
        state = game.new_game(index=index)
        while not state.is_terminal():
            action = choose(state.legal_actions())
            if in_words:
                str(action)
            state.apply(action)
            steps += 1
        index += 1
    return steps


def sample_positions(game: PlayableGame) -> list[State]:
    """Return about every tenth position of some games of random play."""
    rng, positions, state = random.Random(0), [], game.new_game()
    while len(positions) < POSITIONS:
        if state.is_terminal():
            state = game.new_game(rng.randrange(1000))
        if rng.random() < 0.1:
            positions.append(state.clone())
        state.apply(rng.choice(state.legal_actions()))
    return positions


def stepped_clone(state: State) -> State:
    """Return a clone that has taken one step, and so has memory of its own."""
    clone = state.clone()
    clone.apply(0)
    return clone


def repeat(work: Callable[[State], object], positions: list[State]) -> int:
    """Call `work` many times for each position, dropping each result at once. Return how many calls were made."""
    for state in positions:
        for _ in range(50):
            work(state)
    return 50 * len(positions)


def clone_and_keep(positions: list[State]) -> tuple[float, float]:
    """Return the microseconds and the kilobytes that each of many stepped clones takes if all of them are kept."""
    gc.collect()
    memory, start = psutil.Process().memory_info().rss, time.process_time()
    kept = [stepped_clone(state) for state in positions for _ in range(KEPT_CLONES // len(positions))]
    seconds = time.process_time() - start
    return seconds / len(kept) * 1e6, (psutil.Process().memory_info().rss - memory) / len(kept) / 1000


def measure(name: str) -> str:
    """Return one game's line of the table."""
    logging.getLogger("lichsim").setLevel(logging.ERROR)
    game = lichsim.make(name)
    positions = sample_positions(game)
    step = microseconds(lambda: play_at_random(game, STEPS))
    step_in_words = microseconds(lambda: play_at_random(game, STEPS // 20, in_words=True))
    clone = microseconds(lambda: repeat(State.clone, positions))
    clone_and_step = microseconds(lambda: repeat(stepped_clone, positions))
    kept_time, kept_size = clone_and_keep(positions)
    resample = microseconds(lambda: repeat(lambda state: state.clone().resample(1), positions))
    return (
        f"| `{name}` | {round(1e6 / step, -3):,.0f} | {round(1e6 / step_in_words, -2):,.0f} | {clone:.1f} "
        f"| {clone_and_step:.1f} | {resample:.1f} | {kept_time:.0f} µs, {kept_size:.0f} kB |"
    )


def main(*names: str) -> None:
    """Print the table for the games named, or for all of them."""
    print("| Game | Steps a second | With words | `clone`, µs | With `apply` | With `resample` | Stepped, kept |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name in names or game_names():
        # In a fresh process, no game can reuse the memory that an earlier one freed.
        with ProcessPoolExecutor(1) as process:
            print(process.submit(measure, name).result(), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
