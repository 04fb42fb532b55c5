import signal

from tests.running.support import PASSES, QUICK, eventually, processes_under, started, verdicts

WAITING = "Watching for changes."
STEP = """
from behave import step
import answer

@step("the answer is right")
def right(context):
    assert answer.VALUE == 1
"""


def after(run, change):
    """What the command says from the change until it waits again."""
    start = len(run.output())
    change()
    return eventually(lambda: WAITING in (said := run.output()[start:]) and said)


def append(file, text):
    file.write_text(file.read_text() + text)


def test_each_kind_of_change_brings_a_run_with_fresh_code(project, tmp_path):
    project.write("steps/right.py", STEP)
    project.write("answer.py", "VALUE = 1\n")
    profile = project.write("own.toml", 'extends = "reference"\n')
    source = project.write("server/main.c", "")
    project.scenarios({"A": "Then the answer is right"})
    flags = ["--watch", "--watch-also", "server", "--profile", "own.toml"]
    with started(project, "run", *flags, scratch=tmp_path / "scratch") as run:
        eventually(lambda: WAITING in run.output())
        assert "1 passed" in run.output()
        assert "1 failed" in after(run, lambda: project.write("answer.py", "VALUE = 2\n"))
        broken = after(run, lambda: project.write("steps/right.py", "def"))
        assert ("right.py" in broken, "Report:" in broken, "Traceback" in broken) == (True, False, False)
        assert "1 passed" in after(run, lambda: project.write("steps/right.py", STEP.replace("== 1", "== 2")))
        assert "2 passed" in after(run, lambda: project.scenarios({"B": QUICK}, file="new.feature"))
        for file in profile, source, project.path / "fixtures/minimal.sql":
            assert f"{file.name} changed." in after(run, lambda file=file: append(file, "\n"))
        run.send_signal(signal.SIGINT)
        assert run.wait() == 130


def test_what_the_suite_writes_does_not_keep_it_running(project, tmp_path):
    project.scenarios({"A": 'Given I note "ran" in "notes.log"'})
    with started(project, "run", "--watch-also", ".", scratch=tmp_path / "scratch") as run:
        eventually(lambda: WAITING in run.output() or run.output().count("Report:") > 2)
        assert run.output().count("Report:") == 2  # The first time, it could have been someone's edit.
        said = after(run, lambda: append(project.path / "features/test.feature", "\n"))
        assert (said.count("Report:"), "notes.log" in said) == (1, False)


def test_an_edit_during_a_run_is_not_missed(project, tmp_path):
    project.scenarios({"A": f'Given I stall in "{tmp_path}"'})
    with started(project, "run", "--watch", scratch=tmp_path / "scratch") as run:
        eventually(lambda: list(tmp_path.glob("stalled-*")))
        project.scenarios({"B": QUICK})
        after(run, (tmp_path / "go-on").touch)
    assert verdicts(project) == {"B": "passed"}


def test_a_run_does_not_outlive_a_killed_watcher(project, tmp_path):
    project.scenarios({"A": f'{PASSES}\nAnd I stall in "{tmp_path}"'})
    with started(project, "run", "--watch", scratch=tmp_path / "scratch"):
        eventually(lambda: list(tmp_path.glob("stalled-*")))
        assert len(processes_under(tmp_path / "scratch")) >= 3
    eventually(lambda: not processes_under(tmp_path / "scratch"))
