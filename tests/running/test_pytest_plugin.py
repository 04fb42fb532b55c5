"""The `game` fixture, through the installed plugin."""

import json
from textwrap import dedent
from xml.etree import ElementTree

import pytest

from harness.report.entries import outcome_of
from harness.report.runs import RunFolder
from harness.running.history import History
from tests.projects import BIN

HEAD = """
import os, pathlib, pytest
from harness.engine.snapshots.template import Template
from harness.game.game import world_of

def enter(game):
    game.use_fixture("minimal")
    game.add_character("Ann", {"HP": 1})
    game.start()
    ann = game.log_on("Ann")
    ann.enter_game()
    return ann

def note_server(game):
    with open("servers.txt", "a") as file:
        print("copy" if isinstance(world_of(game).lease.server, Template) else "fresh", file=file)
"""
EVERY_ENDING = """
def test_passes(game):
    enter(game).expect_vital("HP", 1)

def test_wrong_value(game):
    enter(game).expect_vital("HP", 99)

def test_own_assert(game):
    assert enter(game).vital("HP") == 99

def test_last_check(game):
    ann = enter(game)
    ann.expect_never("drink")
    ann.type("drink balm")

def test_bad_fixture(game):
    game.use_fixture("absent")
    game.start()

def test_own_bug(game):
    1 / 0

@pytest.fixture
def messy(game):
    yield
    raise RuntimeError("left a mess")

def test_teardown(messy):
    pass

@pytest.fixture
def plays_on(game):
    ann = enter(game)
    ann.expect_never("drink")
    yield
    ann.type("drink balm")

def test_last_check_after_teardown(plays_on):
    pass

def test_subtest(game, subtests):
    with subtests.test():
        assert False

def test_skipped(game):
    pytest.skip()

@pytest.mark.xfail
def test_known_bug(game):
    enter(game).expect_vital("HP", 99)

@pytest.mark.xfail(strict=True)
def test_mended_bug(game):
    pass

@pytest.mark.xfail
def test_known_bug_that_was_not_reached(game):
    game.use_fixture("absent")
    game.start()
"""
THREE = """
@pytest.mark.parametrize("number", range(3))
def test_one(game, number):
    enter(game)
    note_server(game)
"""


def run(project, tests, *arguments):
    project.write("test_it.py", HEAD + dedent(tests))
    return project.run([BIN / "pytest", "-q", "test_it.py", *arguments])


def outcomes(project):
    return {name: outcome_of(timeline) for name, timeline in project.timelines().items()}


def servers(project):
    return (project.path / "servers.txt").read_text().split()


@pytest.mark.parametrize("workers", ["0", "2"])
def test_the_report_and_pytest_give_each_test_the_same_verdict(project, workers):
    result = run(project, EVERY_ENDING, "-n", workers, "--junitxml=pytest.xml")
    assert result.code == 1, result
    assert outcomes(project) == {
        "test_passes": "passed",
        "test_wrong_value": "failed",
        "test_own_assert": "failed",
        "test_last_check": "failed",
        "test_bad_fixture": "could not tell",
        "test_own_bug": "could not tell",
        "test_teardown": "could not tell",
        "test_last_check_after_teardown": "failed",
        "test_subtest": "failed",
        "test_known_bug": "known bug",
        "test_mended_bug": "failed",
        "test_known_bug_that_was_not_reached": "could not tell",
    }, result
    cases = list(ElementTree.parse(project.path / "pytest.xml").iter("testcase"))
    red = {case.get("name") for case in cases if {"failure", "error"} & {part.tag for part in case}}
    assert red == {name for name, said in outcomes(project).items() if said not in ("passed", "known bug")}
    assert "FAILED test_it.py::test_last_check " in result.out
    assert "Report: .harness/runs/latest/report.html" in result.out
    assert "test_wrong_value" in (RunFolder.latest(project.path).path / "report.html").read_text()
    assert len(list(project.path.glob(".harness/runs/2*"))) == 1


