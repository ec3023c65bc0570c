"""Tabulates who wins a competitive game: against each opponent, against all of them, and from each seat."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from lichsim.analysis.caveats.notes import Caveats
from lichsim.analysis.dataset import Dataset, UnanswerableError, plain
from lichsim.analysis.sides import ENTRANT, deal_size, duels_in, has_fixed_seats, sides_of
from lichsim.analysis.statistics.claims import Reason, clear_columns
from lichsim.analysis.statistics.contrasts import counts_of, pooled_rate
from lichsim.analysis.statistics.estimates import Rate
from lichsim.analysis.statistics.intervals import Array
from lichsim.analysis.statistics.series import ABSENT, UNFINISHED
from lichsim.constants import SEPARATOR, Outcome
from lichsim.store.manifest import CellEntry
from lichsim.text import setting

WHOLE_FIELD = "the whole field"
_LEAD = "lead"
"""The key under which a row holds its distance above an even share, and any reason to withhold a verdict."""


class Winners:
    """Who sat where and who won, in each game. A team's win is a win for each of its members."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        kinds, self._codes = dataset.kinds(["seats", "winner"])
        self._kinds = [(seats.split(SEPARATOR), winner.split(SEPARATOR) if winner else []) for seats, winner in kinds]

    def _series(self, cell: int, has_won: Callable[[list[str], list[str]], bool]) -> Array:
        codes, values = self._codes[cell], np.full(len(self._kinds) + 1, ABSENT, np.int8)
        for code in pd.unique(codes[codes != ABSENT]):
            values[code] = has_won(*self._kinds[code])
        return np.where(self.dataset.won[cell] == UNFINISHED, np.int8(UNFINISHED), values[codes])

    def of_entrant(self, cell: int, entrant: str) -> Array:
        """Return a series of an entrant's wins in one cell."""
        return self._series(cell, lambda _, winners: entrant in winners)

    def of_seat(self, cell: int, seat: int) -> Array:
        """Return a series of the wins in one cell of whoever had a seat, counting seats from 0."""
        return self._series(cell, lambda seats, winners: seats[seat] in winners)


def _sits_fairly(entries: Sequence[CellEntry], entrant: str | None) -> bool:
    """Return whether the entrant has each seat equally often in these cells, so that no seat's edge counts."""
    fixed = [entry for entry in entries if has_fixed_seats(entry)]
    if not fixed or entrant is None:
        return not fixed
    seats = Counter(entry.lineup.index(entrant) for entry in fixed)
    return len({seats[seat] for seat in range(len(fixed[0].lineup))}) == 1


