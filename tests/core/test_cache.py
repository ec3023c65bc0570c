import os
import time

from lichsim.core import cache


def test_a_new_folder_prunes_the_stale_ones_and_nothing_else(tmp_path, monkeypatch):
    monkeypatch.setenv("LICHSIM_CACHE_DIR", str(tmp_path))
    stale, recent, foreign = cache.folder_for("stale"), cache.folder_for("recent"), tmp_path / "notes"
    foreign.mkdir()
    long_ago = time.time() - 2 * cache.KEEP_SECONDS
    for folder in (stale, foreign):
        os.utime(folder, (long_ago, long_ago))
    new = cache.folder_for("new")
    assert set(tmp_path.iterdir()) == {recent, foreign, new}
