"""Measures how the win rate rises with skill, at the tables where a group plays."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import joblib
import numpy as np

from lichsim.analysis.statistics.intervals import Array
from lichsim.api.game import Game
from lichsim.api.policies import Policy, find_policy
from lichsim.api.scenarios import Scenario
from lichsim.constants import SKILL_POLICY, Outcome
from lichsim.errors import RunError
from lichsim.experiment.groups.record import Plays, Record, scenarios_at
from lichsim.play.simulator import Simulator

GAMES_BY_SKILL = {0: 4000, 12: 4000, 24: 4000, 36: 4000, 48: 4000, 60: 4000, 80: 2400, 100: 1200}
"""The skills that are measured, each with its games over all the curves. High skills look ahead, which is slow."""
SKILLS = np.array(list(GAMES_BY_SKILL))
_MOST_SCENARIOS = 42
"""A curve is measured on a sample of this many scenarios, since setting one up takes as long as dozens of games."""
_FEWEST_GAMES = 60
_SHARED_STEP, _OWN_STEP, _OWN_LEVEL = 2.0, 0.2, 5.0
"""The prior's spreads in log-odds: of the rise from one skill to the next that all the curves share, of a curve's own
departure from that rise, and of a curve's own height."""
_LEAST_RISE = 0.02


class Curve(NamedTuple):
    """Says what to measure: a difficulty, and some plays whose mix of tables is taken."""

    difficulty: str
    plays: Sequence[Plays]


def _spread(weights: Mapping[int, float], count: int) -> Counter[int]:
    """Share out `count` things among some keys, as nearly in proportion to their weights as whole numbers allow."""
    bounds, keys = np.cumsum(list(weights.values())), list(weights)
    return Counter(keys[place] for place in np.searchsorted(bounds, (np.arange(count) + 0.5) / count * bounds[-1]))


def _sample(record: Record, curve: Curve, most: int) -> tuple[tuple[Scenario, float], ...]:
    """Return at most `most` scenarios that stand for a curve's tables, each with its share of the plays."""
    played, total = Counter[Any](), sum(entry.played for entry in curve.plays)
    for entry in curve.plays:
        played[entry.table] += entry.played
    scenarios, shares = list[Scenario](), dict[int, float]()
    for table, count in sorted(played.items()):
        seatings = scenarios_at(record.game, record.content, table, curve.difficulty)
        shares |= {len(scenarios) + place: count / total / len(seatings) for place in range(len(seatings))}
        scenarios += seatings
    if len(scenarios) > most:
        shares = {place: count / most for place, count in _spread(shares, most).items()}
    return tuple((scenarios[place], share) for place, share in shares.items())


def wins_and_games(game: Game, content: Any, rows: Array) -> tuple[int, int]:
    """Return the games won and the games finished in some rows. A campaign counts as its games, as people log them."""
    if campaign := game.metadata(content).campaign:
        columns = game.results.columns(content, rows)
        return int(np.asarray(columns[campaign.won]).sum()), int(np.asarray(columns[campaign.played]).sum())
    return int(np.sum(rows["outcome"] == Outcome.WIN)), int(np.sum(rows["outcome"] != Outcome.CAPPED))


def play_in_turn(simulator: Simulator, counts: Iterable[tuple[Scenario, int]], seed: int) -> Array:
    """Play so many rows of each scenario, and return them all.

    Each scenario gets deals of its own, since a few that all of them shared would tell far less of their mean.
    """
    played, first = [], 0
    for scenario, count in counts:
        simulator.move_to(scenario, 0)
        played.append(simulator.play(seed, first, count))
        first += count
    return np.concatenate(played)


