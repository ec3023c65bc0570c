"""Lanes and masks give in compiled code what plain loops give, with whatever vector instructions the CPU has."""

import itertools
from typing import Annotated

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numba import types

from lichsim.compiler.jit import compile_entry
from lichsim.engine.context import LIST_LENGTH, MAX_ACTIONS
from lichsim.engine.entry_points import argument
from lichsim.engine.lanes import (
    bits_of,
    greatest,
    highest,
    in_all_lanes,
    lane_numbers,
    lanes_at,
    least,
    look_up,
    store_lanes,
    total_of,
)
from lichsim.engine.masks import lister, tries_that_hit, where_any, where_equal
from lichsim.engine.primitives import copy_array, mark_members
from lichsim.engine.records import Ints, Record, allocate, dtype_of, fill, type_of, views_of
from lichsim.games.lich_king.engine import state as lich_king
from lichsim.games.pandemic.engine import state as pandemic
from tests.support import python

MASKS = st.sets(st.integers(0, 61)).map(lambda members: sum(1 << member for member in members))
NAMES = itertools.count()


class Arrays(Record):
    small: Annotated[Ints, np.int8, 5]
    masks: Annotated[Ints, np.int64, 5]
    grid: Annotated[Ints, np.int8, 2, 20]
    result: Annotated[Ints, np.int32, 32]


def compiled(function, *kinds):
    return compile_entry(function, types.int64(*kinds), name=f"vectors_{next(NAMES)}", source_hash=None)


def in_lanes(arrays, number, mask):
    lanes = lanes_at(arrays.grid, 1, 3)
    mixed = greatest(least(number - lanes, lanes * 3), -50) + (lanes <= number) * 7 + 100 * (lanes == number)
    store_lanes(arrays.result, 0, mixed * bits_of(mask) + (lanes < in_all_lanes(0)))
    store_lanes(arrays.result, 16, look_up(lanes, 15 - lane_numbers()) >> 1 & 7)
    return 10_000 * highest(lanes) + total_of(lanes)


def as_masks(arrays, number, mask):
    found = where_equal(arrays.small, number) | where_any(arrays.masks, mask) << 8 | where_any(arrays.small, -1) << 16
    return found | tries_that_hit(mask, arrays.masks[0]) << 24


@pytest.fixture(scope="module")
def both_forms():
    """Return each function with one that calls it compiled."""
    machines = {
        function: compiled(function, type_of(Arrays), types.int64, types.int64) for function in (in_lanes, as_masks)
    }
    return lambda function: (function, lambda arrays, *rest: machines[function](argument(arrays), *rest))


@given(st.lists(st.integers(-128, 127), min_size=16, max_size=16), st.integers(-128, 127), MASKS)
def test_lanes_work_on_each_number_by_itself(both_forms, values, number, mask):
    mixed = [max(min(number - own, own * 3), -50) + 7 * (own <= number) + 100 * (own == number) for own in values]
    expected = [value * (mask >> lane & 1) + (values[lane] < 0) for lane, value in enumerate(mixed)]
    for function in both_forms(in_lanes):
        arrays = allocate(Arrays)
        arrays.raw["grid"][0, 1, 3:19] = values
        assert function(arrays, number, mask) == 10_000 * max(values) + sum(values)
        assert list(arrays.result) == expected + [own >> 1 & 7 for own in reversed(values)]


@given(st.lists(st.tuples(st.integers(-2, 2), MASKS), min_size=5, max_size=5), st.integers(-2, 2), MASKS)
def test_a_mask_marks_the_elements_that_match_and_no_others(both_forms, elements, number, mask):
    arrays, (small, masks) = allocate(Arrays), zip(*elements, strict=True)
    arrays.raw.view("u1")[:] = number % 256  # What lies beyond an array must not count.
    fill(arrays, "small", small)
    fill(arrays, "masks", masks)
    expected = sum(
        ((own == number) | bool(bits & mask) << 8 | (own != 0) << 16) << n for n, (own, bits) in enumerate(elements)
    )
    expected += sum((mask >> masks[0] // 64**n % 64 & 1) << 24 + n for n in range(10))
    assert [function(arrays, number, mask) for function in both_forms(as_masks)] == [expected, expected]


@pytest.mark.parametrize("action", [lich_king.Action, pandemic.Action], ids=["six bytes", "four bytes"])
@pytest.mark.parametrize("place", [2, 3])
def test_a_lister_adds_an_action_for_each_member_and_leaves_the_earlier_ones(action, place):
    list_each = lister(action, dtype_of(action).names[place])

    def listing(legal, count, third, fourth):
        return list_each(legal, count, 5, -1, third, fourth)

    machine = compiled(listing, type_of(action)[::1], *[types.int64] * 3)
    for size, function in itertools.product((0, 1, 9, 10, 11, 16, 17, 33, 62), (machine, listing)):
        members, count = sorted(np.random.default_rng(size).permutation(62)[:size].tolist()), MAX_ACTIONS - size
        legal, mask = np.zeros(LIST_LENGTH, dtype_of(action)), sum(1 << member for member in members)
        given_list = legal if function is machine else views_of(action, legal)
        assert function(given_list, count, *((mask, -3) if place == 2 else (-3, mask))) == MAX_ACTIONS
        added = [(5, -1, member, -3) if place == 2 else (5, -1, -3, member) for member in members]
        assert legal[:MAX_ACTIONS].tolist() == [(0, 0, 0, 0)] * count + added


def test_lanes_past_the_end_of_a_row_fail_the_bounds_check():
    machine = compiled(lambda arrays, start: highest(lanes_at(arrays.grid, 0, start)), type_of(Arrays), types.int64)
    arrays = allocate(Arrays)
    assert machine(argument(arrays), 4) == 0
    with pytest.raises(IndexError):
        machine(argument(arrays), 5)


class Marks(Record):
    grid: Annotated[Ints, np.int16, 2, 5]
    copy: Annotated[Ints, np.int16, 2, 5]
    entries: Annotated[Ints, np.int8, 62]
    after: Annotated[Ints, np.int8, 2]


def marked_and_copied(marks, mask):
    copy_array(marks.copy, marks.grid)
    mark_members(marks.entries, mask, -3)
    return 0


def test_members_are_marked_and_arrays_copied_without_touching_their_neighbours():
    machine = compiled(marked_and_copied, type_of(Marks), types.int64)
    for form in (marked_and_copied, lambda marks, mask: machine(argument(marks), mask)):
        marks = allocate(Marks)
        marks.raw["grid"], marks.raw["entries"], marks.raw["after"] = np.arange(300, 310).reshape(2, 5), 7, 9
        form(marks, 1 << 61 | 1 << 31 | 1 << 8 | 1)
        assert marks.raw["entries"][0].tolist() == [-3 if place in (0, 8, 31, 61) else 7 for place in range(62)]
        assert (marks.raw["copy"].tolist(), marks.raw["after"].tolist()) == (marks.raw["grid"].tolist(), [[9, 9]])


def test_the_plainest_cpu_passes_these_tests_too():
    finished = python(
        "-m", "pytest", __file__, "-k", "not plainest", "-p", "no:cacheprovider", NUMBA_CPU_NAME="generic"
    )
    assert finished.returncode == 0, finished.stdout
