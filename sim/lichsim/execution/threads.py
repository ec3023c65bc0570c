"""Plays chunks in threads of this process. They start at once, and compiled games run without the GIL."""

import itertools
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait

from lichsim.execution.chunks import Chunk, ChunkPlayer
from lichsim.play.interrupts import SECONDS_TO_STOP, in_background
from lichsim.store.parts import Part


def in_threads(chunks: Iterable[Chunk], jobs: int) -> Iterator[Part]:
    """Yield each chunk's part, in the order that they finish. If the caller stops early, so do the games."""
    waiting = map(ChunkPlayer, chunks)
    playing: dict[Future[Part], ChunkPlayer] = {}
    done: set[Future[Part]] = set()
    try:
        while True:
            # The next chunks start before the finished ones are handed over, so no core waits while they are saved.
            for player in itertools.islice(waiting, jobs - len(playing)):
                playing[in_background(player.part)] = player
            for outcome in done:
                yield outcome.result()
            if not playing:
                return
            done, _ = wait(playing, return_when=FIRST_COMPLETED)
            for outcome in done:
                del playing[outcome]
    finally:
        for player in playing.values():
            player.stop()
        wait(playing, SECONDS_TO_STOP)
