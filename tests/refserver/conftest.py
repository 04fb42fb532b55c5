import pytest

from tests.refserver.support import Server


@pytest.fixture
def server(tmp_path):
    server = Server(tmp_path)
    yield server
    server.close()
