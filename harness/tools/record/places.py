"""Finds where in a feature file the value that a step expected is written."""

import re
from collections.abc import Sequence

from harness.engine.wanted import UNRECORDED
from harness.gherkin.grammar import QUOTES
from harness.gherkin.matching import Meaning, meaning_of
from harness.gherkin.scenarios import Scenario, StepText, unescaped_cell
from harness.timeline import Observation
from harness.tools.record.source import Place, Source


def lines_of(scenario: Scenario) -> set[int]:
    """The lines that can hold one of its values. A background's and an outline's are shared."""
    steps = scenario.steps
    rows = [row for step in steps if step.table for row in step.table.rows]
    return {scenario.line, *(step.line for step in steps), *(row.line for row in rows)}


class Places:
    """For one scenario, or one row of an outline."""

    def __init__(self, source: Source, scenario: Scenario) -> None:
        self._source = source
        self._scenario = scenario
        self._examples: dict[str, Place] = {}  # by placeholder
        if example := scenario.example:
            for heading, cell in zip(example.headings, source.cells(scenario.line), strict=False):
                self._examples.setdefault(f"<{heading}>", cell)

    def of(self, step: StepText, observations: Sequence[Observation]) -> list[Place | None]:
        """A place for each observation, or None where no one piece of the file holds its value."""
        values = iter(self._in_step(step, meaning_of(step), sum(seen.row is None for seen in observations)))
        return [next(values) if seen.row is None else self._in_table(step, seen) for seen in observations]

    def uses(self, place: Place) -> int:
        """How often the steps use this place: for a cell of Examples, it can be more than once."""
        for placeholder, cell in self._examples.items():
            if cell.line == place.line and cell.start <= place.start <= cell.end:
                templates = self._scenario.outline_steps
                return sum(text.count(placeholder) for step in templates for text in _texts(step))
        return 1

    def _in_step(self, step: StepText, meaning: Meaning, count: int) -> list[Place | None]:
        spans = sorted(_unquoted(step.text, start, end) for _, start, end in meaning.spans if end > start)
        # A project's own step may have its values in any order. The second run proves the guess.
        unknown = [(start, end) for start, end in spans if step.text[start:end] == UNRECORDED]
        if (meaning.entry is None or meaning.inner) and len(unknown) == count:
            spans = unknown
        elif count == 1 and spans:
            spans = spans[-1:]
        else:
            return [None] * count
        pieces = self._pieces(Place(step.line, 0, len(self._source.line(step.line))))
        offset = "".join(text for text, _ in pieces).rfind(step.text)
        return [
            self._within(pieces, offset + start, offset + end) if offset >= 0 else None
            for start, end in spans
        ]

    def _in_table(self, step: StepText, seen: Observation) -> Place | None:
        table = step.table
        if (
            table is None
            or seen.row is None
            or seen.row >= len(table.rows)
            or seen.column not in table.headings
        ):
            return None
        cell = self._source.cells(table.rows[seen.row].line)[table.headings.index(seen.column)]
        pieces = self._pieces(cell)
        return self._within(pieces, 0, sum(len(text) for text, _ in pieces))

    def _pieces(self, whole: Place) -> list[tuple[str, Place]]:
        """The text with its placeholders filled, in pieces that each come from one place."""
        text = self._source.at(whole)
        parts = re.split(f"({'|'.join(map(re.escape, self._examples))})", text) if self._examples else [text]
        pieces, start = [], whole.start
        for part in filter(None, parts):
            if cell := self._examples.get(part):
                pieces.append((unescaped_cell(self._source.at(cell)), cell))
            else:
                pieces.append((part, Place(whole.line, start, start + len(part))))
            start += len(part)
        return pieces

    def _within(self, pieces: Sequence[tuple[str, Place]], start: int, end: int) -> Place | None:
        found, offset = None, 0
        for text, place in pieces:
            if (start, end) == (offset, offset + len(text)):
                return place
            if offset <= start and end <= offset + len(text) and text == self._source.at(place):
                found = Place(place.line, place.start + start - offset, place.start + end - offset)
            offset += len(text)
        return found


def _unquoted(text: str, start: int, end: int) -> tuple[int, int]:
    quoted = end - start >= 2 and text[start] in QUOTES and text[end - 1] in QUOTES
    return (start + 1, end - 1) if quoted else (start, end)


def _texts(step: StepText) -> list[str]:
    cells = [cell for row in step.table.grid() for cell in row] if step.table else []
    return [step.text, step.doc_string or "", *cells]
