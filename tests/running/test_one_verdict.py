"""The exit status, JUnit, the report and the history agree, whatever hooks, retries and nested steps do."""

import json
import re
from xml.etree import ElementTree

import pytest

from tests.reading.support import own_hooks
from tests.running.support import FAILS, PASSES, QUICK, latest

UNTOLD = "could not tell"
WAYS = ["behave", "cli run", "cli run -j 2"]
FEATURES = {
    "a": f"""
        @feature
        Feature: A
          Scenario: Plain
            {QUICK}
          @rule
          Rule: R
            @scenario
            Scenario: Tagged
              {QUICK}
            Scenario: Last
              {QUICK}
        """,
    "b": f"Feature: B\n  Scenario: Other\n    {QUICK}",
}
IN_RULE = {"Tagged", "Last"}
IN_FEATURE = {"Plain", *IN_RULE}
ALL = {"Other", *IN_FEATURE}
FIXTURE = """
from behave import fixture, use_fixture
@fixture
def audit(context):
    yield
    1 / 0
"""
# name: (environment.py, the scenarios that it spoils)
FAULTS = {
    "before_step": ("def before_step(c, _): assert c.scenario.name != 'Last'", {"Last"}),
    "after_step": ("def after_step(c, _): assert c.scenario.name != 'Last'", {"Last"}),
    "before ours": (
        "def before_scenario(c, s): assert s.name != 'Last'; hooks.before_scenario(c, s)",
        {"Last"},
    ),
    "instead of ours": ("def after_scenario(c, s): assert s.name != 'Last'", {"Last"}),
    "after ours": ("def after_scenario(c, s): hooks.after_scenario(c, s); assert s.name != 'Last'", {"Last"}),
    "scenario's tag": ("def after_tag(c, tag): assert tag != 'scenario'", {"Tagged"}),
    "rule's tag": ("def before_tag(c, tag): assert tag != 'rule'", IN_RULE),
    "feature's tag": ("def after_tag(c, tag): assert tag != 'feature'", IN_FEATURE),
    "after_rule": ("def after_rule(c, _): 1 / 0", IN_RULE),
    "before_feature": ("def before_feature(c, f): assert f.name != 'A'", IN_FEATURE),
    "after_feature": ("def after_feature(c, f): assert f.name != 'A'", IN_FEATURE),
    "after_all": ("def after_all(c): hooks.after_all(c); 1 / 0", ALL),
    "fixture": (FIXTURE + "def before_tag(c, tag): tag == 'scenario' and use_fixture(audit, c)", {"Tagged"}),
    "rule's fixture": (FIXTURE + "def before_rule(c, _): use_fixture(audit, c)", IN_RULE),
    "run's fixture": (FIXTURE + "def before_all(c): use_fixture(audit, c); hooks.before_all(c)", ALL),
    "exit": ("import sys\ndef before_rule(c, _): c.add_cleanup(sys.exit, 0)", IN_RULE),
    "async hook": ("async def after_rule(c, _): pass", IN_RULE),
}


def outcomes(project, way, *flags):
    """By name, once it is clear that the exit status, JUnit and the report tell the same."""
    program, *arguments = way.split()
    result = getattr(project, program)(*arguments, *flags)
    words = {"failure": "failed", "error": UNTOLD, "skipped": "known bug"}
    cases = ElementTree.parse(latest(project) / "junit.xml").iter("testcase")
    junit = [(case.get("name"), words[case[0].tag] if len(case) else "passed") for case in cases]
    page = re.findall("data-summary>(.*?)</script>", (latest(project) / "report.html").read_text())
    assert junit == [(each["name"], each["outcome"]) for each in map(json.loads, page)], result
    found = dict(junit)
    assert len(found) == len(junit), result
    code = 1 if "failed" in found.values() else 2 if UNTOLD in found.values() else 0
    assert result.code == (min(code, 1) if program == "behave" else code), result
    return found


def write_features(project):
    for name, text in FEATURES.items():
        project.write(f"features/{name}.feature", text)


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("fault", FAULTS)
def test_a_hook_or_cleanup_spoils_the_scenarios_that_it_is_around(project, fault, way):
    code, spoilt = FAULTS[fault]
    write_features(project)
    own_hooks(project, code)
    assert outcomes(project, way) == {name: UNTOLD if name in spoilt else "passed" for name in ALL}
    if way == "behave":
        own_hooks(project, "")
        assert outcomes(project, "cli run --failed") == dict.fromkeys(spoilt, "passed")


