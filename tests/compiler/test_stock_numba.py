"""Without our subclasses of numba, lichsim plays the same games and still caches its code."""

import hashlib
import json
import pickle

import pytest

import lichsim
from lichsim.api.registry import find_game, game_names
from lichsim.compiler.stock import StockBackend
from tests.support import ROOT, python

PLAY = """
import json, sys
from numba.core import event
from tests.compiler.test_stock_numba import hash_of_rows

with event.install_recorder("numba:compile") as compilations:
    rows = hash_of_rows(json.loads(sys.argv[1]))
names = ("custom", "linking", "lowering", "tracing")
subclasses = [name for name in names if f"lichsim.compiler.{name}" in sys.modules]
print(json.dumps({"rows": rows, "compiled": len(compilations.buffer), "subclasses": subclasses}))
"""
JITTED = """
import lichsim

@lichsim.policy(jit=True)
def mine(state, rules, legal, count, context):
    return lichsim.random_below(context.stream, count) // 2
"""


def hash_of_rows(request):
    return hashlib.sha256(lichsim.run(**request, jobs=1).games.to_json().encode()).hexdigest()


def play_elsewhere(request, **environment):
    """Play in a new process, and return its report and its stderr."""
    finished = python("-c", PLAY, json.dumps(request), cwd=ROOT, **environment)
    assert finished.returncode == 0, finished.stderr
    return json.loads(finished.stdout), finished.stderr


@pytest.mark.slow
def test_tricks_has_the_same_rows_and_a_second_process_compiles_nothing(tmp_path):
    (tmp_path / "mine.py").write_text(JITTED)
    request = {
        "game": "tricks",
        "players": [2, 4],
        "policy": ["random", "search", str(tmp_path / "mine.py")],
        "games": 60,
    }
    first, notes = play_elsewhere(request, LICHSIM_STOCK_NUMBA=1)
    assert (first["rows"], first["subclasses"]) == (hash_of_rows(request), [])
    assert "has not been tested" not in notes
    assert play_elsewhere(request, LICHSIM_STOCK_NUMBA=1) == ({**first, "compiled": 0}, "")


@pytest.mark.slow
@pytest.mark.parametrize("name", game_names())
def test_every_game_has_the_same_rows_with_its_default_policy(name):
    game = find_game(name)
    request = {"game": name, "games": 30, **game.sample_options(game.boxed_content)[-1]}
    assert play_elsewhere(request, LICHSIM_STOCK_NUMBA=1)[0]["rows"] == hash_of_rows(request)


SMALL_PROGRAM = """
import sys
import numba

numba.__version__ = "0.999.0"
sys.path.insert(0, ".")
from lichsim.compiler.jit import compile_entry
from entry import entry

signature = numba.int64(numba.int8)
for name in ("one", "other"):
    compiled = compile_entry(entry, signature, name=name, source_hash="", on_compile=lambda: print("compiling"))
print(compiled(1), entry(1), "lichsim.compiler.custom" in sys.modules)
"""


def test_an_untested_numba_is_said_once_and_an_edited_callee_is_compiled_again(tmp_path):
    def run(step):
        callee = f"from lichsim.compiler.jit import jit\n@jit\ndef callee(n, step={step}):\n    return n + step"
        (tmp_path / "callee.py").write_text(callee)
        settings = {"LICHSIM_CACHE_DIR": tmp_path / "cache", "LICHSIM_STOCK_NUMBA": "", "PYTHONDONTWRITEBYTECODE": 1}
        finished = python("-c", SMALL_PROGRAM, cwd=tmp_path, **settings)
        assert finished.stderr.count("lichsim has not been tested with numba 0.999.0") == 1, finished.stderr
        return finished.stdout.split()

    (tmp_path / "entry.py").write_text("from callee import callee\ndef entry(number):\n    return callee(number)")
    assert run(1) == ["compiling", "compiling", "2", "2", "False"]
    assert run(2) == ["compiling", "compiling", "3", "3", "False"]


def halved(number):
    return number // 2


def test_a_jitted_function_runs_as_python_when_python_calls_it_and_can_be_sent_to_a_worker():
    jitted = StockBackend().inner_function(halved, {"nopython": True})
    assert jitted(1 << 100) == pickle.loads(pickle.dumps(jitted))(1 << 100) == 1 << 99
    assert not jitted.signatures


def test_a_fault_in_a_jitted_policy_names_the_policy_instead_of_the_line(tmp_path, monkeypatch, own_registry):
    monkeypatch.setattr("lichsim.user_policies.jitted.backend", StockBackend())
    (tmp_path / "mine.py").write_text(JITTED.replace("// 2", "// (count - count)"))
    with pytest.raises(lichsim.RunError, match=r"turn 1: .*mine.py, line 4 .*ZeroDivisionError"):
        lichsim.run(game="tricks", policy=tmp_path / "mine.py", games=1, jobs=1)
