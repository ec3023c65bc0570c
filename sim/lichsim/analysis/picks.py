"""Chooses one game that is worth reading. Among games that are equally good, the first is taken."""

from collections.abc import Callable, Sequence

import numpy as np
import pyarrow as pa

from lichsim.analysis.dataset import Dataset, UnanswerableError
from lichsim.analysis.statistics.intervals import Array
from lichsim.analysis.tables.trajectories import Tracks, Trajectories, quantile_places
from lichsim.constants import Outcome
from lichsim.content.names import match

Merit = Callable[[Tracks, pa.Table], Sequence[Array]]
"""A function that scores games in several ways. Higher is better, and later scores only break ties."""


def _closest(dataset: Dataset) -> Merit:
    """Prefer the win that ended nearest to defeat and stayed there longest, or else the loss that got furthest."""
    sign, progress = dataset.metadata.tension.toward_defeat, dataset.metadata.progress_column

    def merit(tracks: Tracks, table: pa.Table) -> Sequence[Array]:
        won, danger = tracks.outcomes == Outcome.WIN, sign * tracks.final
        held = np.add.reduceat(tracks.values == np.repeat(tracks.final, tracks.lengths), tracks.starts, dtype=int)
        reached = np.asarray(table[progress]) if progress else -danger
        return (
            won,
            tracks.outcomes != Outcome.CAPPED,
            np.where(won, danger, reached),
            np.where(won, held, tracks.lengths),
        )

    return merit


def _typical(dataset: Dataset, wanted: Outcome | None = None) -> Merit:
    """Prefer the wanted or commonest outcome, then its median length, then the least distance from its median curve."""
    if wanted and not dataset.count(dataset.cells, wanted):
        raise UnanswerableError(f"none of these games was {'won' if wanted is Outcome.WIN else 'lost'}.")
    shares, ended = Trajectories(dataset).pooled(dataset.cells)
    outcome = wanted or int(ended[-1].sum(axis=1).argmax())
    curve = dataset.metadata.tension.low + quantile_places(shares[:, outcome], 0.5)
    length = 1 + quantile_places(np.diff(ended[:, outcome].sum(axis=1), prepend=0), 0.5)

    def merit(tracks: Tracks, table: pa.Table) -> Sequence[Array]:
        distance = np.add.reduceat(np.abs(tracks.values - curve[tracks.turns]), tracks.starts)
        return tracks.outcomes == outcome, -np.abs(tracks.lengths - length), -distance

    return merit


def _fastest_loss(dataset: Dataset) -> Merit:
    """Prefer the loss with the fewest turns."""
    if not any((outcomes == Outcome.LOSS).any() for outcomes in dataset.outcomes.values()):
        raise UnanswerableError("none of these games was lost. Pick another, or choose a harder cell.")
    return lambda tracks, table: (tracks.outcomes == Outcome.LOSS, -tracks.lengths)


PICKS: dict[str, Callable[[Dataset], Merit]] = {
    "closest": _closest,
    "typical": _typical,
    "fastest-loss": _fastest_loss,
}


def pick_game(dataset: Dataset, name: str) -> tuple[int, int]:
    """Return the cell number and the game index of the game that the pick called `name` chooses."""
    return _best_by(PICKS[match(str(name), list(PICKS), "pick")], dataset)


def typical_game(dataset: Dataset, outcome: Outcome) -> tuple[int, int]:
    """Return the cell number and the game index of a typical win or loss. Raises UnanswerableError if there is none."""
    return _best_by(lambda own: _typical(own, outcome), dataset)


def _best_by(make_merit: Callable[[Dataset], Merit], dataset: Dataset) -> tuple[int, int]:
    metadata = dataset.metadata
    if not dataset.spans:
        raise UnanswerableError("that cell has no games yet. Run the experiment again to finish it.")
    merit, candidates = make_merit(dataset), []
    for span, table in dataset.scan([metadata.tension.column, "outcome", *filter(None, [metadata.progress_column])]):
        demerits = -np.array(merit(Tracks.of(table, metadata.tension.column), table), np.int64)
        best = int(np.lexsort(demerits[::-1])[0])
        candidates.append((demerits[:, best].tolist(), span.cell, span.first + best))
    _, cell, index = min(candidates)
    return cell, index
