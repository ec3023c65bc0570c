"""A workspace from an earlier release must open. The files in `stored` are never made again."""

import contextlib
import shutil
from pathlib import Path

from lichsim.web.app import create_app
from lichsim.web.jobs.queue import JobQueue
from lichsim.web.workspace import Workspace
from tests.web.visitor import Visitor


def test_its_answers_and_unfinished_designs_open(tmp_path):
    workspace = Workspace(shutil.copytree(Path(__file__).with_name("stored"), tmp_path / "workspace"))
    with contextlib.closing(JobQueue(workspace)) as queue:
        visitor = Visitor(create_app(workspace, queue).test_client(), workspace, queue)
        assert "Muradin Bronzebeard † measured highest, with 76.2%" in visitor.go("/answers/1").text
        assert "The costliest moves" in visitor.go("/answers/2?turn=1").text
        assert "Icecrown Citadel" in visitor.text
        assert list(visitor.go("/workshop/lich-king/designs/giant").errors()) == ["health"]