@pytest.mark.parametrize("command", ["explain", "record", "sweep --seeds 1"])
def test_a_late_fault_fails_the_other_commands_too(project, command):
    file = project.scenarios({"Good": PASSES.replace('"18"', '"?"') if command == "record" else PASSES})
    before = file.read_text()
    own_hooks(project, "def after_feature(c, _): 1 / 0")
    result = project.cli(*command.split(), "features")
    assert (result.code, "after_feature hook" in result.out, file.read_text()) == (2, True, before), result


def test_hooks_fire_alike_under_behave_and_run_and_a_named_runner(project):
    write_features(project)
    own_hooks(
        project,
        """
        def noting(name):
            return lambda context, what: print(name, what, file=open("hooks.txt", "a"), flush=True)

        for part in ("feature", "rule", "tag", "step"):
            for name in (f"before_{part}", f"after_{part}"):
                globals()[name] = noting(name)
        """,
    )
    project.write("mine.py", "from behave.runner import Runner\nclass Mine(Runner): pass")
    seen = []
    for way in "behave", "cli run", "behave -r harness.gherkin.runner:Runner", "behave -r mine:Mine":
        program, *arguments = way.split()
        result = getattr(project, program)(*arguments, env={"PYTHONPATH": "."})
        assert (result.code, project.timelines().keys()) == (0, ALL), result
        seen.append((project.path / "hooks.txt").read_text())
        (project.path / "hooks.txt").unlink()
    assert seen[0].count("before_feature") == 2
    assert seen == seen[:1] * 4


@pytest.mark.parametrize("way", WAYS)
def test_the_last_attempt_of_a_retry_is_the_verdict(project, way):
    project.scenarios(
        {"Flaky": 'Given the file "flaky" is absent', "Hook": QUICK, "Broken": "Given no such step"}
    )
    project.write("flaky", "")
    project.write("Hook", "")
    own_hooks(
        project,
        """
        from pathlib import Path
        from behave.contrib.scenario_autoretry import patch_scenario_with_autoretry

        def before_feature(context, feature):
            for scenario in feature.scenarios:
                patch_scenario_with_autoretry(scenario, 2)

        def after_scenario(context, scenario):
            if scenario.name == "Flaky":
                Path("flaky").unlink(missing_ok=True)
            elif Path(scenario.name).exists():
                Path(scenario.name).unlink()
                1 / 0
        """,
    )
    assert outcomes(project, way) == {"Flaky": "passed", "Hook": "passed", "Broken": UNTOLD}
    assert [file.name for file in (latest(project) / "flaky").iterdir()] == ["timeline.json"]
    project.write("Hook", "")
    assert outcomes(project, way, "features/test.feature:6") == {"Hook": "passed"}


ODD_STEPS = """
import behave
import harness.steps

@behave.step('I nest "{text}"')
def nest(context, text):
    context.execute_steps(f"Given {text}")

behave.step("it is false")(lambda context: exec("assert False"))
behave.step("it breaks")(lambda context: 1 / 0)
behave.step("nobody plays")(lambda context: context.player.wait(1))

@behave.step("a generator")
def generator(context):
    yield

@behave.step("an async generator")
async def async_generator(context):
    yield

@harness.steps.step("a coroutine")
async def coroutine(context):
    pass

@behave.step("an awaited coroutine")
async def awaited(context):
    pass
"""


@pytest.mark.parametrize("way", WAYS[:2])
def test_a_known_bug_excuses_only_a_failure_however_deep_the_step(project, way):
    expected = {
        'I nest "it is false"': "known bug",
        'I nest "I frobnicate"': UNTOLD,
        'I nest "nobody plays"': UNTOLD,
        'I nest "it breaks"': UNTOLD,
        'I nest "I nest "a generator""': UNTOLD,
    }
    project.write("steps/odd.py", ODD_STEPS)
    file = project.scenarios({text: f"Given {text}" for text in expected})
    file.write_text(f"@known-bug\n{file.read_text()}")
    assert outcomes(project, way) == expected
    assert outcomes(project, way, "features/test.feature:4") == {'I nest "it is false"': "known bug"}


