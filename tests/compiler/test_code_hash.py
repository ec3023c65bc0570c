"""The cache's key changes with everything that is compiled, and with nothing else. Nothing here is compiled."""

import dataclasses
import importlib
import sys

import pytest

from lichsim.compiler import code_hash as hashing
from lichsim.compiler.code_hash import code_hash
from lichsim.compiler.jit import jit
from lichsim.games.tricks.game import GAME as TRICKS
from tests.support import python

PACKAGE = {
    "__init__": "",
    "main": '''
"""A module docstring."""
import math
import numba
import numpy as np
from numba import int8 as Narrow

import made_up.deep.inner
from lichsim.compiler.jit import jit, jit_out_of_line
from made_up import aliased, lazy, settings, undeclared
from made_up.callee import callee
from made_up.elsewhere.operations import operation
from made_up.extension import twin
from made_up.memory import read, view
from made_up.plain import jitable
from made_up.values import IMPORTED, KINDS, LAST, PAIR, TABLE, Kind, Pair
from made_up.words import describe

UNUSED = 100

def make_adder(amount):
    @jit
    def add(number):
        return number + amount
    return add

add = make_adder(11)

@jit
def with_default(number, step=12):
    return number + step

@jit
def inlined(number):
    return number in {"one", "two", "three"}

@numba.njit(fastmath=False)
def stock(number):
    return number

@numba.vectorize
def vectorized(number):
    return number + 13

def root(number):
    # A comment.
    alias = aliased
    inner = lambda: 14
    return (
        callee(number), IMPORTED, settings.ATTRIBUTE, made_up.deep.inner.NESTED, lazy.LAZY, undeclared.HIDDEN,
        alias.ALIASED, Kind.FIRST, KINDS, LAST, TABLE[number], PAIR, Pair(1), add(number), with_default(number),
        inlined(number), stock(number), vectorized(number), twin(number), jitable(number), operation(number),
        Narrow(number), inner(), math.pi, np.sqrt(number), view(number), read(number), number.words,
    )

def not_compiled():
    return describe(101)
''',
    "callee": '''
from lichsim.compiler.jit import jit

@jit
def callee(rules):
    return deepest(rules) + 0.5

@jit
def deepest(number):
    """A function docstring."""
    return deepest(number - 1) if number else 15
''',
    "values": """
import collections, enum
import numpy as np

IMPORTED = 16
BUILT_IN = 17
IN_JITABLE = 18
IN_EMITTER = 19
TABLE = np.arange(5000)
TABLE[2500] = 20
Kind = enum.IntEnum("Kind", {"FIRST": 21})
KINDS = (enum.IntEnum("Other", {"ONLY": 22}).ONLY, 2)
LAST = np.int8(23)
Pair = collections.namedtuple("Pair", "low high", defaults=[24])
PAIR = Pair(25, 0)
""",
    "settings": "ATTRIBUTE = 26\nOTHER_ATTRIBUTE = 102",
    "aliased": "ALIASED = 27",
    "deep/__init__": "",
    "deep/inner": "NESTED = 28",
    "deep/words": "",
    "lazy": """
def __getattr__(name):
    if name == "LAZY":
        return 29
    if name == "words":
        raise ImportError("Only what compiled code reads from this module may be asked for.")
    raise AttributeError(name)

def __dir__():
    return ["LAZY", "words"]
""",
    "undeclared": """
def __getattr__(name):
    if name == "HIDDEN":
        return 30
    raise AttributeError(name)
""",
    "extension": '''
"""An extension's docstring."""
from numba EXTENDS import lower_builtin
from made_up import values
from made_up.values import BUILT_IN
from made_up.words import describe

def twin(number):
    return describe(number)

def emit(builder):
    """An emitter's docstring."""
    # An emitter's comment.
    return builder.add(31, values.IN_EMITTER), builder.asm(
        """text that only looks like a docstring"""
    )

EMITTERS = [lambda builder: builder.add(32, BUILT_IN)]
'''.replace("numba EXTENDS", "numba.extending"),
    "unnamed_extension": "from numba import extending\nEMITTERS = [lambda builder: builder.add(33)]",
    "elsewhere/__init__": "",
    "elsewhere/operations": """
import numba
@numba EXTENDS.intrinsic
def operation(context, number):
    return EMITTERS[0]
EMITTERS = [lambda: 34]
""".replace("numba EXTENDS", "numba.extending"),
    "plain": """
from made_up.values import IN_JITABLE

def jitable(number):
    return helper(number) + IN_JITABLE

def helper(number):
    return number + 35
""",
    "memory": """
from lichsim.engine.primitives import address_reader, viewer
from lichsim.engine.records import Int8, Int16, Record

class Viewed(Record):
    viewed: Int8

class Addressed(Record):
    addressed: Int8

view, read = viewer(Viewed), address_reader(Addressed)
""",
    "words": "def describe(number):\n    return str(number + 103)",
}
CHANGES = {
    "a closure": ("(11)", "(99)"),
    "a default argument": ("step=12", "step=99"),
    "a vectorized function": ("+ 13", "+ 99"),
    "a nested function": (": 14", ": 99"),
    "a callee's callee in another file": ("else 15", "else 99"),
    "a constant's type": ("else 15", "else 15.0"),
    "an argument's name, which can say that it is never written": ("rules", "state"),
    "an imported constant": ("= 16", "= 99"),
    "a constant that an extension imports": ("= 17", "= 99"),
    "a constant of a plain function": ("= 18", "= 99"),
    "a module's attribute in an extension": ("= 19", "= 99"),
    "the middle of a long array": ("= 20", "= 99"),
    "an enum's value": (": 21", ": 99"),
    "an enum's member in a tuple": (": 22", ": 99"),
    "a NumPy number's width": ("int8(23)", "int16(23)"),
    "a named tuple's default": ("[24]", "[99]"),
    "a named tuple": ("(25,", "(99,"),
    "a module's attribute": ("= 26", "= 99"),
    "a module's attribute, through a variable": ("= 27", "= 99"),
    "a submodule's attribute": ("= 28", "= 99"),
    "a lazy attribute": ("return 29", "return 99"),
    "a lazy attribute that dir() does not list": ("return 30", "return 99"),
    "a function in an extension": ("(31,", "(99,"),
    "a statement in an extension": ("(32,", "(99,"),
    "a long text in an extension": ("only looks", "still looks"),
    "an extension that nothing imports": ("(33)", "(99)"),
    "an intrinsic from another folder": (": 34", ": 99"),
    "a plain function's helper": ("+ 35", "+ 99"),
    "a jit option": ("fastmath=False", "fastmath=True"),
    "inlining": ("@jit\ndef inlined", "@jit_out_of_line\ndef inlined"),
    "a numba type": ("import int8 as", "import int16 as"),
    "a library's constant": ("math.pi", "math.e"),
    "the layout behind a viewer": ("viewed: Int8", "viewed: Int16"),
    "the layout behind an address": ("addressed: Int8", "addressed: Int16"),
}
NON_CHANGES = {
    "a comment": ("# A comment.", "# Other words,\n    # on two lines."),
    "an edited docstring": ("A function docstring.", "Other words."),
    "a removed docstring": ('    """A function docstring."""\n', ""),
    "an added docstring": ("def callee(rules):", 'def callee(rules):\n    """New words."""'),
    "line numbers": ('"""A module docstring."""', "\n\n\n"),
    "type annotations": ("def callee(rules):", "def callee(rules: int) -> float:"),
    "an unused constant": ("= 100", "= 99"),
    "an uncompiled function": ("(101)", "(99)"),
    "an unused attribute": ("= 102", "= 99"),
    "a module that is not compiled": ("+ 103", "+ 99"),
    "an extension's comment": ("# An emitter's comment.", "# Other\n\n    # words."),
    "an extension's docstring": ("An emitter's docstring.", "Other words."),
    "an extension's removed docstring": ('"""An extension\'s docstring."""', ""),
}


