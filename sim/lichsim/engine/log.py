"""The log of what happened in a game. It is kept only while a game is recorded, as for a replay.

The rules call `note` for each event, and the game's narrator turns the entries into words.
"""

from collections.abc import Sequence
from typing import Annotated

from lichsim.compiler.jit import jit, jit_rarely_run
from lichsim.engine.primitives import address_reader
from lichsim.engine.records import Int16, Int32, Int64, Record, allocate, views_of

MAX_ENTRIES = 1 << 16
"""Events beyond this many in one game are dropped."""


class Entry(Record):
    """An event and up to three numbers, whose meaning the game's narrator knows."""

    event: Int16
    first: Int16
    second: Int16
    third: Int16


class LogBuffer(Record):
    """The entries of one recorded game. It is large, so it is kept out of the records that look-aheads copy."""

    length: Int32
    entries: Annotated[Sequence[Entry], MAX_ENTRIES]


class Log(Record):
    """Where a game's events go."""

    address: Int64
    """The address of a `LogBuffer`, or 0 if the game is not being recorded."""


_buffer_at = address_reader(LogBuffer)


@jit_rarely_run
def _write(log: Log, event: int, first: int, second: int, third: int) -> None:
    buffer = _buffer_at(log.address)
    if buffer.length < MAX_ENTRIES:
        entry = buffer.entries[buffer.length]
        entry.event, entry.first, entry.second, entry.third = event, first, second, third
        buffer.length += 1


@jit
def note(log: Log, event: int, first: int, second: int, third: int) -> None:
    """Add an entry to the log, if the game is being recorded and there is room.

    Args:
        log: The log in the game's chance record, `chance.log`.
        event: A number for what happened, usually a member of the game's own enum.
        first: A detail, such as a seat or a card. Each number must fit in 16 bits, and an unused one is 0.
        second: Another detail.
        third: Another detail.
    """
    if log.address:
        _write(log, event, first, second, third)


def start_recording(log: Log) -> LogBuffer:
    """Send the log's events to a new buffer, and return it. Keep the buffer until `log.address` is 0 again."""
    buffer = allocate(LogBuffer)
    log.address = buffer.raw.ctypes.data
    return buffer


def entries_in(buffer: LogBuffer) -> list[Entry]:
    """Return a copy of the entries that have been recorded."""
    return views_of(Entry, buffer.raw["entries"][0, : buffer.length].copy())
