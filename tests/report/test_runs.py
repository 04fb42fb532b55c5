import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

from harness.errors import CouldNotTell
from harness.report import retention
from harness.report.runs import RunFolder
from tests.report.timelines import awkward, balm, finished_run

ADD_FIFTY = """
import sys
from pathlib import Path
from harness.report.runs import RunFolder
from harness.timeline import Timeline
run = RunFolder(Path(sys.argv[1]))
for number in range(50):
    run.add(Timeline(name="Same", message=f"{sys.argv[2]}{number}"))
"""
START_AND_WAIT = """
import sys
from pathlib import Path
from harness.report.runs import RunFolder
print(RunFolder.create(Path(sys.argv[1])).path, flush=True)
sys.stdin.read()
"""


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def fill_the_history(project):
    return [finished_run(project, [balm()]) for _ in range(retention.RUNS_KEPT)]


def test_a_failure_gets_its_transcript_and_log(tmp_path):
    finished_run(tmp_path, [balm(), balm("Fine", fails=False)])
    latest = tmp_path / ".harness/runs/latest"
    failure = latest / "balm-limited-by-duration"
    assert names_in(latest / "fine") == ["timeline.json"]
    assert (
        (failure / "transcript.txt").read_text().endswith("--- Ann, turn 3, ended at 15.000 s\nHP: 22/30> \n")
    )
    assert (failure / "server.log").read_text().endswith("    15.000  output  heal balm catch-up 2\n")


def test_stray_bytes_are_spelled_out_in_the_plain_files(tmp_path):
    folder = RunFolder.create(tmp_path).add(awkward())
    for name in ("transcript.txt", "server.log"):
        assert r"\x1b[2J\x9b \xff \ud800 \uffff Zoë 🐉" in (folder / name).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "slug"),
    [
        ("../../up", "up"),
        ("", "scenario"),
        ("Zoë -- @1.2", "zoë-1-2"),
        ("report.html", "report-html"),
        ("龍" * 300, "龍" * 60),
    ],
)
def test_any_name_makes_a_folder_inside_the_run(tmp_path, name, slug):
    run = RunFolder.create(tmp_path)
    assert run.add(balm(name)) == run.path / slug


def test_a_folder_can_be_named_before_its_scenario_ends(tmp_path):
    run = RunFolder.create(tmp_path)
    folder = run.reserve("Balm")
    assert run.through_latest(folder) == tmp_path / ".harness/runs/latest/balm"
    assert list(run.timelines()) == []
    assert run.add(balm("Balm"), folder) == folder
    assert list(run.timelines()) == [balm("Balm")]


def test_latest_moves_to_the_newest_run(tmp_path):
    assert RunFolder.latest(tmp_path) is None
    old, new = RunFolder.create(tmp_path), RunFolder.create(tmp_path)
    assert (tmp_path / ".harness/runs/latest").resolve() == new.path == RunFolder.latest(tmp_path).path
    assert old.through_latest(old.path / "balm") == old.path / "balm"


def test_timelines_come_in_feature_file_order(tmp_path):
    places = ["b.feature:2", "a.feature:10", "a.feature:9"]
    run = RunFolder(finished_run(tmp_path, [balm("Same", place) for place in places]))
    assert [timeline.location for timeline in run.timelines()] == places[::-1]


def test_processes_adding_one_name_at_once_lose_nothing(tmp_path):
    run = RunFolder.create(tmp_path)
    workers = [subprocess.Popen([sys.executable, "-c", ADD_FIFTY, run.path, tag]) for tag in "abc"]
    assert [worker.wait() for worker in workers] == [0, 0, 0]
    assert len({timeline.message for timeline in run.timelines()}) == 150


def test_only_the_newest_runs_are_kept(tmp_path):
    runs = [finished_run(tmp_path, [balm()]), *fill_the_history(tmp_path)]
    assert names_in(tmp_path / ".harness/runs") == [*(run.name for run in runs[1:]), "latest"]


def test_a_run_in_progress_is_kept_until_its_process_is_gone(tmp_path):
    command = [sys.executable, "-c", START_AND_WAIT, tmp_path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as other:
        run = Path(other.stdout.readline().strip())
        fill_the_history(tmp_path)
        assert run.is_dir()
        other.kill()
    finished_run(tmp_path, [])
    assert not run.exists()


def test_files_of_someone_elses_are_never_removed(tmp_path):
    old = finished_run(tmp_path, [balm("Balm")])
    theirs = [
        old / "balm/notes.txt",
        old.with_name("2001-01-01") / "report.html",
        tmp_path / "kept/server.log",
    ]
    for path in theirs:
        path.parent.mkdir(exist_ok=True)
        path.write_text("mine")
    (old / "link").symlink_to(tmp_path / "kept")
    fill_the_history(tmp_path)
    assert [path.read_text() for path in theirs] == ["mine"] * 3
    assert names_in(old / "balm") == ["notes.txt"]


def test_without_links_a_text_file_names_the_latest_run(tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.EPERM, "Operation not permitted")

    monkeypatch.setattr(Path, "symlink_to", refuse)
    run = RunFolder.create(tmp_path)
    assert run.path.with_name("latest.txt").read_text() == f"{run.path.name}\n"
    assert run.through_latest(run.path / "balm") == run.path / "balm"


def test_a_file_called_latest_is_left_alone(tmp_path):
    latest = tmp_path / ".harness/runs/latest"
    latest.parent.mkdir(parents=True)
    latest.write_text("mine")
    RunFolder.create(tmp_path)
    assert latest.read_text() == "mine"


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_reported_and_leaves_no_half_file(tmp_path):
    run = RunFolder.create(tmp_path)
    folder = run.reserve("Balm")
    (folder / f".timeline.json.{os.getpid()}.tmp").symlink_to("/dev/full")
    with pytest.raises(CouldNotTell, match=r"timeline\.json: No space left on device\.$"):
        run.add(balm(), folder)
    assert names_in(folder) == []


def test_a_project_that_cannot_hold_runs_is_reported(tmp_path):
    (tmp_path / ".harness").write_text("")
    with pytest.raises(CouldNotTell, match=r"Cannot write .*runs: Not a directory"):
        RunFolder.create(tmp_path)
