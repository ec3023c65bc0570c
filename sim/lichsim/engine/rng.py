"""Keyed luck: every random number is a hash of (seed, game index, source, turn, draw within the turn).

So a game never depends on which games ran before it, and an extra draw from one source, or in one
turn, shifts nothing else. All arithmetic is masked to 63 bits, where Python and machine integers agree.
"""

from lichsim.compiler.jit import jit
from lichsim.engine.primitives import LOW_63_BITS, lowest_bit, wrapping_product
from lichsim.engine.records import Int32, Int64, Record

_POLICY_SOURCE = 1000
"""Games number their own sources from 0."""
MISTAKES_SOURCE = 999

# The constants of SplitMix64 (Steele, Lea and Flood, 2014), less their top bit.
_GOLDEN = 0x9E3779B97F4A7C15 & LOW_63_BITS
_FIRST_MIXER = 0xBF58476D1CE4E5B9 & LOW_63_BITS
_SECOND_MIXER = 0x94D049BB133111EB & LOW_63_BITS


class Stream(Record):
    key: Int64
    turn: Int32
    drawn: Int32


@jit
def derive(key: int, number: int) -> int:
    """A key of its own for each `number`."""
    mixed = key ^ wrapping_product(number + 1, _GOLDEN)
    mixed = wrapping_product(mixed ^ (mixed >> 30), _FIRST_MIXER)
    mixed = wrapping_product(mixed ^ (mixed >> 27), _SECOND_MIXER)
    return mixed ^ (mixed >> 31)


@jit
def game_key(seed: int, game_index: int) -> int:
    return derive(derive(seed, 0), game_index)


@jit
def open_stream(stream: Stream, key: int, source: int) -> None:
    stream.key = derive(key, source)
    stream.turn = 0
    stream.drawn = 0


@jit
def open_policy_stream(stream: Stream, key: int, controller: int) -> None:
    """`derive` alone can be undone, which would hand a policy the game's key."""
    open_stream(stream, derive(key, _POLICY_SOURCE) ^ derive(key, _POLICY_SOURCE + 1), controller)


@jit
def seek_turn(stream: Stream, turn: int) -> None:
    if stream.turn != turn:
        stream.turn = turn
        stream.drawn = 0


@jit
def next_key(stream: Stream) -> int:
    stream.drawn += 1
    return derive(stream.key, (stream.turn << 32) + stream.drawn)


@jit
def random_below(stream: Stream, limit: int) -> int:
    """A whole number from 0 to `limit` - 1, each equally likely. `limit` is at most 2 ** 31."""
    return (next_key(stream) >> 31) * limit >> 32


@jit
def _hits(mask: int, tries: int) -> int:
    """Which of five six-bit numbers are members, as the lowest bit of each."""
    return (
        (mask >> (tries & 63) & 1)
        | (mask >> (tries >> 6 & 63) & 1) << 6
        | (mask >> (tries >> 12 & 63) & 1) << 12
        | (mask >> (tries >> 18 & 63) & 1) << 18
        | (mask >> (tries >> 24 & 63) & 1) << 24
    )


@jit
def random_member(stream: Stream, mask: int) -> int:
    """The first member of a mask, which must not be empty, to come up in an endless random sequence.

    Two games whose masks differ a little therefore mostly draw the same member.
    """
    key = next_key(stream)
    if mask & (mask - 1) == 0:
        return lowest_bit(mask)
    while True:
        # Ten tries at a time, since a branch on each could not be predicted.
        hits = _hits(mask, key) | _hits(mask, key >> 30) << 30
        if hits:
            return key >> lowest_bit(hits) & 63
        key = derive(key, 0)
