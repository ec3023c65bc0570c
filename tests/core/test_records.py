from collections.abc import Sequence
from typing import Annotated

import numpy as np
import pytest
from numba.core import types

from lichsim.core.jit import compile_entry, type_of
from lichsim.core.records import Flag, Int8, Ints, Record, allocate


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


def test_an_index_of_none_fails_the_bounds_check_in_compiled_code(tmp_path, monkeypatch):
    monkeypatch.setenv("LICHSIM_CACHE_DIR", str(tmp_path))
    read = compile_entry(read_grid, types.int64(type_of(Outer), types.int64), name="read_grid", source_hash="")
    record = allocate(Outer)
    record.grid[0, 2] = 5
    assert read(record.raw[0], 2) == 5
    with pytest.raises(IndexError):
        read(record.raw[0], -1)