@pytest.fixture
def hash_after(tmp_path, monkeypatch):
    """Return a function that hashes the made-up package after one edit, as a new process would."""
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def forget():
        for name in [name for name in sys.modules if name.partition(".")[0] == "made_up"]:
            del sys.modules[name]
        hashing._extensions_beside.cache_clear()

    def edit_and_hash(old="", new=""):
        folder = tmp_path / str(len(list(tmp_path.iterdir())))
        write_package(folder, old, new)
        monkeypatch.syspath_prepend(folder)
        forget()
        return code_hash(importlib.import_module("made_up.main").root)

    yield edit_and_hash
    forget()


def write_package(folder, old="", new=""):
    assert not old or sum(old in text for text in PACKAGE.values()) == 1
    for name, text in PACKAGE.items():
        (file := folder / "made_up" / f"{name}.py").parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text.replace(old, new))


@pytest.mark.parametrize("edit", CHANGES)
def test_the_hash_changes_with_whatever_is_compiled(hash_after, edit):
    assert hash_after(*CHANGES[edit]) != hash_after()


@pytest.mark.parametrize("edit", NON_CHANGES)
def test_the_hash_ignores_whatever_is_not_compiled(hash_after, edit):
    assert hash_after(*NON_CHANGES[edit]) == hash_after()


def test_a_global_that_changes_in_this_process_changes_the_hash(hash_after):
    before = hash_after()
    main = sys.modules["made_up.main"]
    main.TABLE[7] += 1
    assert code_hash(main.root) != before


def test_a_function_with_hundreds_of_constants_is_hashed_to_the_last():
    def hash_ending_in(last):
        names = {}
        exec(f"def many(x): return {', '.join(f'x + {number}.5' for number in [*range(300), last])}", names)
        return code_hash(names["many"])

    assert len({hash_ending_in(last) for last in (0, 256, 400, 401)}) == 4


def test_an_engines_hash_covers_each_function_and_its_step_limit(monkeypatch):
    monkeypatch.setattr("lichsim.engine.interface._engines", {})
    names = ("set_up", "list_actions", "apply", "finish", "sample_chance", "determinize")
    changes = [{}, {"max_steps": 1}, {"action": TRICKS.engine.tally}, *({name: jit(lambda: 1)} for name in names)]
    assert len({dataclasses.replace(TRICKS.engine, **change).source_hash for change in changes}) == len(changes)


PRINT_HASHES = """
import importlib, sys
sys.path.insert(0, ".")
for name in sys.argv[1:]:
    importlib.import_module(name)
from lichsim.api.policies import find_policy
from lichsim.api.registry import find_game
from lichsim.compiler.code_hash import code_hash
from made_up.main import root
game = find_game("lich-king")
print(code_hash(root), game.engine.source_hash, find_policy("search", game).source_hash)
"""


def test_the_hash_is_the_same_in_every_process_and_with_either_backend(tmp_path):
    write_package(tmp_path)
    others = ("made_up.deep.words", "made_up.unnamed_extension", "lichsim.games.wow_tcg.game")
    one = python("-c", PRINT_HASHES, cwd=tmp_path, PYTHONHASHSEED=1)
    other = python("-c", PRINT_HASHES, *others, cwd=tmp_path, PYTHONHASHSEED=2, LICHSIM_STOCK_NUMBA=1)
    assert len(one.stdout.split()) == 3, one.stderr
    assert one.stdout == other.stdout, other.stderr
