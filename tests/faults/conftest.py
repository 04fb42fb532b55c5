import pytest

from tests.faults.site import Site


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path)


@pytest.fixture(params=["stepped", "real"])
def clock(request):
    return request.param
