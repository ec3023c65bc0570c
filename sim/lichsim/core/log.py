"""What happened in a game, written down only during a replay."""

from collections.abc import Sequence
from typing import Annotated

from lichsim.core.jit import jit
from lichsim.core.records import Flag, Int16, Int32, Record

MAX_ENTRIES = 1 << 16


class Entry(Record):
    """An event and up to three numbers, whose meaning the game's narrator knows."""

    event: Int16
    first: Int16
    second: Int16
    third: Int16


class Log(Record):
    recording: Flag
    length: Int32
    entries: Annotated[Sequence[Entry], MAX_ENTRIES]


@jit
def note(log: Log, event: int, first: int, second: int, third: int) -> None:
    if log.recording and log.length < MAX_ENTRIES:
        entry = log.entries[log.length]
        entry.event = event
        entry.first = first
        entry.second = second
        entry.third = third
        log.length += 1
