"""features/ is large enough, covers every effect, and does not depend on the seed or the engine.

`make test` runs all of it on SQLite with seed 1.
"""

import re
import shutil
import tomllib

import pytest
from behave.parser import parse_file

from harness.names import fold
from tests.projects import ROOT

FILES = sorted((ROOT / "features").rglob("*.feature"))
RANDOM = ("dungeon", "creation", "login", "effects/conditions")


def test_there_are_at_least_124_scenarios_even_if_an_outline_counts_once():
    names = [scenario.name for file in FILES for scenario in parse_file(str(file)).scenarios]
    assert len(set(names)) == len(names) >= 124


def effects_given_by(step):
    if step.table and "effect" in step.table.headings:
        return [row["effect"] for row in step.table]
    return re.findall(r"I give the character an? (?:permanent )?(.+) effect of", step.name)


def test_every_effect_is_in_some_scenario():
    profile = tomllib.loads((ROOT / "harness/profile/bundled/dragonsspine.toml").read_text())
    scenarios = [scenario for file in FILES for scenario in parse_file(str(file)).walk_scenarios()]
    given = {fold(name) for case in scenarios for step in case.all_steps for name in effects_given_by(step)}
    never_seeded = {name for name in profile["effects"] if fold(name) not in given}
    assert never_seeded == {"Beer", "The_Withering"}  # One is drunk, and the other comes with resurrection.


def assert_green(project, *arguments):
    shutil.copytree(ROOT / "features", project.path / "features", dirs_exist_ok=True)
    result = project.behave("--format=progress", *arguments, timeout=900)
    red = {name: line.message for name, line in project.timelines().items() if line.verdict != "passed"}
    assert (result.code, red) == (0, {}), result


@pytest.mark.soak
@pytest.mark.timeout(900)
@pytest.mark.parametrize("engine", ["postgresql", "mariadb"])
def test_the_suite_passes_on_another_engine(project, request, engine):
    assert_green(project, f"-Ddatabase={request.getfixturevalue(f'{engine}_url')}", "-Dseed=2")


@pytest.mark.soak
@pytest.mark.parametrize("seed", [3, 4, 5])
def test_scenarios_with_chance_in_them_pass_for_other_seeds(project, seed):
    assert_green(project, f"-Dseed={seed}", *(f"features/{name}.feature" for name in RANDOM))
