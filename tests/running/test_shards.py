import json
import shutil
from xml.etree import ElementTree

import pytest

from harness.cli import main
from harness.report.runs import RunFolder
from tests.projects import Project
from tests.running.support import FAILS, QUICK, STEPS, eventually, latest, started, verdicts


def run_shard(project, shard, target, *flags):
    result = project.cli("run", "--shard", shard, *flags)
    shutil.copytree(latest(project), target)
    return result


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """Both shards of a suite, each run on a machine of its own."""
    root = tmp_path_factory.mktemp("shards")
    for number in 1, 2:
        machine = Project(root / f"machine-{number}")
        machine.write("steps/own.py", STEPS)
        machine.scenarios({"A": QUICK, "B": FAILS, "C": QUICK})
        assert run_shard(machine, f"{number}/2", root / "shards" / str(number)).code == number - 1
    return root / "shards"


@pytest.fixture
def shards(made, project):
    project.scenarios({"A": QUICK, "B": FAILS, "C": QUICK})
    return shutil.copytree(made, project.path / "shards")


@pytest.fixture
def refusal(project, monkeypatch, capsys):
    def merge(*folders):
        monkeypatch.chdir(project.path)
        before = RunFolder.latest(project.path)
        assert main(["merge", *folders]) == 2
        assert getattr(RunFolder.latest(project.path), "path", None) == getattr(before, "path", None)
        return capsys.readouterr().err

    return merge


def test_merge_makes_one_run_and_exits_by_its_verdicts(project, shards):
    result = project.cli("merge", "shards")

    assert (result.code, verdicts(project)) == (1, {"A": "passed", "B": "failed", "C": "passed"})
    assert "Files:  .harness/runs/latest/b/" in result.out
    assert result.out.endswith("2 passed, 1 failed in 2 shards.\nReport: .harness/runs/latest/report.html\n")
    assert ElementTree.parse(latest(project) / "junit.xml").getroot().get("tests") == "3"


def test_the_split_does_not_depend_on_history_or_jobs(project, shards):
    project.cli("run")
    project.cli("run", "--shard", "1/2", "-j", "2")
    assert list(verdicts(project)) == ["A", "C"]
    assert (latest(project) / "shard.json").read_text() == (shards / "1/shard.json").read_text()


def test_an_empty_shard_is_fine(project):
    project.scenarios({"A": QUICK})
    assert [project.cli("run", "--shard", shard).code for shard in ("1/2", "2/2")] == [0, 0]
    assert (project.cli("merge", ".harness/runs").code, verdicts(project)) == (0, {"A": "passed"})


def test_a_missing_or_doubled_shard_is_refused(shards, refusal):
    assert "Shard 2/2 is missing" in refusal("shards/1")
    assert "Shard 1/2 is there twice" in refusal("shards", "shards/1")
    assert "holds no shard" in refusal("features")
    assert "There is no folder absent" in refusal("absent")


def test_a_shard_that_lost_files_is_refused(shards, refusal):
    shutil.rmtree(shards / "2/b")
    assert "has no result for features/test.feature:6" in refusal("shards")
    (shards / "2/shard.json").write_text(json.dumps({"number": 2}))
    assert "is damaged" in refusal("shards")


@pytest.mark.parametrize(
    ("arguments", "edited", "reason"),
    [
        pytest.param(["2/3"], None, "different splits", marks=pytest.mark.soak),
        (["2/2", "--seed", "2"], None, "seed is 1 and 2"),
        (["2/2"], "features/test.feature", "their scenarios differ"),
        pytest.param(["2/2"], "fixtures/minimal.sql", "their fixtures differ", marks=pytest.mark.soak),
    ],
)
def test_a_shard_of_another_run_is_refused(project, shards, refusal, arguments, edited, reason):
    if edited:
        text = (project.path / edited).read_text()
        project.write(edited, text.replace('"99"', '"18"') + "\n")
    run_shard(project, arguments[0], project.path / "other", *arguments[1:])
    assert reason in refusal("shards/1", "other")


def test_a_shard_that_did_not_finish_is_refused(project, refusal, tmp_path):
    project.scenarios({"A": f'Given I stall in "{tmp_path}"'})
    with started(project, "run", "--shard", "1/1", scratch=tmp_path / "scratch") as run:
        eventually(lambda: list(tmp_path.glob("stalled-*")))
        run.terminate()
        run.wait()
    assert "Shard 1/1 did not finish" in refusal(".harness/runs/latest")


@pytest.mark.soak
def test_an_old_shard_is_pruned_but_not_while_it_is_merged(project):
    project.scenarios({"A": QUICK})
    project.cli("run", "--shard", "1/1")
    shard = latest(project)
    for _ in range(19):
        RunFolder.create(project.path).finish()

    assert (project.cli("merge", shard).code, verdicts(project)) == (0, {"A": "passed"})
    RunFolder.create(project.path).finish()
    assert not shard.exists()


@pytest.mark.parametrize("edited", ["features/steps/own.py", "features/environment.py"])
def test_steps_and_hooks_inside_features_are_compared(project, refusal, edited):
    project.write("steps/own.py", STEPS)
    project.scenarios({"A": QUICK})
    for name in "steps", "environment.py":
        (project.path / name).rename(project.path / "features" / name)
    run_shard(project, "1/2", project.path / "shards/1")
    project.write(edited, (project.path / edited).read_text() + "\nchanged = True\n")
    run_shard(project, "2/2", project.path / "shards/2")
    assert "their steps differ" in refusal("shards")
