import pytest

from tests.projects import Project
from tests.running.support import STEPS


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path / "project")
    project.write("steps/own.py", STEPS)
    return project
