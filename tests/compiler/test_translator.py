"""The translator gives what Python gives, and leaves to numba what it does not know."""

import importlib.util
import itertools
import linecache
import logging
from collections.abc import Sequence
from typing import Annotated, NamedTuple

import numpy as np
import pytest
from numba import types
from numba.core.errors import TypingError

from lichsim.compiler.jit import compile_entry, jit, jit_out_of_line
from lichsim.compiler.switch import USES_STOCK_NUMBA
from lichsim.constants import Outcome
from lichsim.engine.entry_points import argument
from lichsim.engine.records import Flag, Int8, Ints, Record, allocate, type_of

pytestmark = pytest.mark.skipif(USES_STOCK_NUMBA, reason="stock numba has no translator")
NUMBERS = (-1000, -9, -8, -1, 0, 1, 2, 7, 8, 1 << 30)
PRIMES = (2, 3, 5)
SQUARES = np.arange(4) ** 2
BYTES, EIGHT = SQUARES.astype(np.uint8), np.int64(8)
NAMES = itertools.count()


class Cell(Record):
    size: Int8
    is_open: Flag


class Sheet(Record):
    calls: Int8
    grid: Annotated[Ints, np.int16, 3, 4]
    cells: Annotated[Sequence[Cell], 3]


class Span(NamedTuple):
    low: int
    high: int


@jit_out_of_line
def counted(sheet, number):
    sheet.calls = sheet.calls * 2 % 50 + 1
    return number


@jit
def span_of(a, b):
    return Span(min(a, b), max(a, b))


@jit
def is_odd(number) -> bool:
    return number & 1


def division(sheet, a, b):
    return a // 8 + 3 * (a % 8) + 5 * (a // 7) + 7 * (a % 7) + 11 * (a // -3) + (a // b + 13 * (a % b) if b else 0)


def bits(sheet, a, b):
    return (a << 3 ^ ~b | a >> 2 & b) - -a + abs(b) + 2**3


def flags_as_numbers(sheet, a, b):
    first, second = a > 0, b > 0
    total = first
    total += second
    return total + 3 * (first & second) + 7 * (first ^ second) - (first << 4) + -second + int(first) + is_odd(a)


def operands_of_and_or(sheet, a, b):
    return (a and b) + 3 * (a or b) + 5 * (a > 0 and b) + 7 * (not a or not b) + ((a and counted(sheet, b)) or 4)


def chains(sheet, a, b):
    return (-9 < counted(sheet, a) <= b < counted(sheet, 8)) + 2 * (a in (1, b, 7)) + 4 * (b not in (0, Outcome.WIN))


def loops(sheet, a, b):
    total = last = 0
    for last in range(max(a, -20), min(b, 20)):
        if last % 3 == 0:
            continue
        if last == 5:
            break
        total += last
    for step in range(min(a, 30), -3, -2):
        step += 100
        total += step
    for step in range(0, 9, 1 + b % 3):
        total -= step
    while True:
        total //= 2
        if -2 < total < 2:
            return 100 * last + total


def loops_over_items(sheet, a, b):
    total = 0
    for number in (a, counted(sheet, b), 7, a + b):
        if number == 1:
            continue
        if number == 8:
            break
        if number == -8:
            return -total
        total, a = 3 * total + number, 0
    for cell in (sheet.cells[2], sheet.cells[0]):
        cell.size += 1
    return total + number


def tuples(sheet, a, b):
    a, b = b, a - b
    low, high = span = span_of(a, b)
    total = span.high - 2 * span[0] + low * 3 + high + PRIMES[a % 3] + SQUARES[b % 4]
    for place, number in enumerate((a, b, 4)):
        total += place * number
    return total


def memory(sheet, a, b):
    grid, cell = sheet.grid, sheet.cells[a % 3] if b > 0 else sheet.cells[0]
    grid[a % 3, b % 4] = a % 1000
    sheet.grid[counted(sheet, 1), 2] += counted(sheet, 3)
    cell.size = cell.is_open = b % 2
    sheet.calls += counted(sheet, 2)
    place, sheet.cells[place].size = a % 3, -100
    return sheet.grid[1, 2] + sheet.cells[0].is_open + cell.size * 100


