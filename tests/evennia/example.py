"""The Evennia example as a scratch project: the fixture `evennia_project`."""

import os

import pytest

from tests.projects import Project


class ExampleProject(Project):
    """What `mud-harness init --profile evennia` writes, with a cache of prepared folders from elsewhere."""

    def __init__(self, path, prepared):
        self.path = path
        path.mkdir(parents=True)
        result = self.cli("init", ".", "--profile", "evennia")
        assert result.code == 0, result
        (path / ".harness").mkdir()
        (path / ".harness" / "prepared").symlink_to(prepared)


def prepared_cache(tmp_path_factory):
    """One for the session and all its workers, so that only the first boot migrates. The harness locks it."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "evennia-prepared"
    folder.mkdir(exist_ok=True)
    return folder


@pytest.fixture
def evennia_project(tmp_path, tmp_path_factory):
    """A test's own copy. A change under game/ costs a new migration, and any other change is free."""
    return ExampleProject(tmp_path / "evennia", prepared_cache(tmp_path_factory))
