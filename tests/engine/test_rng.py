"""Random streams give the same numbers in Python as in compiled code, and one draw does not shift the others."""

import numba
from hypothesis import given
from hypothesis import strategies as st

from lichsim.engine.primitives import LOW_63_BITS, count_bits, lowest_bit
from lichsim.engine.records import allocate
from lichsim.engine.rng import Stream, derive, game_key, next_key, open_stream, random_member, seek_turn

keys = st.integers(0, LOW_63_BITS)


@numba.njit
def compiled(key, number):
    return derive(key, number), count_bits(key), lowest_bit(key)


@given(keys, st.integers(0, 1 << 50))
def test_compiled_and_python_arithmetic_agree(key, number):
    assert compiled(key, number) == compiled.py_func(key, number)
    assert 0 <= derive(key, number) <= LOW_63_BITS


def stream_at(index, turn=1):
    stream = allocate(Stream)
    open_stream(stream, game_key(0, index), 0)
    seek_turn(stream, turn)
    return stream


def test_extra_draws_in_one_turn_leave_the_next_turn_alone():
    busy = stream_at(0)
    assert len({next_key(busy) for _ in range(5)}) == 5
    seek_turn(busy, 2)
    assert next_key(busy) == next_key(stream_at(0, turn=2))


def test_a_deck_short_of_one_card_draws_the_same_card_unless_it_is_that_one():
    for index in range(100):
        card = random_member(stream_at(index), (1 << 30) - 1)
        assert card == 7 or random_member(stream_at(index), (1 << 30) - 1 - (1 << 7)) == card
