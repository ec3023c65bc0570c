"""Tuning the heuristic's weights with CMA-ES: `python -m lichsim_policies.lich_king.tuning`.

Needs the `train` extra. Every generation plays fresh games, from seeds that no published figure uses.
"""

import functools
import warnings
from pathlib import Path
from typing import Annotated, Any

import joblib
import numpy as np
import typer

from lichsim.core.game import Outcome
from lichsim.core.policies import find_policy
from lichsim.core.simulator import Simulator
from lichsim.games.lich_king.game import GAME
from lichsim.games.lich_king.options import Options
from lichsim_policies.lich_king.weights import WEIGHT_NAMES, parameters_from, shipped_weights

FIRST_TRAINING_SEED = 1 << 40
TABLES_A_GENERATION = 24
SHARE_FOR_PROGRESS = 0.3
"""Quests done count for this much of the score, so that lost games still teach something."""
COST_A_TURN = 0.004
"""Among equally safe ways to win, the shorter is preferred: it simulates faster."""
_OFFSET = 20
"""Weights are searched as log(weight + offset), which lets a small one reach 0."""


@functools.cache
def _simulators() -> list[Simulator]:
    content = GAME.boxed_content
    tables = GAME.tables(content, Options(players=[1, 2, 3, 4, 5], difficulty=["beginner", "normal", "heroic"]))
    return [Simulator(GAME, content, table, [find_policy("heuristic", GAME.name)]) for table in tables]


def _weights_at(point: Any) -> dict[str, int]:
    values = np.clip(np.rint(np.exp(point) - _OFFSET), 0, 4000)
    return dict(zip(WEIGHT_NAMES, map(int, values), strict=True))


def _score(weights: dict[str, int], seed: int, games: int) -> float:
    simulators, parameters = _simulators(), parameters_from(weights, GAME.boxed_content)
    scores = []
    for place, table in enumerate(
        np.random.default_rng(seed).choice(len(simulators), TABLES_A_GENERATION, replace=False)
    ):
        simulator = simulators[table]
        simulator.set_parameters(0, parameters)
        rows = simulator.play(seed, place * games, games // TABLES_A_GENERATION)
        quests_done = np.count_nonzero(rows["tally"]["quest_turns"], axis=1) / (len(GAME.boxed_content.regions) + 1)
        wins = (rows["outcome"] == Outcome.WIN) * (1 - COST_A_TURN * rows["turns"])
        scores.append(np.mean((1 - SHARE_FOR_PROGRESS) * wins + SHARE_FOR_PROGRESS * quests_done))
    return float(np.mean(scores))


def tune(
    out: Annotated[Path, typer.Argument(help="Rewritten with the best guess after every generation.")],
    generations: int = 200,
    games: Annotated[int, typer.Option(help="For each candidate.")] = 2400,
    step: Annotated[float, typer.Option(help="The first step size, as a logarithm.")] = 0.25,
    seed: int = 1,
    jobs: int = -1,
) -> None:
    """Improve on the shipped weights."""
    with warnings.catch_warnings(action="ignore"):
        import cma  # It warns when matplotlib is missing.

    start = np.log([shipped_weights()[name] + _OFFSET for name in WEIGHT_NAMES])
    search = cma.CMAEvolutionStrategy(start, step, {"seed": seed, "popsize": 32, "verbose": -9})
    _simulators()
    with joblib.Parallel(jobs) as parallel:
        for generation in range(generations):
            points, game_seed = search.ask(), FIRST_TRAINING_SEED + seed * 100_000 + generation
            scores = parallel(joblib.delayed(_score)(_weights_at(point), game_seed, games) for point in points)
            search.tell(points, [-score for score in scores])
            lines = [f"{name} = {value}\n" for name, value in _weights_at(search.mean).items()]
            out.write_text(
                "# Written by tuning.py. weights.py says what each means.\n" + "".join(lines),
                encoding="utf-8",
            )
            typer.echo(f"generation {generation + 1}: mean score {np.mean(scores):.3f}", err=True)


if __name__ == "__main__":
    # Imported by name, so that workers get these functions by reference and keep their simulators.
    from lichsim_policies.lich_king import tuning

    typer.run(tuning.tune)
