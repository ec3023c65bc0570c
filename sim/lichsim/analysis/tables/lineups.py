"""Ranks lineups, and measures what each hero and each pair of heroes adds to the win rate."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from lichsim.analysis.caveats.abilities import HERO, Side, unused_by_owner, unused_notes
from lichsim.analysis.caveats.notes import Caveats
from lichsim.analysis.dataset import Dataset, UnanswerableError, plain
from lichsim.analysis.statistics.claims import Reason, clear_columns, p_above, possible_ranks
from lichsim.analysis.statistics.contrasts import Contrasts, capped_in, contrast, counts_of, finished_rates
from lichsim.analysis.statistics.estimates import Estimate
from lichsim.analysis.statistics.intervals import Array
from lichsim.analysis.tables.summary import summarise
from lichsim.text import setting


class _Field(NamedTuple):
    """The lineups of one group, which all played the same difficulties."""

    key: dict[str, Any]
    cells: pd.DataFrame
    series: list[Array]
    lineups: list[str]
    weights: Array
    """A row for each lineup, with the weights of the series that give its win rate."""
    level: Array
    """The number of each series' difficulty."""
    has: dict[str, Array]
    """A mask for each hero, of the lineups that include the hero."""
    unused: dict[str, list[str]]
    """The heroes with abilities that the bot never used, and the names of those."""


def complete_lineups(dataset: Dataset, by: Sequence[str], caveats: Caveats) -> Dataset:
    """Return the dataset without the lineups that have yet to play some difficulty, whose rates would mislead."""
    kept: list[int] = []
    for _, cells in dataset.groups(by):
        lineups = dataset.groups(["lineup"], cells)
        levels = len(dataset.groups(dataset.axes, cells))
        kept += [
            cell
            for _, lineup_cells in lineups
            if len(dataset.groups(dataset.axes, lineup_cells)) == levels
            for cell in lineup_cells.index
        ]
    if len(kept) == len(dataset.cells):
        return dataset
    if not kept:
        raise UnanswerableError(
            f"no lineup has played every difficulty yet. "
            f"Finish the run, or split it with {setting('by', dataset.axes)}."
        )
    caveats.add("Lineups that have not played every difficulty yet are left out.")
    return Dataset(dataset.manifest, dataset.parts, kept)


def _fields(dataset: Dataset, by: Sequence[str], caveats: Caveats) -> Iterator[_Field]:
    """Yield the lineups of each group, and then warn of any ability that went unused."""
    if not dataset.metadata.heroes:
        raise UnanswerableError(f"{dataset.metadata.title} has no lineups of heroes to compare.")
    unused_names: list[str] = []
    for key, cells in dataset.groups(by):
        owners = unused_by_owner(Side(dataset, cells))
        unused = {hero: names for (table, hero), names in owners.items() if table == HERO}
        unused_names += itertools.chain(*unused.values())
        lineup, names = pd.factorize(cells["lineup"], sort=True)
        member = lineup == np.arange(len(names))[:, None]
        heroes = [dataset.manifest.cells[cells.index[row.argmax()]].lineup for row in member]
        yield _Field(
            key,
            cells,
            [dataset.won[cell] for cell in cells.index],
            list(names),
            member / member.sum(axis=1, keepdims=True),
            cells.groupby(dataset.axes or ["players"], observed=True).ngroup().to_numpy(),
            {hero: np.array([hero in members for members in heroes]) for hero in dataset.metadata.heroes},
            unused,
        )
    caveats.add(*unused_notes(unused_names))


def _p_of_beating(field: _Field, found: Contrasts) -> Array:
    """Return, for each pair of lineups, the p-value of the claim that the first beats the second.

    A lineup is never called worse than another while its bot leaves one of its abilities unused.
    """
    p_values = p_above(found.pairwise())
    for hero in field.unused:
        p_values[:, field.has[hero]] = 1
    return p_values


def rank_lineups(dataset: Dataset, by: Sequence[str], caveats: Caveats) -> pd.DataFrame:
    """Return each lineup's win rate and ranks. `rank` counts only those that clearly beat it, so ties share one."""
    fields = list(_fields(dataset, by, caveats))
    measured = [contrast(field.series, field.weights) for field in fields]
    ranks = [
        {
            **field.key,
            "lineup": field.lineups[place],
            "rank": best[place],
            "worst_rank": worst[place],
            "tied_with_best": best[place] == 1,
        }
        for field, found, (best, worst) in zip(
            fields, measured, possible_ranks(list(map(_p_of_beating, fields, measured))), strict=True
        )
        for place in np.argsort(-found.values, kind="stable")
    ]
    rates = summarise(dataset, [*by, "lineup"])
    table = plain(ranks).merge(rates, on=[*by, "lineup"])
    return table[[*rates.columns, "rank", "worst_rank", "tied_with_best"]]