def test_settings_come_from_behave_ini_and_then_the_command_line(project):
    project.write("behave.ini", "[behave.userdata]\nprofile = mine.toml\nseed = 7\nphase = 1\n")
    project.write("mine.toml", 'extends = "reference"')
    project.write("below/test_it.py", "def test_one(game): pass")
    root, project.path = project.path, project.path / "below"
    assert project.run([BIN / "pytest", "--mud-harness", "seed=8"]).code == 0
    (timeline,) = RunFolder.latest(root).timelines()
    assert timeline.settings.items() >= {"profile": "mine.toml", "seed": "8", "phase": "1"}.items()
    assert timeline.location == "below/test_it.py:1"
    assert timeline.rerun == "pytest below/test_it.py::test_one --mud-harness=seed=8"
    History(root)
    history = json.loads((root / ".harness/history.json").read_text())
    assert list(history["scenarios"]) == ["below/test_it.py: test_one"]


@pytest.mark.parametrize(
    ("ini", "flag", "cause"),
    [
        ("[behave]\nprofile = smaug", "seed=1", "Put it under [behave.userdata]"),
        ("", "snapshots=off", 'Did you mean "snapshot"'),
        ("", "seed", "takes KEY=VALUE"),
    ],
)
def test_a_setting_that_would_be_ignored_is_refused(project, ini, flag, cause):
    project.write("behave.ini", ini)
    result = run(project, "def test_one(game): pass", "--mud-harness", flag)
    assert result.code == 1 and cause in result.out, result
    assert outcomes(project) == {"test_one": "could not tell"}


def test_tests_after_the_first_get_copies_and_a_lone_test_does_not(project):
    assert run(project, THREE).code == 0
    assert run(project, THREE, "-k", "2").code == 0
    assert servers(project) == ["fresh", "copy", "copy", "fresh"]


def test_a_failure_on_a_copy_that_differed_is_played_again(project):
    project.write(
        "conftest.py",
        """
        from harness.engine.snapshots.policy import SnapshotPolicy
        SnapshotPolicy._why_repeat = lambda *_: "It said boo."
        """,
    )
    tests = """
        @pytest.mark.parametrize("number", range(2))
        class TestIt:
            def test_one(self, game, number):
                enter(game)
                note_server(game)
                assert not hasattr(self, "used")
                self.used = True
                assert not isinstance(world_of(game).lease.server, Template)
    """
    result = run(project, tests)
    assert result.code == 0 and "2 passed" in result.out and "It said boo." in result.out, result
    assert servers(project) == ["fresh", "copy", "fresh"]
    assert [entry.outcome for entry in RunFolder.latest(project.path).entries()] == ["passed"] * 2


def test_an_audit_that_finds_a_difference_fails_the_test(project):
    project.write(
        "conftest.py",
        """
        from harness.engine.snapshots.policy import SnapshotPolicy
        SnapshotPolicy._check = lambda *_: "It said boo."
        """,
    )
    result = run(project, "def test_one(game): enter(game)", "--mud-harness", "snapshot=audit")
    assert result.code == 1 and "ERROR test_it.py::test_one" in result.out, result
    assert "It said boo." in project.timelines()["test_one"].message


@pytest.mark.parametrize(
    ("last", "workers", "blamed"),
    [
        ("def test_two(): assert False", "0", "The run as a whole"),
        ("def test_two(game): enter(game); raise KeyboardInterrupt", "0", "test_two"),
        ("def test_two(game): os._exit(1)", "1", "The run as a whole"),
    ],
)
def test_the_report_is_not_green_when_pytest_is_not(project, last, workers, blamed):
    result = run(project, f"def test_one(game): pass\n{last}", "-n", workers)
    assert result.code != 0
    assert outcomes(project) == {"test_one": "passed", blamed: "could not tell"}, result


def test_pytest_fails_if_there_is_no_room_for_the_report(project):
    project.write(".harness/runs", "a file")
    result = run(project, "def test_one(game): pass")
    assert result.code == 1 and "Cannot write" in result.out, result


def test_a_project_with_its_own_game_and_its_own_harness_is_left_alone(project, tmp_path):
    project.path = tmp_path / "chess"
    project.write("harness.py", "BOARD = 64")
    project.write(
        "test_chess.py",
        """
        import sys, pytest, harness

        @pytest.fixture
        def game():
            return harness.BOARD

        def test_one(game):
            assert game == 64 and "behave" not in sys.modules
        """,
    )
    result = project.run([BIN / "pytest", "-W", "error"])
    assert result.code == 0 and "mud-harness-0" in result.out, result
    assert not (project.path / ".harness").exists()
