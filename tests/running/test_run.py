import os
import pty
import re
import subprocess
import termios
from contextlib import suppress
from xml.etree import ElementTree

import pytest

from tests.projects import BIN
from tests.running.support import FAILS, NO_FIXTURE, PASSES, QUICK, latest, results, verdicts


def test_one_job_and_two_give_the_same_results_and_one_report(project):
    project.scenarios({"Good": PASSES, "Wrong": FAILS, "Unknown": NO_FIXTURE, "Also good": PASSES})
    alone = project.cli("run")
    expected = results(project)
    together = project.cli("run", "--jobs", "2")

    assert results(project) == expected
    assert list(verdicts(project).values()) == ["passed", "failed", "could not tell", "passed"]
    for result in alone, together:
        assert result.code == 1
        assert "Failed: Wrong  (features/test.feature:13)\n  Then after" in result.out
        assert project.timelines()["Wrong"].message in result.out
        assert (
            "Files:  .harness/runs/latest/wrong/\nRerun:  behave features/test.feature:13 -D seed=1"
            in result.out
        )
        summary = (
            r"2 passed, 1 failed, 1 could not tell in [\d.]+ s\.\nReport: .harness/runs/latest/report.html\n$"
        )
        assert re.search(summary, result.out)
        assert "%|" not in result.out
    junit = ElementTree.parse(latest(project) / "junit.xml").getroot()
    assert [junit.get(key) for key in ("tests", "failures", "errors")] == ["4", "1", "1"]
    assert (latest(project) / "report.html").is_file()


def test_tags_and_settings_reach_the_workers(project):
    project.write("behave.ini", "[behave]\npaths = features\ndefault_tags = not @slow\n")
    scenarios = [
        f"  {tag}\n  Scenario: {name}\n    {QUICK}\n"
        for name, tag in zip("ABC", ["@slow"] * 2 + [""], strict=True)
    ]
    project.write("features/tagged.feature", "Feature: Tagged\n" + "".join(scenarios))

    assert project.cli("run", "-j", "2", "--tags", "@slow", "--seed", "7").code == 0
    assert {name: timeline.settings["seed"] for name, timeline in project.timelines().items()} == {
        "A": "7",
        "B": "7",
    }


def test_a_run_in_which_nothing_ran_exits_2(project):
    project.scenarios({"Good": QUICK})
    result = project.cli("run", "--tags", "@absent")
    assert (result.code, "Nothing ran" in result.out) == (2, True)


def test_a_step_that_exits_does_not_end_the_run_as_a_pass(project):
    project.scenarios({"Leaves": "Given a step exits", "Good": QUICK})
    result = project.cli("run")
    assert (result.code, verdicts(project)["Leaves"], "exit" in result.out.lower()) == (
        2,
        "could not tell",
        True,
    )
    assert project.behave().code == 1


@pytest.mark.parametrize(
    ("file", "code"),
    [
        ("environment.py", "def before_step(context, step): sys.exit(0)"),
        ("environment.py", "def after_all(context): sys.exit(0)"),
        ("steps/leaving.py", "sys.exit(0)"),
    ],
)
def test_a_hook_or_a_steps_file_that_exits_does_not_end_the_run_as_a_pass(project, file, code):
    project.scenarios({"Good": QUICK})
    project.write(file, f"import sys\nfrom harness.hooks import *\n{code}\n")
    results = project.behave(), project.cli("run")
    assert [(each.code, "sys.exit(0)" in each.out) for each in results] == [(1, True), (2, True)], results


def test_a_scenario_that_a_hook_skips_is_counted_apart(project):
    project.write(
        "environment.py",
        """
        from harness import hooks
        from harness.hooks import *

        def before_scenario(context, scenario):
            hooks.before_scenario(context, scenario)
            if scenario.name == "Skipped":
                scenario.skip()
        """,
    )
    project.scenarios({"Skipped": QUICK, "Good": QUICK})
    result = project.cli("run", "--shard", "1/1")
    assert (result.code, "1 passed, 1 skipped" in result.out) == (0, True)
    merged = project.cli("merge", latest(project))
    assert (merged.code, "1 passed, 1 skipped" in merged.out) == (0, True)


@pytest.mark.parametrize(("flag", "value"), [("--jobs", "0"), ("--shard", "3/2"), ("--watch-also", "absent")])
def test_a_bad_flag_is_refused(project, flag, value):
    result = project.cli("run", flag, value)
    assert (result.code, value in result.out, "Traceback" in result.out) == (2, True, False)


def test_failed_remembers_each_scenario_across_runs_and_edits(project):
    blocked = {name: f'Given the file "{name}" is absent' for name in ("one", "two")}
    project.scenarios({"Good": QUICK, **blocked})
    project.write("one", "")
    project.write("two", "")
    assert project.behave().code == 1
    (project.path / "one").unlink()
    assert project.cli("run", "features/test.feature:6").code == 0
    (project.path / "two").unlink()
    project.scenarios({"New": QUICK, "Good": QUICK, **blocked})

    assert project.cli("run", "--failed").code == 0
    assert verdicts(project) == {"New": "passed", "two": "passed"}
    again = project.cli("run", "--failed")
    assert (again.code, "passed last time" in again.out) == (2, True)


def test_a_terminal_gets_a_progress_bar(project):
    project.scenarios({"One": QUICK, "Two": QUICK})
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 100))
    process = subprocess.Popen([BIN / "mud-harness", "run"], cwd=project.path, stdout=theirs, stderr=theirs)
    os.close(theirs)
    shown = b""
    with suppress(OSError), os.fdopen(ours, "rb", buffering=0) as terminal:
        while data := terminal.read(4096):
            shown += data
    assert process.wait() == 0
    assert b"0/2" in shown
    assert b"2 passed" in shown


def test_under_behave_a_failed_step_hook_is_no_pass_in_the_report(project):
    project.scenarios({"Good": QUICK})
    project.write("environment.py", "from harness.hooks import *\ndef after_step(context, step): 1 / 0\n")
    assert (project.behave().code, verdicts(project)) == (1, {"Good": "could not tell"})
