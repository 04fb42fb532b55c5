import pytest

from tests.projects import BALM_START
from tests.running.support import PASSES, verdicts

# Each boot adds a line to boots.txt, with the server's process id.
PROFILE = """
extends = "reference"

[server]
shared = true
command = [
  "sh", "-c", 'echo $$ >> "$0"; exec "$@"', "{project}/boots.txt",
  "{python}", "-m", "refserver", "--host", "{host}", "--port", "{port}", "--database", "{database_url}",
]
"""
STEPS = """
import os, signal
from pathlib import Path
from behave import step

@step("the character is nearly well")
def nearly_well(context):
    context.game.set_field("current HP", 3)

@step("something kills the server")
def kill(context):
    os.kill(int(Path("boots.txt").read_text().split()[-1]), signal.SIGKILL)
"""


def starting_at(hp):
    return BALM_START.replace('"1"', f'"{hp}"') + f'Then after "1" turns I have a current HP of "{hp + 17}"'


@pytest.fixture
def project(project):
    project.write("shared.toml", PROFILE)
    project.write("steps/shared.py", STEPS)
    project.write("behave.ini", "[behave]\npaths = features\n[behave.userdata]\nprofile = shared.toml\n")
    return project


def boots(project):
    return len((project.path / "boots.txt").read_text().split())


@pytest.mark.parametrize(
    ("command", "expected"),
    [("behave", 1), ("cli run", 1), ("cli run --jobs 2", 2)],
)
def test_one_boot_serves_many_scenarios_with_one_character_name(project, command, expected):
    project.scenarios({f"From {hp}": starting_at(hp) for hp in range(1, 7)})
    program, *arguments = command.split()
    result = getattr(project, program)(*arguments)
    assert (result.code, len(verdicts(project)), boots(project)) == (0, 6, expected), result


def test_a_tag_gives_a_scenario_its_own_server(project):
    file = project.scenarios({"A": PASSES, "Alone": PASSES, "B": PASSES})
    file.write_text(file.read_text().replace("  Scenario: Alone", "  @own-server\n  Scenario: Alone"))
    result = project.cli("run")
    assert (result.code, boots(project)) == (0, 2), result


def test_the_server_is_started_again_after_a_crash(project):
    crash = f'{PASSES}\nAnd something kills the server\nAnd after "1" turns I have a current HP of "20"'
    project.scenarios({"A": PASSES, "Crash": crash, "B": PASSES, "C": PASSES})
    result = project.cli("run")
    assert verdicts(project) == {"A": "passed", "Crash": "failed", "B": "passed", "C": "passed"}, result
    assert boots(project) == 2


def test_a_scenario_whose_own_steps_seed_gets_its_own_server(project):
    seeds = PASSES.replace("And the server", "And the character is nearly well\nAnd the server")
    project.scenarios({"A": PASSES, "Seeds": seeds.replace('"18"', '"20"'), "B": PASSES})
    result = project.cli("run")
    assert (result.code, boots(project)) == (0, 2), result


@pytest.mark.soak
def test_a_worker_that_dies_is_followed_by_one_that_shares_again(project):
    dies = f'{PASSES}\nAnd the worker dies unless there is "died"'
    project.scenarios({"Dies": dies} | dict.fromkeys("ABCDE", PASSES))
    result = project.cli("run", "--jobs", "2")
    assert (result.code, len(verdicts(project)), boots(project)) == (0, 6, 3), result


def test_time_that_passes_for_its_own_sake_passes_on_a_server_of_its_own(project):
    project.scenarios({"A": PASSES, "Runs": f'{PASSES}\nAnd the server runs for "9" turns', "B": PASSES})
    result = project.cli("run")
    assert (result.code, boots(project)) == (0, 2), result


def test_a_renamed_character_has_the_scenarios_name_for_every_pattern(project):
    opening = (
        'Given I use the "minimal" database\nAnd I add player and character "Ann"\nAnd the server is started'
    )
    checks = {
        "First": 'I see "Character: Ann_name"',
        "Whole word": r'I see the pattern "\bAnn_name\b"',
        "Not the whole word": r'I do not see the pattern "\bAnn_name\b"',
        "Not in any case": 'I do not see the pattern "(?i)character: ann_name"',
    }
    project.scenarios({name: f"{opening}\nWhen I log on\nThen {check}" for name, check in checks.items()})
    result = project.cli("run")
    assert verdicts(project) == {name: "failed" if "Not" in name else "passed" for name in checks}, result
    assert boots(project) == 1
