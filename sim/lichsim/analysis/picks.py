"""Choosing one game that is worth reading. Of equals, the first is taken."""

from collections.abc import Callable, Sequence

import numpy as np
import pyarrow as pa

from lichsim.analysis.course import Course, Tracks, quantile_places
from lichsim.analysis.intervals import Array
from lichsim.analysis.source import Source, UnanswerableError
from lichsim.core.game import Outcome
from lichsim.core.names import match

Merit = Callable[[Tracks, pa.Table], Sequence[Array]]
"""Numbers for each game, of which higher is better and earlier ones count first."""


def _closest(source: Source) -> Merit:
    """The win that ended nearest to defeat and stayed there longest. Failing that, the game that got furthest."""
    sign, progress = source.guide.tension.toward_defeat, source.guide.progress_column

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


def _typical(source: Source) -> Merit:
    """The commonest outcome, its median length, and then the least distance from its median curve."""
    shares, ended = Course(source).pooled(source.cells)
    outcome = int(ended[-1].sum(axis=1).argmax())
    curve = source.guide.tension.low + quantile_places(shares[:, outcome], 0.5)
    length = 1 + quantile_places(np.diff(ended[:, outcome].sum(axis=1), prepend=0), 0.5)

    def merit(tracks: Tracks, table: pa.Table) -> Sequence[Array]:
        distance = np.add.reduceat(np.abs(tracks.values - curve[tracks.turns]), tracks.starts)
        return tracks.outcomes == outcome, -np.abs(tracks.lengths - length), -distance

    return merit


def _fastest_loss(source: Source) -> Merit:
    if not any((outcomes == Outcome.LOSS).any() for outcomes in source.outcomes.values()):
        raise UnanswerableError("none of these games was lost. Pick another, or choose a harder cell.")
    return lambda tracks, table: (tracks.outcomes == Outcome.LOSS, -tracks.lengths)


PICKS = {"closest": _closest, "typical": _typical, "fastest-loss": _fastest_loss}


def pick_game(source: Source, name: str) -> tuple[int, int]:
    """Its cell and its index."""
    make_merit, guide = PICKS[match(str(name), list(PICKS), "pick")], source.guide
    if not source.spans:
        raise UnanswerableError("that cell has no games yet. Run the experiment again to finish it.")
    merit, candidates = make_merit(source), []
    for span, table in source.scan([guide.tension.column, "outcome", *filter(None, [guide.progress_column])]):
        demerits = -np.array(merit(Tracks.of(table, guide.tension.column), table), np.int64)
        best = int(np.lexsort(demerits[::-1])[0])
        candidates.append((demerits[:, best].tolist(), span.cell, span.first + best))
    _, cell, index = min(candidates)
    return cell, index