def _numbers(dataset: Dataset, series: dict[int, Array], entrant: str | None) -> dict[str, Any]:
    """Return a row's numbers, from each cell's series of wins. They are an entrant's or, given None, a seat's.

    Draws are wins for nobody, so they lower the even share.
    """
    cells, values = list(series), list(series.values())
    (wins, games), counts = counts_of(values), dataset.outcome_counts[cells]
    draws, capped = counts[:, Outcome.DRAW], counts[:, Outcome.CAPPED]
    deal = deal_size(dataset, dataset.cells.loc[cells])
    if len(cells) == 1 and entrant is not None:
        rate = Rate.of(wins[0], games[0], capped[0])._replace(games=games[0] // deal)
    else:
        rate = pooled_rate(values, deal)
    is_fair = _sits_fairly([dataset.manifest.cells[cell] for cell in cells], entrant)
    sides = np.array([len(sides_of(dataset.manifest.cells[cell])) for cell in cells])
    return {
        "games": games.sum(),
        "wins": wins.sum(),
        "draws": draws.sum(),
        "capped": capped.sum(),
        **rate.columns(),
        "even_share": np.mean((1 - draws / np.maximum(games - capped, 1)) / sides),
        # The bounds of the rate suppose that somebody wins each capped game, so their even share does too.
        _LEAD: (rate.less(float(np.mean((1 - draws / games) / sides))), None if is_fair else Reason.FIXED_SEATS),
    }


def _judged(rows: list[dict[str, Any]], claims: Sequence[Hashable]) -> pd.DataFrame:
    """Return the rows as a table that says which are `clear` of an even share. Equal `claims` are one claim."""
    leads, withheld = zip(*(row.pop(_LEAD) for row in rows), strict=True)
    return plain(rows).assign(**clear_columns(leads, withheld, claims))


def _one_claim_for_two(rows: list[dict[str, Any]], by: Sequence[str]) -> list[Hashable]:
    """Name each row's claim. In a group of two rows, that one is above even and the other below is one claim."""
    groups = [tuple(row[name] for name in by) for row in rows]
    sizes = Counter(groups)
    return [group if sizes[group] == 2 else number for number, group in enumerate(groups)]


def _note_policies(dataset: Dataset, caveats: Caveats) -> None:
    if any(len(set(dataset.manifest.cells[cell].policies)) > 1 for cell in dataset.cells.index):
        word = dataset.metadata.entrant
        caveats.add(f"Different bots play the {word}s, so a win rate measures the {word} and its bot together.")


def matchup_rates(winners: Winners, by: Sequence[str], caveats: Caveats) -> pd.DataFrame:
    """Return each side's win rate against each other side, both ways round, with the strongest first."""
    dataset, rows = winners.dataset, []
    entries = dataset.manifest.cells
    duels = duels_in(dataset)
    if duels.empty:
        raise UnanswerableError(
            "a matchup needs games of two sides, and these have more. "
            f"Play some with {setting('players', 2)}, or see `lichsim table DIR {dataset.metadata.entrant}s`."
        )
    if len(duels) < len(dataset.cells):
        caveats.add("Games of more than two sides are left out.")
    _note_policies(dataset, caveats)
    if any(map(has_fixed_seats, entries)):
        caveats.add(_fixed_seating(dataset))
    for key, cells in dataset.groups(by, duels):
        met: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        for cell in cells.index:
            for one, other in itertools.permutations(SEPARATOR.join(sorted(side)) for side in sides_of(entries[cell])):
                met[one][other].append(cell)
        found = {
            one: {
                other: _numbers(dataset, {cell: winners.of_entrant(cell, member) for cell in shared_cells}, member)
                for other, shared_cells in opponents.items()
                for member in one.split(SEPARATOR)[:1]
            }
            for one, opponents in met.items()
        }
        order = sorted(
            found, key=lambda one: -np.nan_to_num([numbers["win_rate"] for numbers in found[one].values()]).mean()
        )
        rows += [
            {**key, ENTRANT: one, "opponent": other, **found[one][other]}
            for one in order
            for other in order
            if other in found[one]
        ]
    return _judged(rows, [(*(row[name] for name in by), frozenset([row[ENTRANT], row["opponent"]])) for row in rows])


def entrant_rates(winners: Winners, by: Sequence[str], caveats: Caveats) -> pd.DataFrame:
    """Return each entrant's win rate over all its lineups, which weigh the same."""
    dataset, rows = winners.dataset, []
    _note_policies(dataset, caveats)
    for key, cells in dataset.groups(by):
        cells_of: dict[str, list[int]] = defaultdict(list)
        meetings = Counter[tuple[str, ...]]()
        for cell in cells.index:
            lineup = dataset.manifest.cells[cell].lineup
            meetings.update(itertools.combinations(sorted(lineup), 2))
            for entrant in lineup:
                cells_of[entrant].append(cell)
        if len({meetings[pair] for pair in itertools.combinations(sorted(cells_of), 2)}) > 1:
            caveats.add(
                f"The {dataset.metadata.entrant}s did not all meet equally often, "
                "so a rate depends on whom each one met."
            )
        found = [
            {
                **key,
                ENTRANT: entrant,
                "tables": len(its_cells),
                **_numbers(dataset, {cell: winners.of_entrant(cell, entrant) for cell in its_cells}, entrant),
            }
            for entrant, its_cells in cells_of.items()
        ]
        rows += sorted(found, key=lambda row: -np.nan_to_num(row["win_rate"]))
    if any(cell.settings.get("teams") for cell in dataset.manifest.cells):
        caveats.add("A team's win counts for each of its members.")
    if any(map(has_fixed_seats, dataset.manifest.cells)):
        caveats.add(_fixed_seating(dataset))
    return _judged(rows, _one_claim_for_two(rows, by))


def field_rates(winners: Winners, by: Sequence[str], caveats: Caveats) -> pd.DataFrame:
    """Return the first entrant's win rate against the whole field, and then against each opponent, best first."""
    dataset, rows = winners.dataset, []
    _note_policies(dataset, caveats)
    if any(map(has_fixed_seats, dataset.manifest.cells)):
        caveats.add(_fixed_seating(dataset))
    for key, cells in dataset.groups(by):
        entrant, met = dataset.manifest.cells[cells.index[0]].lineup[0], {WHOLE_FIELD: list(cells.index)}
        for cell in cells.index:
            met.setdefault(SEPARATOR.join(dataset.manifest.cells[cell].lineup[1:]), []).append(cell)
        whole, *found = (
            {
                **key,
                ENTRANT: entrant,
                "opponent": opponent,
                **_numbers(dataset, {cell: winners.of_entrant(cell, entrant) for cell in its_cells}, entrant),
            }
            for opponent, its_cells in met.items()
        )
        found = [whole] * (len(found) > 1) + sorted(found, key=lambda row: -np.nan_to_num(row["win_rate"]))
        rows += found
    return _judged(rows, range(len(rows)))


def _fixed_seating(dataset: Dataset) -> str:
    word = dataset.metadata.entrant
    return f"Seating is fixed, so the effect of a seat cannot be told from that of the {word} in it."


def seat_rates(winners: Winners, by: Sequence[str], caveats: Caveats) -> pd.DataFrame:
    """Return the share of the games won from each place in the order of play. `by` includes the player count."""
    dataset, rows = winners.dataset, []
    if any(map(has_fixed_seats, dataset.manifest.cells)):
        caveats.add(f"{_fixed_seating(dataset)} Play again without {setting('seating', 'fixed')}.")
    for key, cells in dataset.groups(by):
        for seat in range(len(dataset.manifest.cells[cells.index[0]].lineup)):
            series = {cell: winners.of_seat(cell, seat) for cell in cells.index}
            rows.append({**key, "seat": seat + 1, **_numbers(dataset, series, None)})
    return _judged(rows, _one_claim_for_two(rows, by))
