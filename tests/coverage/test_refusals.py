import subprocess
import sys

import pytest

from tests.coverage.support import Game, lcov, typing
from tests.projects import Project


def require_refusal(sample, words, **options):
    """The run cannot tell, and the scenario keeps its verdict."""
    sample.scenarios({"Wave": typing("wave")})
    result = sample.cli("run", "--coverage", **options)
    assert result.code == 2 and words in result.out, result
    verdicts = {name: timeline.verdict for name, timeline in sample.timelines().items()}
    assert verdicts == {"Wave": "passed", "The run as a whole": "could not tell"}
    assert not lcov(sample).exists()


def test_a_build_without_coverage(tmp_path):
    require_refusal(Game(tmp_path, "c", flags=()), "with --coverage for compiling and for linking")


def test_a_source_that_was_edited_after_its_build(tmp_path):
    sample = Game(tmp_path, "c")
    sample.source.write_text("\n" + sample.source.read_text())
    require_refusal(sample, f"{sample.source} is newer than its build")


@pytest.mark.soak
def test_a_build_whose_notes_or_gcov_do_not_fit(tmp_path):
    sample = Game(tmp_path, "c")
    require_refusal(sample, "Cannot run no-such-gcov", env={"GCOV": "no-such-gcov"})
    [notes] = sample.folder.glob("*.gcno")
    content = notes.read_bytes()
    notes.write_bytes(content[:8] + bytes(255 - byte for byte in content[8:12]) + content[12:])
    require_refusal(sample, f"{notes} is not from the build that ran")
    notes.unlink()
    require_refusal(sample, f"{notes} is missing")


def test_a_python_without_coverage_py(tmp_path):
    sample, python = Game(tmp_path / "project", "py"), tmp_path / "bare/bin/python"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "bare"], check=True)
    sample.serve([python, sample.source])
    require_refusal(sample, f"Install it with: {python} -m pip install")


def test_a_server_that_never_starts_is_not_blamed_on_its_build(tmp_path):
    sample = Game(tmp_path, "py")
    sample.serve(["false"])
    sample.scenarios({"Wave": typing("wave")})
    result = sample.cli("run", "--coverage")
    assert result.code == 2 and "There is no coverage: no server was measured." in result.out, result
    assert "GCC" not in result.out and not lcov(sample).exists()


@pytest.mark.soak
def test_a_game_that_has_taken_the_signal_back(tmp_path):
    sample = Game(tmp_path, "py")
    sample.source.write_text("import signal; signal.signal(58, signal.SIG_DFL)\n" + sample.source.read_text())
    require_refusal(sample, "did not save its lines when asked")


@pytest.mark.parametrize(
    ("runtime", "words"), [("attach", "already running"), ("container", "in a container")]
)
def test_a_server_that_is_no_process_of_ours(tmp_path, runtime, words):
    project = Project(tmp_path)
    project.copy_feature()
    result = project.cli("run", "--coverage", "--runtime", runtime)
    assert result.code == 2 and words in result.out and "passed" not in result.out, result


def test_lines_that_a_corrupt_heap_has_lost_are_not_taken_for_lines_that_never_ran(tmp_path):
    sample = Game(tmp_path / "project", "c")
    crash = 'And I type "corrupt"\nThen the server crashes\nWhen the server is started'
    sample.scenarios({"Corrupt": typing("wave") + crash})
    result = sample.cli("run", "--coverage")
    assert result.code == 2
    assert "did not finish saving its lines" in result.out
