"""Records read and write the same memory in Python as in compiled code."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
import pytest
from numba import types

from lichsim.compiler.jit import compile_entry
from lichsim.compiler.switch import USES_STOCK_NUMBA
from lichsim.engine.primitives import track_changes
from lichsim.engine.records import Flag, Int8, Ints, Record, allocate, type_of


class Inner(Record):
    small: Int8


class Outer(Record):
    flag: Flag
    grid: Annotated[Ints, np.int8, 2, 3]
    inners: Annotated[Sequence[Inner], 2]


def test_python_reads_plain_ints_from_the_memory_that_compiled_code_gets():
    record = allocate(Outer)
    record.grid[1, 2], record.inners[1].small, record.flag = 100, 100, True
    assert record.grid[1, 2] * record.inners[1].small == 10_000
    assert (record.raw["grid"][0, 1, 2], record.raw["inners"]["small"][0, 1], record.flag) == (100, 100, True)


def test_python_refuses_a_misspelt_field_and_a_number_too_large():
    record = allocate(Inner)
    with pytest.raises(AttributeError, match="smal"):
        _ = record.smal
    with pytest.raises(OverflowError):
        record.small = 200


def read_grid(record, column):
    return record.grid[0, column]


@pytest.mark.skipif(USES_STOCK_NUMBA, reason="In stock numba, a negative index counts from the end.")
def test_an_index_of_none_fails_the_bounds_check_in_compiled_code(tmp_path, monkeypatch):
    monkeypatch.setenv("LICHSIM_CACHE_DIR", str(tmp_path))
    read = compile_entry(read_grid, types.int64(type_of(Outer), types.int64), name="read_grid", source_hash="")
    record = allocate(Outer)
    record.grid[0, 2] = 5
    assert read(record.raw[0], 2) == 5
    with pytest.raises(IndexError):
        read(record.raw[0], -1)


class Arrays(Record):
    short: Annotated[Ints, np.int8, 5]
    long: Annotated[Ints, np.int8, 62]
    wide: Annotated[Ints, np.int16, 5]
    rows: Annotated[Ints, np.int8, 5, 16]


def changes_in(copy, record, found):
    found[0], found[1] = track_changes(copy.short, record.short), track_changes(copy.long, record.long)
    found[2], found[3] = track_changes(copy.wide, record.wide), track_changes(copy.rows, record.rows)


def test_changes_are_tracked_by_row_in_python_and_in_compiled_code():
    signature = types.none(type_of(Arrays), type_of(Arrays), types.int64[::1])
    compiled = compile_entry(changes_in, signature, name="changes_in", source_hash=None)
    record, in_python, in_compiled, found = allocate(Arrays), allocate(Arrays), allocate(Arrays), np.zeros((2, 4), int)
    for place in range(62):
        record.short[place % 5] += 1
        record.long[place] += 1
        record.wide[place % 5] += 256
        record.rows[place % 5, place % 16] += 1
        changes_in(in_python, record, found[0])
        compiled(in_compiled.raw[0], record.raw[0], found[1])
        assert found.tolist() == [[1 << place % 5, 1 << place, 1 << place % 5, 1 << place % 5]] * 2
        assert in_python.raw == in_compiled.raw == record.raw
