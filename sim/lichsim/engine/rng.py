"""Keyed random numbers: each is a hash of the seed, the game's index, a source, the turn, and a count within the turn.

So a game never depends on which games ran before it, and an extra draw from one source, or in one turn, shifts nothing
else. A game keeps a `Stream` for each source, such as a die or a deck, in its chance record. It opens them in `set_up`,
and calls `seek_turn` as each turn begins.

All arithmetic is masked to 63 bits, where Python's integers and the machine's agree.
"""

from lichsim.compiler.jit import jit
from lichsim.engine.masks import tries_that_hit
from lichsim.engine.primitives import LOW_63_BITS, lowest_bit, wrapping_product
from lichsim.engine.records import Int32, Int64, Record

# Games number their own sources from 0, so these two are far above those.
_POLICY_SOURCE = 1000
MISTAKES_SOURCE = 999

# The constants of SplitMix64 (Steele, Lea and Flood, 2014), less their top bit.
_GOLDEN = 0x9E3779B97F4A7C15 & LOW_63_BITS
_FIRST_MIXER = 0xBF58476D1CE4E5B9 & LOW_63_BITS
_SECOND_MIXER = 0x94D049BB133111EB & LOW_63_BITS


class Stream(Record):
    """One source of random numbers. Start it with `open_stream`, and draw with `random_below` or `random_member`."""

    key: Int64
    turn: Int32
    drawn: Int32
    """How many numbers have been drawn in this turn."""


@jit
def derive(key: int, number: int) -> int:
    """Return a new key made from `key`. Each `number` gives a different one, which looks unrelated to the others."""
    mixed = key ^ wrapping_product(number + 1, _GOLDEN)
    mixed = wrapping_product(mixed ^ (mixed >> 30), _FIRST_MIXER)
    mixed = wrapping_product(mixed ^ (mixed >> 27), _SECOND_MIXER)
    return mixed ^ (mixed >> 31)


@jit
def game_key(seed: int, game_index: int) -> int:
    """Return the key that decides all the random numbers of one game in a run."""
    return derive(derive(seed, 0), game_index)


@jit
def open_stream(stream: Stream, key: int, source: int) -> None:
    """Start a stream at its first number.

    Args:
        stream: The stream to start.
        key: The key that `set_up` or `sample_chance` was given.
        source: A number from 0 to 998 that no other stream of the game has.
    """
    stream.key = derive(key, source)
    stream.turn = 0
    stream.drawn = 0


@jit
def open_policy_stream(stream: Stream, key: int, controller: int) -> None:
    """Start the stream of the policy with the index `controller`, for the game with this key.

    Two derived keys are mixed, because a single `derive` can be undone, which would hand a policy the game's key.
    """
    open_stream(stream, derive(key, _POLICY_SOURCE) ^ derive(key, _POLICY_SOURCE + 1), controller)


@jit
def seek_turn(stream: Stream, turn: int) -> None:
    """Move a stream to the start of a turn's numbers, unless it is in that turn already."""
    if stream.turn != turn:
        stream.turn = turn
        stream.drawn = 0


@jit
def next_key(stream: Stream) -> int:
    """Draw a random whole number of 63 bits."""
    stream.drawn += 1
    return derive(stream.key, (stream.turn << 32) + stream.drawn)


@jit
def random_below(stream: Stream, limit: int) -> int:
    """Draw a whole number from 0 to `limit` - 1, each equally likely.

    Args:
        stream: The stream to draw from. In a policy, that is `context.stream`.
        limit: How many numbers there are to draw from, between 1 and 2 ** 31.
    """
    return (next_key(stream) >> 31) * limit >> 32


@jit
def random_member(stream: Stream, mask: int) -> int:
    """Draw a member of a mask, which must not be empty. Each member is equally likely.

    The result is the first member to come up in an endless random sequence. Two games whose masks differ a little
    therefore mostly draw the same member.
    """
    key = next_key(stream)
    if mask & (mask - 1) == 0:
        return lowest_bit(mask)
    while True:
        # Ten numbers are tried at a time, since the CPU could not predict a branch on each.
        hits = tries_that_hit(mask, key)
        if hits:
            return key >> 6 * lowest_bit(hits) & 63
        key = derive(key, 0)
