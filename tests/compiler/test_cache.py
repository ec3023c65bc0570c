"""The compile cache, when it is damaged, full, read-only or shared. A tiny function stands in for a game."""

import errno
import os
import random
import resource
import time
from concurrent.futures import ThreadPoolExecutor

import numba
import pytest
from numba import types

from lichsim.compiler import cache, jit
from lichsim.compiler.jit import compile_entry
from lichsim.compiler.stock import StockBackend
from lichsim.compiler.switch import USES_STOCK_NUMBA
from tests.support import ROOT, python

CODE = bytes(range(256))


@pytest.fixture(autouse=True)
def root(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "_roots", lambda: iter([tmp_path / "first", tmp_path / "second"]))
    cache._say_once.cache_clear()
    return tmp_path / "first"


@pytest.fixture(params=["as installed", "stock"])
def either_backend(request, monkeypatch):
    if request.param == "stock":
        monkeypatch.setattr(jit, "backend", StockBackend())


def doubled(number):
    return 2 * number


def was_compiled(name="doubled"):
    """Get the function from the cache or else compile it, and check that it works."""
    events = []
    signature = types.int64(types.int64)
    entry = compile_entry(doubled, signature, name=name, source_hash="", on_compile=lambda: events.append(1))
    assert entry(21) == 42
    return bool(events)


def files_in(root):
    return sorted(path for path in root.rglob("*") if path.is_file())


def refuse_writes_under(folder, monkeypatch):
    """The tests may run as root, whom no permission stops."""

    def guarded(call):
        def refuse(path, *arguments):
            if path.is_relative_to(folder):
                raise OSError(errno.EROFS, "Read-only file system")
            return call(path, *arguments)

        return refuse

    monkeypatch.setattr(cache, "_write", guarded(cache._write))
    monkeypatch.setattr(os, "utime", guarded(os.utime))


def test_a_new_folder_prunes_the_stale_ones_and_nothing_else(root):
    for key in ("stale", "used"):
        cache.save(key, CODE)
    (root / "notes").mkdir()
    long_ago = time.time() - 2 * cache.KEEP_SECONDS
    for folder in root.iterdir():
        os.utime(folder, (long_ago, long_ago))
    cache.load("used")
    cache.save("new", CODE)
    assert [cache.load(key) for key in ("stale", "used", "new")] == [None, CODE, CODE]
    assert (root / "notes").exists()


def test_no_changed_byte_and_no_shorter_file_is_loaded(root):
    cache.save("key", CODE)
    (file,) = files_in(root)
    whole = file.read_bytes()
    for place in range(len(whole)):
        for damaged in (whole[:place], whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :]):
            file.write_bytes(damaged)
            assert cache.load("key") is None


def test_damaged_code_is_compiled_again_with_one_note_and_later_runs_are_normal(root, caplog, either_backend):
    assert [was_compiled(name) for name in ("one", "two", "one", "two")] == [True, True, False, False]
    short, garbled = files_in(root)
    short.write_bytes(short.read_bytes()[:-100])
    garbled.write_bytes(garbled.read_bytes()[:500] + random.Random(0).randbytes(200) + garbled.read_bytes()[700:])
    assert [was_compiled(name) for name in ("one", "two", "one", "two")] == [True, True, False, False]
    assert caplog.messages == [f"Some code in the compile cache, {root}, is damaged. It is compiled again."]


@pytest.mark.skipif(USES_STOCK_NUMBA, reason="numba fails to write its own files first, and says nothing.")
def test_a_full_disk_costs_only_the_compiling_and_is_said_once(root, caplog):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        compiled = [was_compiled(), was_compiled()]
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (compiled, files_in(root.parent)) == ([True, True], [])
    assert [was_compiled(), was_compiled()] == [True, False]
    (message,) = caplog.messages
    assert f"cannot be saved in {root}: File too large" in message


def test_stock_numba_still_compiles_when_no_temporary_file_can_be_written(monkeypatch):
    monkeypatch.setattr(jit, "backend", StockBackend())
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        compiled = [was_compiled(), was_compiled()]
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [*compiled, was_compiled(), was_compiled()] == [True, True, True, False]


def test_a_read_only_cache_is_used_and_what_it_lacks_is_kept_elsewhere(root, monkeypatch, caplog):
    for key in ("whole", "damaged"):
        cache.save(key, CODE)
    next(cache._places("damaged")).write_bytes(b"")
    refuse_writes_under(root, monkeypatch)
    assert (cache.load("whole"), caplog.messages) == (CODE, [])
    for key in ("damaged", "new"):
        cache.save(key, CODE)
    assert [cache.load("damaged"), cache.load("new")] == [CODE, CODE]
    (message,) = caplog.messages
    assert f"kept in {root.with_name('second')} instead" in message


def test_code_for_one_cpu_is_not_loaded_on_another(monkeypatch, either_backend):
    assert [was_compiled(), was_compiled()] == [True, False]
    monkeypatch.setattr(numba.config, "CPU_NAME", "another")
    assert was_compiled()


def test_saving_and_loading_at_once_never_shows_half_a_file(caplog):
    def save_and_load(number):
        cache.save("key", CODE * (1000 + number))
        return cache.load("key")

    with ThreadPoolExecutor(4) as threads:
        assert all(threads.map(save_and_load, range(40)))
    assert not caplog.messages


USERS_CODE = """
import re, numba
from numba.core import types

def search(values, wanted):
    low, high = 0, len(values)
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if values[middle] < wanted else (low, middle)
    return low

SIGNATURE = types.int64(types.int64[::1], types.int64)

def conditional_moves():
    compiled = numba.njit(SIGNATURE, boundscheck=False)(search)
    return len(re.findall("cmov", compiled.inspect_asm(compiled.signatures[0])))

before = conditional_moves()
from lichsim.compiler.jit import compile_entry
from lichsim.compiler.linking import _keeping_conditional_moves
compile_entry(search, SIGNATURE, name="ours", source_hash=None)
after = conditional_moves()
with _keeping_conditional_moves():
    print(before, after, conditional_moves())
"""


@pytest.mark.skipif(USES_STOCK_NUMBA, reason="Only our subclasses of numba set an option of LLVM's.")
def test_compiling_our_code_does_not_change_how_a_users_own_compiles():
    finished = python("-c", USERS_CODE, cwd=ROOT, NUMBA_BOUNDSCHECK=0)
    before, after, with_our_option = finished.stdout.split()
    if before == with_our_option:
        pytest.skip("On this CPU the option makes no difference to the example.")
    assert (after, finished.stderr) == (before, "")