def a_changing_type(sheet, a, b):
    number = a * a * 4 + 1
    odd = number % 2
    number = number / 2
    return odd + int(number > b)


def a_loop_with_else(sheet, a, b):
    for number in range(3):
        if number == a:
            break
    else:
        return b
    return -1


def constant_arithmetic(sheet, a, b):
    return int(a * 10**-2) + a // EIGHT + b % EIGHT + (1 << 70 >> 68)


def a_constant_too_large(sheet, a, b):
    return (abs(a) & (1 << 64) - 1) % 1000 + (a < 2**63)


def unsigned_numbers(sheet, a, b):
    return int(~BYTES[a % 4])


def a_tuple_of_changing_type(sheet, a, b):
    pair = (a % 8 << 53 | 1, b)
    odd = int(pair[0]) & 1
    pair = (a / 2, b)
    return odd + (pair[0] > 1)


@jit
def scaled(number, factor=3):
    return number * factor


def a_default_argument(sheet, a, b):
    return scaled(a) + scaled(b, 2)


def compiled(function):
    signature = types.int64(type_of(Sheet), types.int64, types.int64)
    return compile_entry(function, signature, name=f"translated_{next(NAMES)}", source_hash=None)


def assert_acts_as_python(function):
    machine = compiled(function)
    for a, b in itertools.product(NUMBERS, repeat=2):
        ours, pythons = allocate(Sheet), allocate(Sheet)
        assert machine(argument(ours), a, b) == function(pythons, a, b), (a, b)
        assert ours.raw.tobytes() == pythons.raw.tobytes(), (a, b)


@pytest.mark.parametrize(
    "function",
    [
        division,
        bits,
        flags_as_numbers,
        operands_of_and_or,
        chains,
        loops,
        loops_over_items,
        tuples,
        memory,
        constant_arithmetic,
    ],
)
def test_translated_code_acts_as_python_does(function, caplog):
    caplog.set_level(logging.DEBUG, "lichsim.compiler")
    assert_acts_as_python(function)
    assert "left to numba" not in caplog.text


@pytest.mark.parametrize(
    "function",
    [
        a_changing_type,
        a_loop_with_else,
        a_constant_too_large,
        unsigned_numbers,
        a_tuple_of_changing_type,
        a_default_argument,
    ],
)
def test_what_the_translator_does_not_know_is_left_to_numba(function, caplog):
    caplog.set_level(logging.DEBUG, "lichsim.compiler")
    assert_acts_as_python(function)
    assert "left to numba" in caplog.text


@pytest.mark.parametrize("index", [-1, 4])
def test_an_index_out_of_bounds_is_caught_while_bounds_are_checked(index):
    def peek(sheet, a, b):
        return sheet.grid[a, b]

    with pytest.raises(IndexError):
        compiled(peek)(argument(allocate(Sheet)), 0, index)


def test_a_mistake_gets_numbas_own_message():
    def typo(sheet, a, b):
        return a + bb  # noqa: F821

    with pytest.raises(TypingError, match="bb"):
        compiled(typo)


def test_a_write_to_a_global_array_is_refused():
    def write(sheet, a, b):
        SQUARES[a] = b
        return 0

    with pytest.raises(TypingError, match="readonly"):
        compiled(write)


def test_a_file_that_is_edited_after_its_import_is_compiled_as_it_was_imported(tmp_path):
    file = tmp_path / "edited.py"
    file.write_text("def answer(sheet, a, b):\n    return a + b\n")
    spec = importlib.util.spec_from_file_location("edited", file)
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    file.write_text("def answer(sheet, a, b):\n    return a - b\n")
    linecache.clearcache()
    assert compiled(module.answer)(argument(allocate(Sheet)), 5, 2) == 7


@jit_out_of_line
def triangle(number):
    return 0 if number <= 0 else number + triangle(number - 1)


def test_a_function_that_calls_itself_is_left_to_numba(caplog):
    def first_triangles(sheet, a, b):
        return triangle(a)

    with caplog.at_level(logging.DEBUG, "lichsim.compiler"):
        machine = compiled(first_triangles)
    assert "it calls itself" in caplog.text
    assert machine(argument(allocate(Sheet)), 4, 0) == 10
