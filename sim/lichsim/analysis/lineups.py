"""Which lineup is best, and what each hero and each pair of heroes adds."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lichsim.analysis.caveats import Caveats
from lichsim.analysis.contrasts import contrast, counts_of, reach
from lichsim.analysis.intervals import Array
from lichsim.analysis.source import Source, UnanswerableError, plain
from lichsim.analysis.summary import summarise


class _Field(NamedTuple):
    """The lineups of one group, which all played the same difficulties."""

    key: dict[str, Any]
    cells: pd.DataFrame
    series: list[Array]
    lineups: list[str]
    weights: Array
    """For each lineup, the weights of the series that give its win rate."""
    level: Array
    """The number of each series' difficulty."""
    has: dict[str, Array]
    """For each hero, which lineups have them."""


def even_field(source: Source, by: Sequence[str], caveats: Caveats) -> Source:
    """Without the lineups that lack a difficulty, as in a partial run: their pooled rates would mislead."""
    kept: list[int] = []
    for _, cells in source.groups(by):
        lineups = source.groups(["lineup"], cells)
        levels = len(source.groups(source.axes, cells))
        kept += [cell for _, own in lineups if len(source.groups(source.axes, own)) == levels for cell in own.index]
    if len(kept) == len(source.cells):
        return source
    if not kept:
        raise UnanswerableError("no lineup has played every difficulty yet. Finish the run, or give --by difficulty.")
    caveats.add("Lineups that have not played every difficulty yet are left out.")
    return Source(source.manifest, source.parts, kept)


def _fields(source: Source, by: Sequence[str]) -> Iterator[_Field]:
    if not source.guide.heroes:
        raise UnanswerableError(f"{source.guide.title} has no lineups of heroes to compare.")
    for key, cells in source.groups(by):
        lineup, names = pd.factorize(cells["lineup"], sort=True)
        member = lineup == np.arange(len(names))[:, None]
        heroes = [source.manifest.cells[cells.index[row.argmax()]].lineup for row in member]
        yield _Field(
            key,
            cells,
            [source.won[cell] for cell in cells.index],
            list(names),
            member / member.sum(axis=1, keepdims=True),
            cells.groupby(source.axes or ["players"], observed=True).ngroup().to_numpy(),
            {hero: np.array([hero in own for own in heroes]) for hero in source.guide.heroes},
        )


def rank_lineups(source: Source, by: Sequence[str]) -> pd.DataFrame:
    """A lineup's `rank` counts only those that clearly beat it, so lineups that luck could swap can share one."""
    ranks = []
    for field in _fields(source, by):
        found, count = contrast(field.series, field.weights), len(field.lineups)
        variance = np.diag(found.covariance)
        errors = np.sqrt(np.maximum(variance[:, None] + variance - 2 * found.covariance, 1e-30))
        beats = (found.values[:, None] - found.values) / errors > reach(found.freedom, max(1, count * (count - 1) // 2))
        ranks += [
            {
                **field.key,
                "lineup": field.lineups[own],
                "rank": 1 + beats[:, own].sum(),
                "worst_rank": count - beats[own].sum(),
                "tied_with_best": not beats[:, own].any(),
            }
            for own in np.argsort(-found.values, kind="stable")
        ]
    rates = summarise(source, [*by, "lineup"])
    table = plain(ranks).merge(rates, on=[*by, "lineup"])
    return table[[*rates.columns, "rank", "worst_rank", "tied_with_best"]]


def hero_effects(source: Source, by: Sequence[str], caveats: Caveats) -> pd.DataFrame:
    """The mean win rate of lineups with a hero, less that of lineups without."""
    rows, is_uneven = [], False
    for field in _fields(source, by):
        heroes = [hero for hero, has in field.has.items() if has.any() and not has.all()]
        if not heroes:
            continue
        pairs = {int((field.has[one] & field.has[other]).sum()) for one, other in itertools.combinations(heroes, 2)}
        is_uneven |= len(pairs) > 1 or len({int(field.has[hero].sum()) for hero in heroes}) > 1
        within = np.array([field.weights[field.has[hero]].mean(axis=0) for hero in heroes])
        without = np.array([field.weights[~field.has[hero]].mean(axis=0) for hero in heroes])
        found, (wins, games) = contrast(field.series, within - without), counts_of(field.series)
        half = reach(found.freedom) * np.sqrt(np.diag(found.covariance))
        rows += [
            {
                **field.key,
                "hero": heroes[own],
                **source.guide_to(field.key["variant"]).heroes[heroes[own]].model_dump(),
                "games": games[within[own] > 0].sum(),
                "rate_with": within[own] @ (wins / games),
                "rate_without": without[own] @ (wins / games),
                "effect": found.values[own],
                "ci_low": max(found.values[own] - half[own], -1.0),
                "ci_high": min(found.values[own] + half[own], 1.0),
            }
            for own in np.argsort(-found.values, kind="stable")
        ]
    if not rows:
        raise UnanswerableError(
            "a hero's effect needs lineups of one size with and without that hero. Play them all, as with --players 3."
        )
    if is_uneven:
        caveats.add("Heroes did not meet all partners equally often, so an effect is partly that of the partners.")
    return plain(rows)


def pair_synergy(source: Source, by: Sequence[str]) -> pd.DataFrame:
    """What a pair adds to the log-odds of winning, beyond a term for each hero.

    That is the pair's coefficient when it alone joins a least-squares fit of those terms. Difficulties are fitted apart
    and averaged by how much they tell, so that one where nearly all games are won adds little noise.
    """
    rows = []
    for field in _fields(source, by):
        additive = np.column_stack(list(field.has.values())).astype(float)
        unexplained = np.eye(len(additive)) - additive @ np.linalg.pinv(additive)
        pairs, coefficients = [], []
        for one, other in itertools.combinations(field.has, 2):
            residual = unexplained @ (field.has[one] & field.has[other])
            if residual @ residual > 1e-9:
                pairs.append((one, other))
                coefficients.append(residual / (residual @ residual))
        wins, games = counts_of(field.series)
        level_games = np.bincount(field.level, games)
        level_rate = np.bincount(field.level, wins) / level_games
        information = level_games * level_rate * (1 - level_rate)
        if not pairs or not information.any():
            continue
        shares = field.weights * information[field.level]
        weights = np.array(coefficients) @ (shares / shares.sum(axis=1, keepdims=True))
        rate = (wins + 0.5) / (games + 1)
        values = weights @ np.log(rate / (1 - rate))
        found = contrast(field.series, weights / (rate * (1 - rate)))
        errors = np.sqrt(np.diag(found.covariance))
        if found.freedom == 0:
            continue
        rows += [
            {
                **field.key,
                "hero": one,
                "partner": other,
                "games": games[field.weights[field.has[one] & field.has[other]].any(axis=0)].sum(),
                "synergy": value,
                "ci_low": value - reach(found.freedom) * error,
                "ci_high": value + reach(found.freedom) * error,
                "clear": abs(value) > reach(found.freedom, len(pairs)) * error,
            }
            for (one, other), value, error in zip(pairs, values, errors, strict=True)
        ]
    if not rows:
        raise UnanswerableError(
            "synergy needs more lineups of one size than heroes, with both wins and losses. "
            "Play them all, as with --players 3."
        )
    return plain(rows)
