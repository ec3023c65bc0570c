"""Every kind of table and figure comes from its one entry in `KINDS`."""

import dataclasses

import pytest

from lichsim.analysis import kinds
from lichsim.analysis.kinds import KINDS, function_named, kinds_in_words
from tests.analysis.planted import cell, planted
from tests.analysis.test_caveats import words_in
from tests.support import python


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.name)
def test_each_entry_names_three_functions_that_exist(kind):
    for package, name in (("tables", kind.table), ("figures", kind.figure), ("findings", kind.finding)):
        assert callable(function_named(f"lichsim.analysis.{package}", name))


def test_one_entry_gives_a_table_a_figure_a_section_and_help(monkeypatch, tmp_path):
    (difficulty,) = (kind for kind in KINDS if kind.name == "difficulty")
    added = dataclasses.replace(difficulty, name="odds", question="What are the odds?")
    for module in (kinds.__name__, "lichsim.analysis.tables.questions", "lichsim.analysis.report.page"):
        monkeypatch.setattr(f"{module}.KINDS", (added,))
    results = planted([cell([1, 0] * 20)])
    assert results.table("odds")["win_rate"].item() == 0.5
    assert "Win rate by difficulty" in words_in(results.plot("odds"))
    assert "What are the odds?" in results.report(tmp_path / "report.html").read_text(encoding="utf-8")
    assert "odds" in kinds_in_words()


def test_the_help_needs_no_pandas_and_a_table_no_matplotlib():
    script = """
import sys
import lichsim.cli.answers
assert "pandas" not in sys.modules
import lichsim.execution.results
assert "scipy" not in sys.modules
import lichsim.analysis.tables.builders, lichsim.analysis.tables.questions
assert "matplotlib" not in sys.modules
"""
    finished = python("-c", script)
    assert (finished.returncode, finished.stderr) == (0, "")
