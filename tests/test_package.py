"""The package as it is installed."""

import ast
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import lichsim
from tests.support import ROOT


def test_the_public_api():
    assert lichsim.__all__ == [
        "InputError",
        "Results",
        "RunError",
        "balance",
        "board",
        "calibrate",
        "env",
        "load",
        "make",
        "policy",
        "random_below",
        "replay",
        "run",
        "sensitivity",
        "tune",
    ]
    assert all(getattr(lichsim, name).__doc__ for name in lichsim.__all__)


def test_a_run_from_python_writes_nothing_unless_asked(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    results = lichsim.run(heroes=["thrall", "jaina"], games=10)
    assert (len(results.games), len(results.summary()), results.folder, list(tmp_path.iterdir())) == (
        10,
        1,
        None,
        [],
    )


def call(*command, cwd=ROOT):
    return subprocess.run(list(map(str, command)), cwd=cwd, check=True, capture_output=True, text=True).stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    call(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder)
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_every_source_content_and_weight_file(wheel):
    roots = [ROOT / "sim", ROOT / "policies"]
    sources = {
        file.relative_to(root).as_posix()
        for root in roots
        for file in root.rglob("*")
        if file.suffix in (".py", ".toml", ".npz", ".html", ".css", ".js", ".svg")
    }
    assert {"lichsim/games/lich_king/content/content.toml", "lichsim_policies/lich_king/expert/weights.npz"} <= sources
    assert sources <= set(zipfile.ZipFile(wheel).namelist())


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_a_fresh_install_runs_from_another_folder(wheel, source, tmp_path):
    call(sys.executable, "-m", "venv", tmp_path / "venv")
    scripts = Path(tmp_path / "venv" / "bin")
    call(scripts / "pip", "install", wheel if source == "wheel" else f"git+{ROOT.as_uri()}")
    main_job = [
        "run",
        "--players",
        3,
        "--difficulty",
        "all",
        "--policy",
        "heuristic",
        "--games",
        100,
        "--format",
        "json",
    ]
    assert len(json.loads(call(scripts / "lichsim", *main_job, cwd=tmp_path))) == 140


def test_every_script_imports_only_names_that_exist():
    """No test runs the benchmarks, so a module that has moved would go unnoticed."""
    scripts = [file for folder in ("benchmarks", "tools", "experiments") for file in (ROOT / folder).glob("*.py")]
    nodes = [node for file in scripts for node in ast.walk(ast.parse(file.read_bytes()))]
    imports = {ast.unparse(node) for node in nodes if isinstance(node, ast.ImportFrom) and "lichsim" in node.module}
    assert len(imports) > 20
    exec("\n".join(imports), {})
