import json
from dataclasses import fields
from pathlib import Path

import pytest

from harness.errors import CouldNotTell
from harness.report.timeline_json import from_json, load, load_summary, to_json
from harness.timeline import Change, LogLine, Timeline, Turn, Visit
from tests.report.timelines import awkward, balm, with_every_field

SAMPLE = Path(__file__).with_name("timeline-version-1.json")


@pytest.mark.parametrize(
    "timeline", [Timeline(), with_every_field(), awkward()], ids=["empty", "full", "awkward"]
)
def test_a_timeline_comes_back_whole(timeline):
    assert from_json(to_json(timeline).encode()) == timeline


def test_no_field_is_left_out():
    data = json.loads(to_json(balm()))
    visit = data["visits"][0]
    turn = visit["turns"][0]
    # A skipped scenario leaves no file, an audit only a summary, and a sweep and coverage their own.
    never_stored = {"skipped", "audit", "measured", "coverage"}
    stored = {Timeline: data.keys() - {"version"} | never_stored, Visit: visit.keys(), Turn: turn.keys()}
    for kind, keys in stored.items():
        assert keys == {field.name for field in fields(kind)}
    assert len(turn["changes"][0]) == len(fields(Change))
    assert len(data["log"][0]) == len(fields(LogLine))


def test_a_log_line_is_stored_once():
    assert to_json(balm()).count("heal balm catch-up 2") == 1


def test_version_1_still_opens():
    timeline = load(SAMPLE)
    turns = timeline.visits[0].turns
    assert [turn.vitals["hp"] for turn in turns] == [16, 18, 20, 22]
    assert turns[3].changes == [Change("hp", "balm catch-up", 2)]
    assert turns[3].log == [LogLine(15_000_000_000, "output", "heal balm catch-up 2")]
    assert timeline.steps[-1].observations[0].column == "HP"


def test_keys_added_by_a_later_release_are_passed_over():
    data = json.loads(to_json(balm()))
    for record in (data, data["steps"][0], data["visits"][0]["checks"][0], data["visits"][0]["turns"][0]):
        record["new"] = 1
    assert from_json(json.dumps(data)) == balm()


def test_a_newer_version_is_refused():
    with pytest.raises(CouldNotTell) as error:
        from_json('{"version": 2}', "new.json")
    assert str(error.value) == (
        "new.json is a version 2 timeline, and this mud-harness reads up to version 1. Upgrade mud-harness."
    )


@pytest.mark.parametrize("read", [load, load_summary])
@pytest.mark.parametrize(
    "data",
    [b"", b"[]", b"{}", b"\xff\xfe\xfd", b'{"version": 1', to_json(Timeline(verdict="fine")).encode()],
    ids=["empty", "list", "no version", "binary", "cut short", "unknown verdict"],
)
def test_other_files_are_refused_by_name(tmp_path, read, data):
    (tmp_path / "other.json").write_bytes(data)
    with pytest.raises(CouldNotTell, match=r"other\.json is not a timeline"):
        read(tmp_path / "other.json")


@pytest.mark.parametrize("indent", [None, 2])
def test_the_summary_of_a_reformatted_file_is_still_found(tmp_path, indent):
    (tmp_path / "t.json").write_text(json.dumps(json.loads(to_json(balm())), indent=indent))
    assert load_summary(tmp_path / "t.json").message == balm().message
