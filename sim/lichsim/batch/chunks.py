"""Chunks: about a second of games each, the unit of work and of saving. No row depends on how they fall."""

import itertools
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from lichsim.batch.cells import Cell, Stretch, table_of_stretches, widened
from lichsim.batch.experiment import Experiment
from lichsim.core.errors import RunError
from lichsim.core.records import dtype_of
from lichsim.core.simulator import Simulator
from lichsim.games import find_game
from lichsim.store.parts import Part, Span, encode_part

CHUNK_SECONDS = 1.0
MOST_GAMES_A_CHUNK = 60_000
SECONDS_A_CELL = 0.001
"""Roughly what it takes to set a table."""
GAMES_A_CALL = 4096
"""Rows are wide until they become columns, so only this many exist at once."""
_PROBE_SECONDS = 0.02


@dataclass(frozen=True)
class Chunk:
    """All that a worker needs."""

    run_id: str
    game: str
    contents: Mapping[str, Any]
    """By variant."""
    schema: pa.Schema
    seed: int
    cells: Mapping[int, Cell]
    spans: Sequence[Span]


def _play(simulator: Simulator, cell: Cell, seed: int, first: int, rows: np.ndarray[Any, Any]) -> None:
    try:
        simulator.play_into(rows, cell.seed_in(seed), first)
    except RunError as error:
        raise RunError(f"cell {cell.key}, {error}") from error.__cause__


def _batches(chunk: Chunk) -> Iterator[list[Stretch]]:
    """Each has one variant, and about GAMES_A_CALL games at most."""
    for _, spans in itertools.groupby(chunk.spans, lambda span: chunk.cells[span.cell].variant):
        for group in split_spans(spans, dict.fromkeys(chunk.cells, GAMES_A_CALL)):
            yield [Stretch(chunk.cells[span.cell], span.first, span.games) for span in group]


def play_chunk(chunk: Chunk) -> Part:
    game, tables = find_game(chunk.game), []
    simulators: dict[tuple[str, int], Simulator] = {}
    for stretches in _batches(chunk):
        content, start = chunk.contents[stretches[0].cell.variant], 0
        rows = np.empty(sum(stretch.games for stretch in stretches), dtype_of(game.machine.row))
        for cell, first, games in stretches:
            simulator = simulators.get(seats := (cell.policy, len(cell.policies)))
            if simulator is None or simulator.content is not content:
                simulator = simulators[seats] = cell.simulator(game, content)
            simulator.move_to(cell.table, cell.mistakes)
            _play(simulator, cell, chunk.seed, first, rows[start : start + games])
            start += games
        tables.append(widened(table_of_stretches(game, content, stretches, rows), chunk.schema))
    return encode_part(chunk.run_id, chunk.spans, pa.concat_tables(tables))


def _seconds_to_play(simulator: Simulator, cell: Cell, seed: int, games: int) -> float:
    start = time.process_time()
    _play(simulator, cell, seed, 0, np.empty(games, dtype_of(simulator.machine.row)))
    return time.process_time() - start


def seconds_a_game(experiment: Experiment) -> dict[str, float]:
    """Time each policy on a few games. That also fills the compile cache before any worker needs it."""
    seconds = {}
    for cell in {cell.policy: cell for cell in reversed(experiment.cells)}.values():
        simulator = cell.simulator(experiment.game, experiment.contents[cell.variant])
        games, elapsed = 0, 0.0
        while elapsed < _PROBE_SECONDS and games < experiment.settings.most_games:
            games = min(4 * games or 1, experiment.settings.most_games)
            timing = (simulator, cell, experiment.settings.seed, games)
            # One pause, as for garbage after a compile, would otherwise cut the run into thousands of tiny chunks.
            if (elapsed := _seconds_to_play(*timing)) >= _PROBE_SECONDS:
                elapsed = min(elapsed, _seconds_to_play(*timing))
        seconds[cell.policy] = elapsed / games
    return seconds


def split_spans(
    spans: Iterable[Span], sizes: Sequence[int] | Mapping[int, int], overhead: float = 0
) -> Iterator[list[Span]]:
    """Cut and group spans into chunks. `sizes[cell]` games fill one, and each span also fills `overhead` of it."""
    chunk, filled = [], 0.0
    for cell, first, games in spans:
        while games:
            taken = min(games, max(1, round((1 - filled) * sizes[cell])))
            chunk.append(Span(cell, first, taken))
            first, games, filled = first + taken, games - taken, filled + taken / sizes[cell] + overhead
            if filled > 0.99:
                yield chunk
                chunk, filled = [], 0.0
    if chunk:
        yield chunk
