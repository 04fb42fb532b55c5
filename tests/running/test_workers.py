import os
import signal
import sys
from collections import Counter

import pytest

from tests.running.support import PASSES, QUICK, eventually, processes_under, started, verdicts

HOOKS = """
import os
from harness import hooks
from harness.hooks import *

def note(hook):
    with open("hooks.txt", "a") as file:
        file.write(f"{hook} {os.getpid()}\\n")

def before_all(context):
    hooks.before_all(context)
    note("before_all")

def after_all(context):
    note("after_all")
    hooks.after_all(context)
"""


def hooks_by_process(project):
    lines = (project.path / "hooks.txt").read_text().splitlines()
    return {
        hook: Counter(line.split()[1] for line in lines if line.startswith(hook))
        for hook in ("before_all", "after_all")
    }


def test_a_worker_that_dies_loses_no_scenario(project):
    project.scenarios(
        {"Once": 'Given the worker dies unless there is "died"', "Always": "Given the worker dies"}
        | {"A": QUICK, "B": QUICK}
    )
    result = project.cli("run", "-j", "2")

    assert result.code == 2
    assert verdicts(project) == {"Once": "passed", "Always": "could not tell", "A": "passed", "B": "passed"}
    assert "was killed by SIGKILL while it ran features/test.feature:3, which is run again" in result.out
    assert "Two workers died" in project.timelines()["Always"].message


def test_each_worker_runs_the_hooks_and_leaves_nothing(project, tmp_path):
    project.write("environment.py", HOOKS)
    project.scenarios({"A": PASSES, "B": PASSES})
    with started(project, "run", "-j", "2", scratch=tmp_path / "scratch") as run:
        assert run.wait() == 0, run.output()

    hooks = hooks_by_process(project)
    assert hooks["before_all"] == hooks["after_all"]
    assert list(hooks["after_all"].values()) == [1, 1, 1]
    assert processes_under(tmp_path / "scratch") == []
    assert list((tmp_path / "scratch").iterdir()) == []


@pytest.mark.parametrize(("opening", "loads"), [("", 1), ("import socket; kept = socket.socket()", 3)])
def test_steps_are_loaded_again_only_if_a_fork_would_share_something(project, opening, loads):
    project.write("helper.py", opening)
    project.write("steps/counted.py", "import helper; print('loaded', flush=True)")
    project.scenarios({"A": QUICK, "B": QUICK})
    result = project.cli("run", "-j", "2")
    assert (result.code, result.out.count("loaded")) == (0, loads)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda how: how.name)
@pytest.mark.parametrize("own_hooks", [False, pytest.param(True, marks=pytest.mark.soak)])
def test_nothing_outlives_the_parent(project, tmp_path, how, own_hooks):
    if own_hooks:
        project.write("environment.py", HOOKS)
    project.scenarios(dict.fromkeys("ABC", f'{PASSES}\nAnd I stall in "{tmp_path}"'))
    scratch = tmp_path / "scratch"
    with started(project, "run", "-j", "2", scratch=scratch) as run:
        eventually(lambda: len(list(tmp_path.glob("stalled-*"))) == 2)
        assert len(processes_under(scratch)) >= 5  # the parent, two workers and two servers
        os.killpg(run.pid, how)
        code = run.wait()
        eventually(lambda: not processes_under(scratch))

        assert "Traceback" not in run.output()
    assert list(scratch.iterdir()) == []
    if own_hooks:
        assert len(hooks_by_process(project)["after_all"]) == (2 if how == signal.SIGKILL else 3)
    if how != signal.SIGKILL:
        assert (code, verdicts(project)) == (130, dict.fromkeys("ABC", "could not tell"))


def test_a_job_can_change_settings_and_steps_and_record(project):
    project.scenarios({"Good": PASSES})
    script = """
        from dataclasses import replace
        from harness.gherkin.scenarios import StepText, Table
        from harness.running.jobs import run_jobs
        from harness.running.scenario_run import Job
        from harness.running.suite import Suite

        with Suite() as suite:
            [case] = suite.scenarios
            *start, last = case.steps
            effects = (("effect", "amount", "turns"), ("balm", "8", "3"))
            start[3] = StepText("And", "I give the character these effects:", 7, Table.of(effects))
            jobs = [
                Job(case.location, {"seed": "5"}),
                Job(case.location, steps=(*start, last)),
                Job(case.location, steps=(*start, last), recording=True),
                Job(case.location, steps=(*start, last, last), past_failures=True),
                Job(case.location, steps=(*start, last, StepText("And", "I fly", 9)), past_failures=True),
            ]
            for job, timeline in run_jobs(suite, jobs, workers=2):
                check = timeline.visits[0].checks[-1]
                print(jobs.index(job), timeline.settings["seed"], timeline.verdict, check.turn, check.actual)
                assert not job.past_failures or "is 8, expected 18" in timeline.message
    """
    result = project.run([sys.executable, project.write("script.py", script)])
    assert sorted(result.out.splitlines()) == [
        "0 5 passed 1 18",
        "1 1 failed 1 8",
        "2 1 passed 1 8",
        "3 1 failed 2 9",
        "4 1 could not tell 1 8",
    ]


@pytest.mark.soak
def test_ten_times_the_scenarios_take_little_more_memory(project):
    measure = (
        "import resource, sys; from harness.cli import main; code = main(['run', '-j', '2']);"
        "print(code, *(resource.getrusage(who).ru_maxrss for who in (0, -1)))"
    )
    peaks = []
    for count in 30, 300:
        project.scenarios({f"Number {number}": PASSES for number in range(count)})
        code, parent, worker = map(int, project.run([sys.executable, "-c", measure]).out.split()[-3:])
        assert code == 0
        peaks.append((parent, worker))
    assert all(large <= 1.5 * small for small, large in zip(*peaks, strict=True)), peaks
