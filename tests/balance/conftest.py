import csv
import shutil
from pathlib import Path

import pytest

from tests.projects import Project
from tests.report.conftest import chromium, driver  # noqa: F401

START = 'Given the server is started\nWhen I log on as "Ann"\nAnd I enter the game\n'  # lines 4 to 6
ROLL = START + 'And I type "roll"\nAnd I remember "roll ([\\d.]+)\\." as "damage"\n'
FIGHTS = """\
Feature: Arena

  Scenario Outline: A fight
    Given the server is started
    When I log on as "Ann"
    And I enter the game
    And I type "kill <weapon>"
    Then within "40" turns I see "The rat dies"
    And I type "pick <i>gem</i> =1+1"
    And I remember "pick (\\S+)\\." as "loot"
    And I have a HP of at least "92"

    Examples:
      | weapon |
      | dagger |
      | wand   |
"""


class Arena(Project):
    def __init__(self, path):
        super().__init__(path)
        for name in ("arena.py", "arena.toml"):
            shutil.copy(Path(__file__).with_name(name), path)
        self.write("behave.ini", "[behave]\npaths = features\n[behave.userdata]\nprofile = arena.toml\n")

    def runs(self, name=".harness/balance/runs.csv"):
        with (self.path / name).open(newline="", encoding="utf-8") as file:
            return list(csv.DictReader(file))


@pytest.fixture
def arena(tmp_path):
    return Arena(tmp_path / "arena")


@pytest.fixture(scope="session")
def fights(tmp_path_factory):
    """The project after one sweep of the fights, and its result."""
    arena = Arena(tmp_path_factory.mktemp("fights") / "arena")
    arena.write("features/fights.feature", FIGHTS)
    measures = ("hp", "hp:11", "turns:8", "seconds:7..8", "loot")
    return arena, arena.cli("sweep", "--seeds", "1..12", *(f"--measure={each}" for each in measures))
