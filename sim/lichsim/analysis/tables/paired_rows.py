"""Measures the difference in each row of a comparison, on games that met the same luck."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from lichsim.analysis.caveats.abilities import unused_changes
from lichsim.analysis.caveats.notes import Caveats, capped_notes
from lichsim.analysis.dataset import UnanswerableError
from lichsim.analysis.statistics.claims import Evidence, Reason, exception_in
from lichsim.analysis.statistics.contrasts import capped_in, counts_of, difference, equally
from lichsim.analysis.statistics.intervals import Array
from lichsim.analysis.statistics.series import UNFINISHED
from lichsim.analysis.tables.differences import Comparison, judged, labels_of, notes_on, weighed
from lichsim.analysis.tables.matching import Match, Matchup
from lichsim.constants import Outcome
from lichsim.text import setting


def _flips(match: Match) -> Array:
    """Return, by game index, 1 where only the baseline lost and -1 where only it won. A capped game flips nothing."""
    one, baseline = match.series[0], match.baselines[0]
    return np.asarray((one - baseline) * ((one != UNFINISHED) & (baseline != UNFINISHED)))


def _difference(matches: Sequence[Match], deal: int) -> Evidence:
    """Return the mean difference over some matches, which all weigh the same."""
    return difference(
        [values for match in matches for values in match.series],
        [values for match in matches for values in match.baselines],
        np.concatenate([equally(len(match.series)) for match in matches]) / len(matches),
        np.concatenate([equally(len(match.baselines)) for match in matches]) / len(matches),
        deal,
    )


def _capped_behind(matchup: Matchup) -> int:
    """Return the capped games of both sides. A series of values does not mark them, so its cells are asked."""
    if matchup.side.dataset.metric.is_win_rate:
        return int(capped_in([own for match in matchup.matches for own in (*match.series, *match.baselines)]).sum())
    sides = [matchup.side] if matchup.side is matchup.baseline else [matchup.side, matchup.baseline]
    return sum(side.dataset.count(side.cells, Outcome.CAPPED) for side in sides)


def evidence_of(matchup: Matchup, margin: float = 0) -> Evidence:
    """Return a matchup's difference, with all that decides what may be said of it."""
    matches, entries = matchup.matches, matchup.side.dataset.manifest.cells
    metric = matchup.side.dataset.metric
    found = weighed(
        _difference(matches, matchup.deal), metric, _capped_behind(matchup), matchup.side.cells["games"].sum()
    )
    if matchup.is_one_run:
        return found._replace(difference=found.difference._replace(least=0, most=0, least_error=0, most_error=0))
    labels = [{label for cell in match.cells for label in labels_of(entries[cell])} for match in matches]
    return found._replace(
        unused=unused_changes(matchup.side, matchup.baseline, found.difference.value != 0),
        exception=exception_in(
            found,
            labels,
            lambda places: _difference([matches[place] for place in places], matchup.deal),
            margin,
            lambda gap: metric.gap(gap) + metric.unit,
        ),
    )


def _require_some(rows: Sequence[Any]) -> None:
    if not rows:
        raise UnanswerableError(
            "the two sides have no cells or games in common, or one has no value to measure. "
            "Play both with the same lineups and difficulties."
        )


def _comparison(matchup: Matchup, margin: float) -> Comparison:
    series = [values for match in matchup.matches for values in match.series]
    games, capped = int(counts_of(series)[1].sum()), _capped_behind(matchup)
    return Comparison(matchup.key, evidence_of(matchup, margin), games, capped, matchup.side.cells)


def _capped_notes(matchups: Sequence[Matchup]) -> list[str]:
    """Count the capped games behind all the rows. Rows share their baseline, whose games count once."""
    sides = [side for matchup in matchups for side in (matchup.side, matchup.baseline)]
    counts = {
        (id(side.dataset), cell): side.dataset.outcome_counts[cell] for side in sides for cell in side.cells.index
    }
    total = np.sum(list(counts.values()), axis=0)
    return capped_notes(int(total[Outcome.CAPPED]), int(total.sum()), sides[0].dataset.metric)


def differences(matchups: Iterable[Matchup], column: str, margin: float, caveats: Caveats) -> pd.DataFrame:
    """Return a row with a verdict for each matchup. `column` is what the two sides differ in."""
    asked = list(matchups)
    matched = [matchup for matchup in asked if matchup.matches]
    _require_some(matched)
    if skipped := len(asked) - len(matched):
        caveats.add(f"Some rows ({skipped}) are left out, since they share too few games with the baseline.")
    comparisons = [_comparison(matchup, margin) for matchup in matched]
    metric = matched[0].side.dataset.metric
    table = judged(comparisons, margin, *metric.verdicts)
    for name, way in (("flipped_to_win", 1), ("flipped_to_loss", -1)) if metric.is_win_rate else ():
        counts = [
            sum(np.count_nonzero(_flips(match) == way) for match in matchup.matches)
            if all(match.pair for match in matchup.matches)
            else None
            for matchup in matched
        ]
        table[name] = pd.array(counts, "Int64")
    caveats.add(*_capped_notes(matched), *notes_on(matched[0].side.dataset, comparisons, table, [column]))
    if (table["reason"] == Reason.UNEVEN).any():
        splits = [setting("within", name) for name in (*matched[0].side.dataset.axes, "lineup")]
        caveats.add(f"To see where such a row differs, split it with {' or '.join(splits)}.")
    return table


def flipped_games(matchups: Iterable[Matchup], caveats: Caveats) -> pd.DataFrame:
    """Return the games that only one side won, with the cell and index that `replay` needs."""
    tables, matched = [], [matchup for matchup in matchups if matchup.matches]
    _require_some(matched)
    for match in (match for matchup in matched for match in matchup.matches):
        if match.pair is None:
            raise UnanswerableError("these games are not paired one to one, so none can be said to flip.")
        index = np.flatnonzero(flips := _flips(match))
        cell, baseline = match.pair
        tables.append(pd.DataFrame({"cell": cell, "baseline": baseline, "game_index": index, "won": flips[index] > 0}))
    caveats.add(*_capped_notes(matched))
    return pd.concat(tables, ignore_index=True)
