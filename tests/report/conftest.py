import pytest


@pytest.fixture(scope="session")
def chromium():
    from tests.report import browser  # Selenium is slow to import

    if not browser.is_installed():
        pytest.skip("needs chromium and chromedriver")
    with browser.start() as driver:
        yield driver


@pytest.fixture
def driver(chromium):
    """The browser. A script error or a request to the network fails the test."""
    yield chromium
    assert chromium.get_log("browser") == []
