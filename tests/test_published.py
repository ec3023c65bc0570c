"""Runs the notebooks and the published study at a small size."""

import runpy

import nbclient
import nbformat
import pandas as pd
import pytest

import lichsim
from tests.support import ROOT

NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
# Each notebook starts a kernel and plays games, so only this one runs by default.
PUBLISHED = ROOT / "results" / "published"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Return the notebooks' result folder. The first notebook that needs it plays its games, and the rest read them."""
    return tmp_path_factory.mktemp("study") / "run"


def figures_in(notebook):
    return sum("image/png" in output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", []))


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_is_committed_with_figures_and_no_error(path):
    notebook = nbformat.read(path, 4)
    outputs = {output["output_type"] for cell in notebook.cells for output in cell.get("outputs", [])}
    assert (figures_in(notebook) >= 3, "error" in outputs) == (True, False)


@pytest.mark.slow
@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs_and_is_committed_with_all_its_figures(path, folder):
    committed, notebook = nbformat.read(path, 4), nbformat.read(path, 4)
    (parameters,) = (cell for cell in notebook.cells if "parameters" in cell.metadata.get("tags", []))
    committed_parameters = parameters.source
    parameters.source = f"FOLDER = {str(folder)!r}\nGAMES = 6"
    nbclient.execute(notebook, cwd=path.parent, timeout=600)
    assert figures_in(notebook) == figures_in(committed) >= 3
    assert "FOLDER" not in committed_parameters or len(lichsim.load(folder).summary()) == (112 + 35) * 4 * 4


@pytest.mark.slow
def test_the_published_files_are_those_that_the_script_writes(tmp_path):
    results = lichsim.run(ROOT / "experiments" / "all-lineups.toml", games=20, out=tmp_path / "run")
    runpy.run_path(str(ROOT / "experiments" / "publish.py"))["publish"](results, tmp_path / "published")
    assert {path.name for path in (tmp_path / "published").iterdir()} == {
        path.name for path in PUBLISHED.iterdir() if path.is_file()
    }


def test_the_published_study_is_small_and_todays_engine_still_plays_it():
    assert sum(path.stat().st_size for path in PUBLISHED.rglob("*")) < 3_000_000
    published = pd.read_csv(PUBLISHED / "cells.csv", index_col="cell")["wins"]
    played = lichsim.run(
        heroes="jaina,thrall", difficulty="mythic", policy="novice,regular,expert", games=1000
    ).summary()
    assert played["wins"].tolist() == published[played["cell"]].tolist(), "Run `make publish`, and update the README."


def test_the_readme_gives_the_published_win_rates():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    for policy, rows in pd.read_csv(PUBLISHED / "trios.csv").groupby("policy"):
        assert f"| `{policy}` | {' | '.join(f'{rate:.1%}' for rate in rows['win_rate'])} |" in readme
