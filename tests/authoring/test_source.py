"""Edits to a feature file change what they are meant to, as it is read, and nothing else."""

import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.gherkin.parsing import parse_feature
from harness.tools.record.source import Source

seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)
values = st.text("0123456789-ab é|", min_size=1, max_size=6).map(str.strip).filter(bool)
pads = st.integers(1, 4).map(" ".__mul__)
cells = st.tuples(pads, values, pads, st.none() | values)
line_ends = st.sampled_from(["\n", "\r\n", "\r"])
asides = st.sampled_from([None, "", "  ", '  # a "?" | ? | here', "\t#> not a turn"])


@st.composite
def tables(draw):
    """A file with a table, and for each row its line's number and its cells' (old, new or None) values."""
    width = draw(st.integers(1, 3))
    lines, rows = ["Feature: F", " Scenario: S", "  Given a table", "  |" + " h |" * width], []
    for row in draw(st.lists(st.lists(cells, min_size=width, max_size=width), min_size=1, max_size=4)):
        if (aside := draw(asides)) is not None:
            lines.append(aside)
        lines.append(
            "\t|" + "".join(left + old.replace("|", "\\|") + right + "|" for left, old, right, _ in row)
        )
        rows.append((len(lines), [(old, new) for _, old, _, new in row]))
    text = "".join(line + draw(line_ends) for line in lines[:-1]) + lines[-1]
    # A bare CR before an empty line that ends in LF would be read as one line end.
    if len(text.splitlines()) != len(lines):
        text = "\r\n".join(lines)
    return text + draw(st.sampled_from(["", "\n", " \r\n"])), rows


def read_table(source):
    return [
        row.cells for row in parse_feature(source.text, Path("a.feature")).scenarios[0].steps[0].table.rows
    ]


def rewritten(text, rows):
    source = Source(text)
    return source.with_values(
        {
            place: new
            for line, row in rows
            for place, (_, new) in zip(source.cells(line), row, strict=True)
            if new is not None
        }
    )


@seeded
@given(tables())
def test_the_new_values_are_read_and_the_other_cells_are_as_before(table):
    text, rows = table
    assert read_table(rewritten(text, rows)) == [[new or old for old, new in row] for _, row in rows]


@seeded
@given(tables())
def test_only_the_cells_that_get_a_value_change_and_they_keep_their_width_if_it_fits(table):
    text, rows = table
    before, after = text.splitlines(keepends=True), rewritten(text, rows).text.splitlines(keepends=True)
    for number, (old_line, new_line) in enumerate(zip(before, after, strict=True), 1):
        row = dict(rows).get(number)
        if row is None:
            assert new_line == old_line
            continue
        news = [None, *(new for _, new in row), None]
        fields = (re.split(r"(?<!\\)\|", line) for line in (old_line, new_line))
        for old_field, new_field, new in zip(*fields, news, strict=True):
            if new is None:
                assert new_field == old_field
            else:
                assert len(new_field) == max(len(old_field), len(new) + new.count("|") + 2)


@seeded
@given(tables(), st.data())
def test_notes_replace_earlier_ones_and_can_be_taken_away_without_a_trace(table, data):
    text, rows = table
    texts = st.lists(st.integers(0, 99).map("turn {}, HP: balm +1".format), max_size=3)

    def annotated(source, notes_for_a_row):
        lines = [
            row.line for row in parse_feature(source.text, Path("a.feature")).scenarios[0].steps[0].table.rows
        ]
        return source.with_notes(dict(zip(lines, notes_for_a_row, strict=True)))

    first, second = ([data.draw(texts) for _ in rows] for _ in range(2))
    once = annotated(Source(text), first)
    assert read_table(once) == read_table(Source(text))
    assert once.text.count("#> turn") == sum(map(len, first))
    assert annotated(once, second).text == annotated(Source(text), second).text
    assert annotated(once, [[] for _ in rows]).text == text


@pytest.mark.parametrize(
    ("row", "value", "expected"),
    [
        ("| ?   |", "16", "| 16  |"),
        ("|   ? |", "16", "|  16 |"),
        ("|  100 |", "9", "|    9 |"),
        ("| 100 |", "9", "| 9   |"),
        ("| ? |", "16", "| 16 |"),
        ("|?|", "16", "|16|"),
    ],
)
def test_a_cell_keeps_its_side(row, value, expected):
    source = Source(row)
    assert source.with_values({source.cells(1)[0]: value}).text == expected


@seeded
@given(st.text("\\|nd\n", min_size=1, max_size=6))
def test_a_value_with_backslashes_is_read_back(value):
    source = Source("Feature: F\nScenario: S\nGiven a table\n|h|h|\n|a\\\\|?|")
    assert read_table(source.with_values({source.cells(5)[1]: value})) == [["a\\", value]]