def hero_effects(dataset: Dataset, by: Sequence[str], caveats: Caveats) -> pd.DataFrame:
    """Return, for each hero, the mean win rate of lineups with the hero less that of lineups without."""
    rows, effects, withheld, is_uneven = [], [], [], False
    for field in _fields(dataset, by, caveats):
        heroes = [hero for hero, has in field.has.items() if has.any() and not has.all()]
        if not heroes:
            continue
        pairs = {int((field.has[one] & field.has[other]).sum()) for one, other in itertools.combinations(heroes, 2)}
        is_uneven |= len(pairs) > 1 or len({int(field.has[hero].sum()) for hero in heroes}) > 1
        within = np.array([field.weights[field.has[hero]].mean(axis=0) for hero in heroes])
        without = np.array([field.weights[~field.has[hero]].mean(axis=0) for hero in heroes])
        found, games = contrast(field.series, within - without), counts_of(field.series)[1]
        capped = capped_in(field.series)
        rates_with, rates_without = (finished_rates(field.series, weights) for weights in (within, without))
        for place in np.argsort(-found.values, kind="stable"):
            effects.append(found.estimate(place))
            withheld.append(Reason.UNUSED if heroes[place] in field.unused else None)
            rows.append(
                {
                    **field.key,
                    "hero": heroes[place],
                    **dataset.metadata_of(field.key["variant"]).heroes[heroes[place]].model_dump(),
                    "games": games[within[place] > 0].sum(),
                    "capped": capped[within[place] > 0].sum(),
                    "rate_with": rates_with[place],
                    "rate_without": rates_without[place],
                    **effects[-1].columns("effect"),
                }
            )
    if not rows:
        raise UnanswerableError(
            "a hero's effect needs lineups of one size with and without that hero. "
            f"Play all the lineups of one size, as with {setting('players', 3)}."
        )
    if is_uneven:
        caveats.add(
            "Heroes did not meet all partners equally often, so a hero's effect is partly that of the partners."
        )
    return plain(rows).assign(**clear_columns(effects, withheld))


def pair_synergy(dataset: Dataset, by: Sequence[str], caveats: Caveats) -> pd.DataFrame:
    """Return what each pair of heroes adds to the log-odds of winning, beyond a term for each hero.

    That is the pair's coefficient when it alone joins a least-squares fit of those terms. Difficulties are fitted apart
    and averaged by how much they tell, so that one where nearly all games are won adds little noise.
    """
    rows, synergies, gains, withheld = [], [], [], []
    for field in _fields(dataset, by, caveats):
        additive = np.column_stack(list(field.has.values())).astype(float)
        unexplained = np.eye(len(additive)) - additive @ np.linalg.pinv(additive)
        pairs, coefficients = [], []
        for one, other in itertools.combinations(field.has, 2):
            residual = unexplained @ (field.has[one] & field.has[other])
            if residual @ residual > 1e-9:
                pairs.append((one, other))
                coefficients.append(residual / (residual @ residual))
        (wins, games), capped = counts_of(field.series), capped_in(field.series)
        level_games = np.bincount(field.level, games)
        level_rate = np.bincount(field.level, wins) / level_games
        information = level_games * level_rate * (1 - level_rate)
        if not pairs or not information.any():
            continue
        shares = field.weights * information[field.level]
        weights = np.array(coefficients) @ (shares / shares.sum(axis=1, keepdims=True))
        if games.min() == 1:
            continue
        for (one, other), synergy in zip(pairs, _sums_of_log_odds(field.series, weights), strict=True):
            low, high = synergy.interval()
            together = field.weights[field.has[one] & field.has[other]].any(axis=0)
            counts = {"games": games[together].sum(), "capped": capped[together].sum()}
            numbers = {**counts, "synergy": synergy.value, "ci_low": low, "ci_high": high}
            withheld.append(Reason.UNUSED if field.unused.keys() & {one, other} else None)
            rows.append({**field.key, "hero": one, "partner": other, **numbers})
            synergies.append(synergy)
            gains.append(_gain(wins[together], (games - capped)[together], (synergy.value, low, high)))
    if not rows:
        raise UnanswerableError(
            "synergy needs more lineups of one size than heroes, with both wins and losses. "
            f"Play all the lineups of one size, as with {setting('players', 3)}."
        )
    table = plain(rows).assign(**clear_columns(synergies, withheld))
    return table.assign(**dict(zip(("gain", "gain_low", "gain_high"), np.transpose(gains), strict=True)))


def _gain(wins: Array, finished: Array, log_odds: Sequence[float]) -> Array:
    """Return a pair's synergy and its interval as differences in win rate, given the cells that hold the pair.

    Each is the mean win rate of those cells, less what it would be with the synergy taken out of their log-odds. That
    keeps the sign, so this interval leaves out 0 exactly when the other does.
    """
    rates = ((wins + 0.5) / (finished + 1))[:, None]
    return np.asarray((rates - expit(logit(rates) - log_odds)).mean(axis=0))


def _sums_of_log_odds(series: list[Array], weights: Array) -> Iterator[Estimate]:
    """Yield a weighted sum of the series' log-odds for each row of `weights`, with errors by the delta method."""
    (wins, games), capped = counts_of(series), capped_in(series)
    rate, if_lost, if_won = (
        (won + 0.5) / (played + 1) for won, played in ((wins, games - capped), (wins, games), (wins + capped, games))
    )
    found = contrast(series, weights / (rate * (1 - rate)))
    for number, row in enumerate(weights):
        least, most = (row @ logit(np.where(is_lost, if_lost, if_won)) for is_lost in (row > 0, row < 0))
        yield found.estimate(number)._replace(value=row @ logit(rate), least=least, most=most)
