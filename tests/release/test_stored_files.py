"""Files that a release wrote or shipped still open. Never write samples/ anew."""

from pathlib import Path

from harness.profile import load_profile
from harness.report.timeline_json import load
from harness.tools.census import record
from harness.wire import Reading, read_capture, replay

SAMPLES = Path(__file__).with_name("samples")


def test_a_timeline():
    timeline = load(SAMPLES / "shards/2/two/timeline.json")
    assert [step.status for step in timeline.steps] == ["passed", "failed"]


def test_shards(project):
    result = project.cli("merge", SAMPLES / "shards")
    assert (result.code, "1 passed, 1 could not tell in 2 shards" in result.out) == (2, True), result


def test_a_runs_coverage(project):
    result = project.cli("covers", "game.py:16", "--run", SAMPLES / "covered")
    assert result.out.split() == ["features/test.feature:3", "Wave", "features/test.feature:19", "Both"], (
        result
    )


def test_a_census():
    census = record.read(SAMPLES / "census.toml")
    assert (census.seed, census.effects["Poison"].seen[0]) == (1, "HP 0 0 -4 -4 -4 -4 -4")


def test_a_profile_and_a_capture():
    events = replay(read_capture(SAMPLES / "capture.jsonl"), load_profile(str(SAMPLES / "profile.toml")))
    assert [event.values["hp"] for _, event in events if isinstance(event, Reading)] == [7]
