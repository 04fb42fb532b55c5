import pytest

from tests.oracle.profiles import Profiles


@pytest.fixture(scope="session")
def profiles(tmp_path_factory):
    return Profiles(tmp_path_factory.mktemp("oracle"))
