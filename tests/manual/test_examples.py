"""The tutorial, the how-to pages and the examples of turns.md work as written."""

import re

import pytest

from harness.report.runs import RunFolder
from tests.manual.reader import Reader, blocks
from tests.projects import ROOT

HOW_TOS = sorted(page.name for page in (ROOT / "docs/how-to").glob("*.md") if "```" in page.read_text())


@pytest.fixture
def reader(tmp_path):
    """One who is in the tutorial's project."""
    reader = Reader(tmp_path)
    reader.type("mud-harness init demo; cd demo")
    return reader


def test_the_tutorial_goes_red_then_green_and_then_catches_a_bug(tmp_path):
    reader = Reader(tmp_path)
    reader.follow("tutorial.md")
    assert reader.codes == [0, 1, 0, 1], reader.runs
    assert reader.outputs_compared == 4
    assert (reader.folder / ".harness/runs/latest/report.html").is_file()


@pytest.mark.parametrize("page", HOW_TOS)
def test_a_how_to_works_as_written(reader, page):
    reader.follow(f"how-to/{page}")
    assert reader.codes == [0, 0], reader.runs


def test_the_examples_of_turns_have_their_verdicts_and_timelines(reader):
    feature, drawings = "", {}
    for _, language, block in blocks("turns.md"):
        if language == "gherkin":
            feature += block
        elif language == "timeline":
            drawings[re.findall("Scenario: (.*)", feature)[-1]] = block
    (reader.folder / "features/turns.feature").write_text(feature)
    reader.type("behave features/turns.feature")
    played = {timeline.name: timeline for timeline in RunFolder.latest(reader.folder).timelines()}

    assert {name: timeline.verdict for name, timeline in played.items()} == {
        name: "failed" if name.endswith("fails") else "passed"
        for name in re.findall("Scenario: (.*)", feature)
    }, reader.runs
    assert len(drawings) >= 5
    for name, drawing in drawings.items():
        (_, *players), *rows = (line.split() for line in drawing.splitlines())
        visits = {visit.player: visit for visit in played[name].visits}
        for column, player in enumerate(players, 1):
            real = [(turn.number, turn.vitals["hp"]) for turn in visits[player].turns if turn.vitals]
            assert [(int(row[0]), int(row[column])) for row in rows] == real, name
