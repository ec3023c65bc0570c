"""How fast do the environments step? Times only their own calls, on one core, under random legal actions."""

import logging
import statistics
import time

import numpy as np

import lichsim
from lichsim.api.registry import game_names

BATCH, ROUNDS, STEPS = 1024, 7, 60


def batched_rate(env, rng):
    step, rates = env.reset(seed=0), []
    for _ in range(ROUNDS):
        seconds = 0.0
        for _ in range(STEPS):
            actions = (rng.random(step.masks.shape, np.float32) * step.masks + step.masks).argmax(axis=1)
            start = time.process_time()
            step = env.step(actions)
            seconds += time.process_time() - start
        rates.append(BATCH * STEPS / seconds)
    return statistics.median(rates)


def single_rate(env, rng):
    steps, start = 0, time.process_time()
    while steps < 5000:
        env.reset(seed=steps)
        for _ in env.agent_iter():
            _, _, terminated, truncated, info = env.last()
            legal = info["action_mask"].nonzero()[0]
            env.step(None if terminated or truncated else legal[rng.integers(len(legal))])
            steps += 1
    return steps / (time.process_time() - start)


def main():
    logging.getLogger("lichsim").setLevel(logging.ERROR)
    print(f"| Game | Actions | Bytes an observation | Steps per CPU-second, {BATCH:,} at once | One at a time |")
    print("|---|--:|--:|--:|--:|")
    for name in game_names():
        env, rng = lichsim.env(name, batch=BATCH), np.random.default_rng(0)
        rates = (
            f"{float(f'{rate:.2g}'):,.0f}" for rate in (batched_rate(env, rng), single_rate(lichsim.env(name), rng))
        )
        print(
            f"| `{name}` | {env.action_count:,} | {env.observation_dtype.itemsize:,} | {' | '.join(rates)} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
