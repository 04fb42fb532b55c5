import pytest

from harness.seeding import close_all
from tests.seeding.project import Project


@pytest.fixture
def project(tmp_path):
    made = Project(tmp_path / "my gâme ?%20")
    yield made
    for database in made.databases:
        database.close()
    close_all()


@pytest.fixture(params=["sqlite", "postgresql", "mariadb"])
def anywhere(request, project):
    """The project, on each engine in turn."""
    if request.param != "sqlite":
        project.url = request.getfixturevalue(f"{request.param}_url")
    return project


@pytest.fixture(params=["postgresql", "mariadb"])
def hosted(request, project):
    project.url = request.getfixturevalue(f"{request.param}_url")
    return project