@pytest.mark.parametrize("way", WAYS[:2])
def test_a_step_whose_body_never_ran_does_not_pass(project, way):
    expected = dict.fromkeys(["a generator", "an async generator", "a coroutine"], UNTOLD)
    expected["an awaited coroutine"] = "passed"
    project.write("steps/odd.py", ODD_STEPS)
    project.scenarios({text: f"Given {text}" for text in expected})
    assert outcomes(project, way) == expected
    assert "never ran" in project.timelines()["a generator"].message


@pytest.mark.parametrize("way", WAYS[:2])
def test_what_after_scenario_does_in_the_game_counts(project, way):
    never = f'{PASSES}\nAnd I never see "Gold"'
    project.scenarios({"Check": PASSES, "Nested": PASSES, "Command": never, "Quiet": never, "Wrong": FAILS})
    own_hooks(
        project,
        """
        def after_scenario(context, scenario):
            print(context.game.timeline.verdict, file=open("seen.txt", "a"), flush=True)
            if scenario.name == "Check":
                context.player.expect_vital("HP", 99)
            if scenario.name == "Nested":
                context.execute_steps('Then I have a current HP of "99"')
            if scenario.name == "Command":
                context.player.type("show stats")
            assert scenario.name != "Wrong"
            hooks.after_scenario(context, scenario)
        """,
    )
    failed = dict.fromkeys(["Check", "Nested", "Command", "Wrong"], "failed")
    assert outcomes(project, way) == failed | {"Quiet": "passed"}
    assert (project.path / "seen.txt").read_text().split() == [*["passed"] * 4, "failed"]


REFUSALS = {
    "broken file": ("features/bad.feature", "Feature: Empty"),
    "broken steps": ("steps/bad.py", "import no_such_module"),
    "no hooks": ("environment.py", ""),
    "nothing selected": ("behave.ini", "[behave]\npaths = features\ndefault_tags = @absent"),
    "no profile": ("behave.ini", "[behave]\npaths = features\n[behave.userdata]\nprofile = absent.toml"),
    "before_all": ("environment.py", "from harness.hooks import *\ndef before_all(context): 1 / 0"),
    "all skipped": ("environment.py", "from harness.hooks import *\ndef before_feature(_, f): f.skip()"),
}


@pytest.mark.parametrize("way", WAYS[:2])
@pytest.mark.parametrize("refusal", REFUSALS)
def test_a_refused_run_does_not_leave_latest_green(project, refusal, way):
    project.scenarios({"Good": QUICK})
    assert outcomes(project, way) == {"Good": "passed"}
    project.write(*REFUSALS[refusal])
    assert list(outcomes(project, way).values()) == [UNTOLD]


def test_an_interrupt_between_scenarios_is_not_green_under_behave(project):
    write_features(project)
    own_hooks(project, "def after_rule(context, _): context.abort()")
    assert outcomes(project, "behave") == dict.fromkeys(IN_FEATURE, "passed") | {"Other": UNTOLD}


def test_an_interrupt_after_the_last_scenario_is_not_green_under_run(project):
    project.scenarios({"Good": QUICK})
    own_hooks(
        project,
        "def stop(): raise KeyboardInterrupt\ndef before_all(c): hooks.before_all(c); c.add_cleanup(stop)",
    )
    assert project.cli("run").code == 130
    assert project.timelines()["Good"].verdict == UNTOLD


def test_a_hook_may_write_the_profile_before_it_opens_the_game(project):
    project.scenarios({"Good": PASSES})
    own_hooks(
        project,
        """
        def before_scenario(context, scenario):
            print('extends = "reference"', file=open("late.toml", "w"), flush=True)
            hooks.before_scenario(context, scenario)
        """,
    )
    assert outcomes(project, "behave -D profile=late.toml") == {"Good": "passed"}


def test_failed_remembers_a_namesake_that_did_not_run_since(project):
    text = f"Feature: F\n  Scenario: Twin\n    {QUICK}\n  Scenario: Twin\n    Given no such step\n"
    project.write("features/a.feature", text)
    assert project.cli("run").code == 2
    for line, reruns in (2, 1), (3, 2):
        assert project.cli("run", f"features/a.feature:{line}").code == 0
        if line == 3:  # Once they have moved, they cannot be told apart.
            project.write("features/a.feature", f"\n\n{text}")
        result = project.cli("run", "--failed")
        assert (result.code, len(list(latest(project).glob("twin*")))) == (2, reruns), result
        project.write("features/a.feature", f"\n{text}")
