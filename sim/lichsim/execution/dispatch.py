"""Cuts games into chunks, and sends them to wherever they are to be played."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, TypeVar

import joblib
import pyarrow as pa

from lichsim.compiler.jit import JIT_IS_OFF
from lichsim.execution.chunks import (
    CHUNK_SECONDS,
    MOST_GAMES_A_CHUNK,
    SECONDS_A_CELL,
    Chunk,
    play_chunk,
    play_opening,
    seconds_a_game,
    split_spans,
)
from lichsim.execution.precompile import compile_side_by_side
from lichsim.execution.threads import in_threads
from lichsim.execution.workers import in_workers
from lichsim.experiment.experiment import Experiment
from lichsim.experiment.manifests import shared_schema
from lichsim.experiment.policy_resolver import distinct
from lichsim.store.parts import Part, Span

if TYPE_CHECKING:
    from lichsim.execution.cluster import Cluster

T = TypeVar("T")
_WORTH_STARTING_WORKERS = 3.0
"""The seconds of play below which no workers are started, since it would be over before they were up."""
_MOST_THREADS = 4
"""More threads than this would queue for the GIL, so a long run with more jobs uses worker processes."""
_SHORT_RUN = 5.0
"""A run with fewer seconds of play for each job uses threads however many jobs it has, since they start at once."""
_SHORTEST_CHUNK_SECONDS = 0.05
_CHUNKS_A_THREAD = 4
"""A short run is cut at least this finely, so that its threads end together."""
_PARTS_A_SECOND = 20
"""The most parts that should arrive in a second. With many workers, chunks grow so that the writer keeps up."""


class Dispatcher:
    """Plays games in this process's threads, in local workers or on a cluster, whichever suits their number."""

    def __init__(self, cluster: Cluster | None) -> None:
        self.cluster = cluster
        self._seconds: dict[str, float] = {}
        """How long one game takes, by policy."""
        self._compiled: set[str] = set()
        self._seconds_so_far = 0.0

    @classmethod
    @contextlib.contextmanager
    def of(cls, experiment: Experiment) -> Iterator[Dispatcher]:
        """Yield a dispatcher for the experiment, connected to its cluster if it names one."""
        if experiment.settings.scheduler is None:
            yield cls(None)
            return
        from lichsim.execution.cluster import connected

        with connected(experiment) as cluster:
            yield cls(cluster)

    def warm_up(self, experiment: Experiment) -> None:
        """Compile and time the policies, so that one that cannot be compiled fails before anything is written."""
        if new := {cell.policy for cell in experiment.cells} - self._compiled:
            if (experiment.settings.jobs or joblib.cpu_count()) > 1:
                policies = distinct(policy for cell in experiment.cells for policy in cell.policies)
                compile_side_by_side(experiment.game, list(policies.values()))
            self._seconds |= seconds_a_game(experiment)
            self._compiled |= new

    def play(
        self, experiment: Experiment, run_id: str, spans: Sequence[Span], columns: Iterable[str] | None = None
    ) -> Generator[Part, None, None]:
        """Play each of these games once, and yield them in parts, in any order. With `columns`, keep only those."""
        self.warm_up(experiment)
        cells, settings, schema = experiment.cells, experiment.settings, shared_schema(experiment)
        if columns is not None:
            schema = pa.schema([schema.field(name) for name in columns])

        def chunk_of(group: list[Span]) -> Chunk:
            own = {span.cell: cells[span.cell] for span in group}
            contents = {cell.variant: experiment.contents[cell.variant] for cell in own.values()}
            return Chunk(run_id, experiment.game.info.name, contents, schema, settings.seed, own, group)

        openings, sections = self._time_users_policies(experiment, spans, chunk_of)
        yield from openings
        left = [span for section in sections for span in section]
        if not left:
            return
        expected = sum(span.games * self._seconds[cells[span.cell].policy] + SECONDS_A_CELL for span in left)
        self._seconds_so_far += expected
        jobs = self.cluster.threads if self.cluster else settings.jobs or joblib.cpu_count()
        suits_threads = jobs > 1 and self._can_share_this_process(experiment)
        suits_threads &= jobs <= _MOST_THREADS or expected < jobs * _SHORT_RUN
        if not (suits_threads or self.cluster or settings.jobs or self._seconds_so_far > _WORTH_STARTING_WORKERS):
            jobs = 1
        share = max(_SHORTEST_CHUNK_SECONDS, expected / jobs / _CHUNKS_A_THREAD) if suits_threads else expected / jobs
        seconds = min(max(CHUNK_SECONDS, jobs / _PARTS_A_SECOND), share)
        sizes = {
            span.cell: min(MOST_GAMES_A_CHUNK, math.ceil(seconds / max(self._seconds[cells[span.cell].policy], 1e-9)))
            for span in left
        }
        chunks = (chunk_of(group) for own in sections for group in split_spans(own, sizes, SECONDS_A_CELL / seconds))
        yield from in_threads(chunks, jobs) if suits_threads else self._send(experiment, play_chunk, chunks, jobs)

    def _can_share_this_process(self, experiment: Experiment) -> bool:
        """Return whether games can be played in threads. A user's policy may hold the GIL, or keep notes in globals."""
        policies = (policy for cell in experiment.cells for policy in cell.policies)
        are_trusted = all(policy.trusted and not policy.runs_python for policy in policies)
        return are_trusted and not (self.cluster or JIT_IS_OFF)

    def _send(
        self, experiment: Experiment, work: Callable[[Chunk], T], chunks: Iterable[Chunk], jobs: int
    ) -> Iterator[T]:
        if self.cluster:
            return self.cluster.play(work, chunks)
        policies = (policy for cell in experiment.cells for policy in cell.policies)
        return in_workers(work, chunks, jobs, sorted({policy.source_hash for policy in policies if not policy.trusted}))

    def _time_users_policies(
        self, experiment: Experiment, spans: Sequence[Span], chunk_of: Callable[[list[Span]], Chunk]
    ) -> tuple[list[Part], list[list[Span]]]:
        """Time each policy that has no timing yet on its first games, and return those games and the spans left.

        The spans come in sections, cut where games were taken out. No chunk may reach across such a cut, or the parts'
        names would not sort as their rows do.
        """
        openings: list[Part] = []
        sections: list[list[Span]] = [[]]
        for span in spans:
            if (policy := experiment.cells[span.cell].policy) in self._seconds:
                sections[-1].append(span)
                continue
            # They go where the other games will, if that is known, since that is where the timing has to hold.
            (timed,) = self._send(experiment, play_opening, [chunk_of([span])], experiment.settings.jobs or 1)
            opening, self._seconds[policy] = timed
            openings.append(opening)
            rest = Span(span.cell, opening.spans[0].end, span.end - opening.spans[0].end)
            sections.append([rest] if rest.games else [])
        return openings, sections
