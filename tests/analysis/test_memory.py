"""What is kept of each part and of each game stays small, so that memory hardly grows with a run."""

import gc

import numpy as np
import pyarrow.parquet as pq

import lichsim
from lichsim.analysis.dataset import Dataset
from lichsim.store.manifest import read_manifest
from lichsim.store.parts import find_parts


def dataset_in(folder, monkeypatch):
    """Return 300 games in parts of 50."""
    monkeypatch.setattr("lichsim.execution.dispatch.MOST_GAMES_A_CHUNK", 50)
    lichsim.run(heroes="thrall,jaina", difficulty="normal", policy="random", games=300, jobs=1, out=folder)
    manifest = read_manifest(folder)
    return Dataset(manifest, find_parts(folder, manifest.run_id()))


def test_opening_a_folder_keeps_no_footer_for_the_garbage_collector(tmp_path, monkeypatch):
    run_id = dataset_in(tmp_path, monkeypatch).manifest.run_id()
    gc.collect()
    gc.disable()
    try:
        assert len(find_parts(tmp_path, run_id)) >= 6
        assert not any(type(found) is pq.FileMetaData for found in gc.get_objects())
    finally:
        gc.enable()


def test_kinds_take_a_byte_a_game_until_a_later_part_needs_more(tmp_path, monkeypatch):
    dataset = dataset_in(tmp_path, monkeypatch)
    assert dataset.kinds(["seats"])[1][0].dtype == np.int8
    kinds, codes = dataset.kinds(["game_index"])
    assert codes[0].dtype == np.int16
    assert [kinds[code] for code in codes[0]] == [(index,) for index in range(300)]
