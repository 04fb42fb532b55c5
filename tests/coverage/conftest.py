import pytest

from tests.coverage.support import Game


@pytest.fixture(params=["c", "py"])
def language(request):
    return request.param


@pytest.fixture
def sample(tmp_path, language):
    return Game(tmp_path / "project", language)
