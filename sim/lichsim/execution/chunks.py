"""A chunk is about a second of games: the unit of work and of saving. No row depends on how games fall into chunks."""

import itertools
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from lichsim.api.registry import find_game
from lichsim.engine.records import dtype_of
from lichsim.errors import RunError
from lichsim.experiment.cells import Cell, Stretch, table_of_stretches, widened
from lichsim.experiment.experiment import Experiment
from lichsim.play.interrupts import run_interruptibly
from lichsim.play.simulator import Simulator
from lichsim.store.parts import Part, Span, encode_part

CHUNK_SECONDS = 1.0
MOST_GAMES_A_CHUNK = 20_000
SECONDS_A_CELL = 0.001
"""Roughly how long it takes to get a simulator ready for another cell."""
GAMES_A_CALL = 4096
"""The most rows that exist at once. They take much memory until they become columns."""
_PROBE_SECONDS = 0.02
_PROBE_GAMES = (1, 4, 16, 64, 256, 1024)


@dataclass(frozen=True)
class Chunk:
    """Some games to play, with all that a worker needs to play them."""

    run_id: str
    game: str
    contents: Mapping[str, Any]
    """The content of each variant, by name."""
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
    """Yield the chunk's games in groups that share a variant, each of about GAMES_A_CALL games at most."""
    for _, spans in itertools.groupby(chunk.spans, lambda span: chunk.cells[span.cell].variant):
        for group in split_spans(spans, dict.fromkeys(chunk.cells, GAMES_A_CALL)):
            yield [Stretch(chunk.cells[span.cell], span.first, span.games) for span in group]


class ChunkPlayer:
    """Plays the games of a chunk, and reuses a simulator for as many cells as it can."""

    def __init__(self, chunk: Chunk) -> None:
        self._chunk, self._game = chunk, find_game(chunk.game)
        self._simulators: dict[tuple[str, int], Simulator] = {}
        self._is_stopped = False
        self.seconds = 0.0
        """How long the games of the latest call took, without the work before and after them."""

    def play(self, stretches: Sequence[Stretch]) -> pa.Table:
        """Play stretches of one variant, and return their rows."""
        content = self._chunk.contents[stretches[0].cell.variant]
        for cell, _, _ in stretches:
            simulator = self._simulators.get(_seats(cell))
            if simulator is None or simulator.content is not content:
                self._simulators[_seats(cell)] = cell.simulator(self._game, content)
        rows = np.empty(sum(stretch.games for stretch in stretches), dtype_of(self._game.engine.row))
        # One thread for them all, since starting one takes as long as a small cell.
        policies = (policy for stretch in stretches for policy in stretch.cell.policies)
        start = time.perf_counter()
        run_interruptibly(lambda: self._fill(rows, stretches), self.stop, policies)
        if self._is_stopped:
            raise CancelledError
        self.seconds = time.perf_counter() - start
        return widened(table_of_stretches(self._game, content, stretches, rows), self._chunk.schema)

    def part(self) -> Part:
        """Play the whole chunk, and return its rows as a part."""
        chunk = self._chunk
        part = encode_part(chunk.run_id, chunk.spans, pa.concat_tables(map(self.play, _batches(chunk))))
        pa.default_memory_pool().release_unused()  # Arrow would keep what each thread has freed.
        return part

    def _fill(self, rows: np.ndarray[Any, Any], stretches: Sequence[Stretch]) -> None:
        start = 0
        for cell, first, games in stretches:
            if self._is_stopped:
                return
            simulator = self._simulators[_seats(cell)]
            simulator.move_to(cell.scenario, cell.mistakes)
            _play(simulator, cell, self._chunk.seed, first, rows[start : start + games])
            start += games

    def stop(self) -> None:
        """End the games that another thread is playing."""
        self._is_stopped = True
        for simulator in list(self._simulators.values()):
            simulator.stop()


def _seats(cell: Cell) -> tuple[str, int]:
    """Return what cells must have in common to share a simulator."""
    return cell.policy, len(cell.policies)


def play_chunk(chunk: Chunk) -> Part:
    """Play a chunk, and return its rows as a part."""
    return ChunkPlayer(chunk).part()


def play_opening(chunk: Chunk) -> tuple[Part, float]:
    """Play the first few games of a chunk that has one span, and return them with the seconds that a game takes.

    This is how a user's policy is timed. It may learn or keep a log, so it must not meet any game twice.
    """
    (span,), player = chunk.spans, ChunkPlayer(chunk)
    most = max(min(2, span.games), span.games // 4)  # Most games are left for the workers.
    tables, seconds, played = [], [], 0
    for size in _PROBE_GAMES:
        games = min(size, most - played)
        tables.append(player.play([Stretch(chunk.cells[span.cell], span.first + played, games)]))
        seconds.append(player.seconds / games)
        played += games
        # The lesser of two timings counts, since one may hold a pause, as when the policy loads a model.
        if played == most or (len(seconds) > 1 and min(seconds[-2:]) * played >= _PROBE_SECONDS):
            break
    return encode_part(chunk.run_id, [span._replace(games=played)], pa.concat_tables(tables)), min(seconds[-2:])


def _seconds_to_play(simulator: Simulator, cell: Cell, seed: int, games: int) -> float:
    rows, start = np.empty(games, dtype_of(simulator.engine.row)), time.process_time()
    run_interruptibly(lambda: _play(simulator, cell, seed, 0, rows), simulator.stop, cell.policies)
    return time.process_time() - start


def seconds_a_game(experiment: Experiment) -> dict[str, float]:
    """Compile every policy before any worker needs it, and time the shipped ones on games that are thrown away."""
    seconds = {}
    for cell in {cell.policy: cell for cell in reversed(experiment.cells)}.values():
        simulator = cell.simulator(experiment.game, experiment.contents[cell.variant])
        if not all(policy.trusted for policy in cell.policies):
            continue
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
    """Cut and group spans into chunks.

    A chunk is full with `sizes[cell]` games of one cell. Each span also takes up the share `overhead` of a chunk.
    """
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
