import pytest

from harness.engine.settings import Settings


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://ann:hush@db/game",
        "postgresql://ann@db/game?password=hush&sslmode=require",
        "mysql://db:3306/game?user=ann&passwd=hush@home",
        "mssql://ann@db/game?odbc_connect=UID%3Dann%3BPWD%3Dhush",
    ],
)
def test_a_databases_password_is_in_no_report(url):
    shown = Settings(database=url).as_text()["database"]
    assert "hush" not in shown and "home" not in shown and "***" in shown
