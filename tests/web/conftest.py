import contextlib

import pytest

from lichsim.web.app import create_app
from lichsim.web.jobs.queue import JobQueue
from lichsim.web.workspace import Workspace
from tests.web.visitor import Visitor


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """One workspace and its workers, which a file's tests share since workers take seconds to start."""
    workspace = Workspace(tmp_path_factory.mktemp("workspace"))
    with contextlib.closing(JobQueue(workspace)) as queue:
        yield workspace, queue


@pytest.fixture
def visitor(served):
    return Visitor(create_app(*served).test_client(), *served)