def play_every_trio(game: Game, policy: Policy, games: int, seed: int, **options: Any) -> Array:
    """Return the rows of about so many boxed games, spread over all the scenarios that the options ask for."""
    scenarios = game.scenarios(game.boxed_content, game.options_model(**options))
    count = math.ceil(games / len(scenarios) / game.info.games_a_row)
    simulator = Simulator(game, game.boxed_content, scenarios[0], [policy])
    return play_in_turn(simulator, ((scenario, count) for scenario in scenarios), seed)


def _play(record: Record, simulator: Simulator, sample: Sequence[tuple[Scenario, float]], rows: int) -> tuple[int, int]:
    """Play `rows` rows of a sample of scenarios, and return the games won and the games finished."""
    counts = _spread(dict(enumerate(share for _, share in sample)), rows)
    played = play_in_turn(simulator, ((sample[place][0], count) for place, count in counts.items()), record.seed)
    return wins_and_games(record.game, record.content, played)


def policies_measured(game: Game) -> list[Policy]:
    """Return the policy of each skill that is measured."""
    return [find_policy(f"{SKILL_POLICY}:{skill}", game) for skill in GAMES_BY_SKILL]


def measure(
    record: Record,
    curves: Iterable[Curve],
    jobs: int | None = None,
    progress: Callable[[int, int], None] | None = None,
    share: float = 1,
) -> Array:
    """Return the log-odds of winning, with a row for each curve and a column for each of SKILLS.

    `share` scales the number of games, and its square root that of the scenarios.
    They are played in threads, since compiled play does not hold Python's lock.
    """
    game, samples = record.game, [_sample(record, curve, math.ceil(_MOST_SCENARIOS * share**0.5)) for curve in curves]
    distinct = [sample for place, sample in enumerate(samples) if sample not in samples[:place]]
    rows = [
        math.ceil(max(_FEWEST_GAMES, share * games / len(distinct)) / game.info.games_a_row)
        for games in GAMES_BY_SKILL.values()
    ]
    # The slowest tasks go first, so that the threads finish together.
    tasks = [
        (Simulator(game, record.content, sample[0][0], [policy]), sample, count)
        for policy, count in zip(policies_measured(game), rows, strict=True)
        for sample in distinct
    ][::-1]
    threads = joblib.Parallel(jobs or -1, backend="threading", return_as="generator", batch_size=1)
    counts, total = [], sum(count for *_, count in tasks) * game.info.games_a_row
    try:
        for found in threads(joblib.delayed(_play)(record, *task) for task in tasks):
            counts.append(found)
            if progress:
                progress(sum(count for *_, count in tasks[: len(counts)]) * game.info.games_a_row, total)
    finally:
        for simulator, *_ in tasks:
            simulator.stop()
    wins, games = np.array(counts[::-1]).reshape(len(SKILLS), len(distinct), 2).T
    if not games.all():
        raise RunError("every simulated game at some table was capped, so there is nothing to compare the plays with.")
    return _smoothed(wins, games)[[distinct.index(sample) for sample in samples]]


def _smoothed(wins: Array, games: Array) -> Array:
    """Return log-odds that rise with skill, by a Gaussian process in which all the curves have nearly one shape.

    That lets the many quick games of the low skills place a curve, and the few slow games of all the curves together
    say how it ends.
    """
    odds = np.log((wins + 0.5) / (games - wins + 0.5))
    noise = 1 / (wins + 0.5) + 1 / (games - wins + 0.5)
    steps = np.arange(len(SKILLS))
    walk, curves = np.minimum.outer(steps, steps), len(wins)
    prior = np.kron(np.ones((curves, curves)), _SHARED_STEP**2 * walk)
    prior += np.kron(np.eye(curves), _OWN_STEP**2 * walk + _OWN_LEVEL**2)
    fitted = (prior @ np.linalg.solve(prior + np.diag(noise.ravel()), odds.ravel())).reshape(odds.shape)
    # Where the dial is nearly flat, luck could make a curve dip.
    return np.asarray(np.maximum.accumulate(fitted - _LEAST_RISE * steps, axis=1) + _LEAST_RISE * steps)
