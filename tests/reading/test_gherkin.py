"""Gherkin's and behave's own features keep working, under behave and in the commands."""

import json
from xml.etree import ElementTree

import pytest
from behave.model import Step

from harness.gherkin.lean_steps import LeanStep
from tests.projects import BALM_START
from tests.reading.support import BALM, SEED, feature, own_hooks, own_steps

RULES = f"""\
@outer
Feature: Rules
  Background:
    {SEED}
    And I add player and character "Ann"
    And I set the character's current HP to "1"

  @inner
  Rule: Balms
    Background:
      Given I give the character a balm effect of "20" for "3" turns
      And the server is started
      When I log on as "Ann"
      And I enter the game

    Scenario\u00a0Outline: Turn <turns>
      Then after "<turns>" turns I have a current HP of "<HP>"
      And the context says "Balms <turns>"

      Examples: Right
        | turns | HP |
        | 1     | 18 |
      @wrong
      Examples: Wrong
        | turns | HP |
        | 2     | 99 |
"""
FRENCH = """\
# language: fr
Fonctionnalit\u00e9: Baume
  Sc\u00e9nario: En fran\u00e7ais
    \u00c9tant donn\u00e9 qu\u2019I use the "minimal" database
    Alors I note this text
      \"\"\"
      Gvien\u00a0as typed
      \"\"\"
"""


@pytest.mark.parametrize("command", ["behave", "mud-harness"])
def test_backgrounds_rules_outlines_tags_and_languages_work(project, command):
    project.write("features/a.feature", RULES)
    project.write("features/b.feature", FRENCH)
    own_hooks(
        project,
        """
        def before_rule(context, rule):
            context.from_hook = rule.name
        """,
    )
    own_steps(
        project,
        """
        @step('the context says "{text}"')
        def says(context, text):
            assert f"{context.from_hook} {context.active_outline['turns']}" == text
            assert context.rule.name == "Balms" and {"inner", "outer"} <= context.tags

        @step("I note this text")
        def note(context):
            assert context.text == "Gvien\\u00a0as typed" and not hasattr(context, "from_hook")
            context.execute_steps('Soit I add player and character "Ann"')
        """,
    )
    run = project.behave if command == "behave" else lambda *arguments: project.cli("run", *arguments)
    result = run()
    assert {name: timeline.verdict for name, timeline in project.timelines().items()} == {
        "Turn 1 -- @1.1 Right": "passed",
        "Turn 2 -- @2.1 Wrong": "failed",
        "En fran\u00e7ais": "passed",
    }, result
    assert result.code == 1
    assert run("--tags", "@inner and not @wrong").code == 0


def test_formatters_junit_and_execute_steps_work(project):
    own_steps(project, f"step('I have a balm')(lambda context: context.execute_steps({BALM_START!r}))")
    check = 'Given I have a balm\nThen after "1" turns I have a current HP of at least "{}"'
    project.scenarios({"right": check.format(18), "wrong": check.format(19), "undefined": "Given I dance"})
    formats = ["json", "plain", "pretty", "progress3", "rerun", "steps.usage", "tags"]
    result = project.behave("--junit", *(f"--{o}={name}" for name in formats for o in ("format", "outfile")))
    assert result.code == 1 and "Traceback" not in result.out, result
    [report] = json.loads((project.path / "json").read_text())
    assert [scenario["status"] for scenario in report["elements"]] == ["passed", "failed", "failed"]
    suite = ElementTree.parse(next((project.path / "reports").glob("*.xml"))).getroot()
    assert (suite.get("tests"), suite.get("failures")) == ("3", "2")
    assert project.behave("@rerun").out.count("0 scenarios passed, 2 failed") == 1


@pytest.mark.parametrize("option", ["--dry-run", "--steps-catalog", "--dry-run --format=json --junit"])
def test_a_dry_run_of_a_sound_feature_passes_and_starts_nothing(project, option):
    project.write("features/a.feature", feature(BALM))
    result = project.behave(*option.split())
    assert result.code == 0 and "the server is started" in result.out, result
    assert not (project.path / ".harness").exists()


def test_own_after_hooks_that_displace_the_harness_ones_lose_no_verdict(project):
    own_hooks(project, "def after_scenario(context, scenario): pass\ndef after_all(context): pass")
    project.scenarios({"first": BALM, "second": BALM})
    assert project.behave().code == 0
    assert [timeline.verdict for timeline in project.timelines().values()] == ["passed", "passed"]
    assert (project.path / ".harness/runs/latest/report.html").is_file()


@pytest.mark.parametrize(
    ("hook", "words"),
    [
        ("def before_feature(*_): 1 / 0", "hook in environment.py failed"),
        ("def after_all(*_): 1 / 0", "hook in environment.py failed"),
        ("def before_feature(context, _): context.add_cleanup(lambda: 1 / 0)", "add_cleanup failed"),
        ("def before_step(context, _): context.add_cleanup(lambda: 1 / 0)", "add_cleanup failed"),
    ],
)
def test_a_failing_hook_or_cleanup_is_not_a_pass(project, hook, words):
    own_hooks(project, hook)
    project.write("features/a.feature", feature(SEED))
    result = project.cli("run")
    assert result.code == 2 and words in result.out, result


def test_a_lean_step_has_all_that_behaves_own_has():
    whole = Step("a.feature", 3, "Given", "given", "I wait")
    lean = LeanStep("a.feature", 3, "Given", "given", "I wait")
    assert (len(vars(lean)), lean.location, lean.name) == (4, whole.location, "I wait")
    for name, value in vars(whole).items():
        assert type(getattr(lean, name)) is type(value), name
