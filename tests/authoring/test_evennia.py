"""The authoring commands and the report on a server that somebody else wrote. Each boot takes seconds."""

import re

import pytest

from tests.authoring.test_play import playing
from tests.report.conftest import chromium, driver  # noqa: F401  (fixtures)

BALM = "features/balm.feature"


@pytest.fixture
def example(evennia_project):
    return evennia_project


@pytest.mark.soak
def test_explain_shows_each_cause(example):
    result = example.cli("explain", f"{BALM}:9")
    assert result.code == 0, result
    assert (
        result.out.partition("\n\n")[2]
        == """\
  turn  HP  change  cause
     0   1
     1  11     +10  balm +10
     2  16      +5  balm +5
     3  21      +5  balm +5
     4  21
"""
    )


@pytest.mark.soak
def test_record_restores_the_example(example):
    file = example.path / BALM
    original = file.read_text()
    blanked = re.sub(r'(I have a current HP of |"Char.Vitals.hp" is )"\d+"', r'\1"?"', original)
    file.write_text(re.sub(r"(\| \d    \| )\d\d", r"\1? ", blanked))
    result = example.cli("record", BALM)
    assert result.out.endswith("Recorded 12 values and changed 1 file.\n"), result
    assert file.read_text() == original


@pytest.mark.soak
def test_the_report_shows_a_failure(example, driver):  # noqa: F811
    from tests.report import browser

    file = example.path / BALM
    file.write_text(file.read_text().replace('HP of "21"', 'HP of "18"', 1))
    assert example.behave(f"{BALM}:9").code != 0
    browser.open_report(driver, example.path / ".harness/runs/latest/report.html")
    shown = driver.execute_script("return document.body.innerText")
    assert "HP after turn 3 is 21, expected 18." in shown
    assert shown.count("The balm has worn off.") == 2  # in a step, and on the screen of the turn that failed


@pytest.mark.soak
def test_play_saves_a_scenario(example):
    with playing(example, "--set", "hp=5") as terminal:
        assert "You rub in the balm." in terminal.type("balm")
        assert terminal.type("/turn 2").endswith("[turn 2, HP 17] ")
        assert "Saved, and it passes." in terminal.type("/save Rubbing")
        assert terminal.leave()[0] == 0
