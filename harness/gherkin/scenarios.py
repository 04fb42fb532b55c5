"""Scenarios and steps as the rest of the harness sees them, and as text again."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from textwrap import indent
from typing import Any, Self

from behave import model

KNOWN_BUG = "known-bug"


@dataclass(frozen=True, slots=True)
class TableRow:
    cells: tuple[str, ...]
    line: int = 0


@dataclass(frozen=True, slots=True)
class Table:
    headings: tuple[str, ...]
    rows: tuple[TableRow, ...]
    open_rows: tuple[int, ...] = ()  # the lines with text after their last bar, which Cucumber drops

    @classmethod
    def of(cls, grid: Iterable[Iterable[str]]) -> Self:
        headings, *rows = map(tuple, grid)
        return cls(headings, tuple(map(TableRow, rows)))

    def grid(self) -> list[list[str]]:
        """A copy of the headings, then of the rows."""
        return [list(self.headings), *(list(row.cells) for row in self.rows)]


@dataclass(frozen=True, slots=True)
class StepText:
    """A step as it is written."""

    keyword: str
    text: str
    line: int = 0
    table: Table | None = None
    doc_string: str | None = None
    kind: str = "step"  # given, when or then: a project's own @given is not found under another kind

    @classmethod
    def under(cls, keyword: str, text: str, table: Table | None = None) -> Self:
        """One that the harness makes up. `keyword` is Given, When or Then."""
        return cls(keyword, text, table=table, kind=keyword.lower())


@dataclass(frozen=True, slots=True)
class Scenario:
    """A scenario, or one row of an outline. Steps are not copied until asked for: a suite may be huge."""

    file: str  # relative to the working folder
    line: int
    location: str  # FILE:LINE, relative to the project
    name: str
    feature: str = ""
    tags: tuple[str, ...] = ()  # in order, with those that it inherits
    _model: Any = field(default=None, repr=False, compare=False)

    @property
    def path(self) -> str:
        """Its file, relative to the project."""
        return self.location.rpartition(":")[0]

    @property
    def steps(self) -> list[StepText]:
        """The background's included."""
        return [*map(step_from, self._model.all_steps)]

    @property
    def step_count(self) -> int:
        return len(self._model.steps) + len(self._model.background_steps if self._model.background else ())

    @property
    def own_steps(self) -> list[StepText]:
        return [*map(step_from, self._model.steps)]

    @property
    def example(self) -> Table | None:
        """The row of Examples that it was made from."""
        row = self._model._row
        return None if row is None else _table_from(row, [row])

    @property
    def outline_steps(self) -> list[StepText]:
        """With their placeholders. Only for one that has an `example`."""
        return [*map(step_from, self._model.parent.all_steps)]

    def is_same_run_item(self, other: "Scenario") -> bool:
        """Paths that overlap give two equal scenarios, and a retry the same one."""
        return self._model is other._model


def scenario_from(scenario: Any, project: Path) -> Scenario:
    location = f"{Path(os.path.relpath(scenario.filename, project)).as_posix()}:{scenario.line}"
    tags = tuple(sorted(map(str, scenario.effective_tags)))
    return Scenario(
        scenario.filename, scenario.line, location, scenario.name, scenario.feature.name, tags, scenario
    )


def step_from(step: Any) -> StepText:
    table = None if step.table is None else _table_from(step.table, step.table.rows)
    doc_string = None if step.text is None else str(step.text)
    return StepText(step.keyword, step.name, step.line, table, doc_string, step.step_type)


def _table_from(headed: Any, rows: Iterable[Any]) -> Table:
    copied = tuple(TableRow(tuple(row.cells), row.line) for row in rows)
    return Table(tuple(headed.headings), copied, tuple(getattr(headed, "open_rows", ())))


def step_for_behave(step: StepText, file: str) -> Any:
    made = model.Step(file, step.line, step.keyword, step.kind, step.text)
    if step.table:
        made.table = model.Table(list(step.table.headings), line=step.line + 1)
        made.table.open_rows = step.table.open_rows
        for row in step.table.rows:
            made.table.add_row(list(row.cells), row.line or None)
    if step.doc_string is not None:
        made.text = model.Text(step.doc_string, line=step.line + 1)
    return made


def escaped_cell(text: str) -> str:
    """A backslash that begins no escape stays single, so that a pattern looks as it was typed."""
    return re.sub(r"\\(?=[\\|n\n]|\Z)|\|", r"\\\g<0>", text).replace("\n", r"\n")


def unescaped_cell(text: str) -> str:
    return re.sub(r"\\([\\|n])", lambda found: found[1].replace("n", "\n"), text)


def scenario_text(name: str, tags: Sequence[str], steps: Iterable[StepText]) -> str:
    tag_line = [" ".join(f"@{tag}" for tag in tags)] if tags else []
    lines = [*tag_line, f"Scenario: {name}", *(f"  {line}" for line in step_lines(steps))]
    return indent("\n".join(lines), "  ") + "\n"


def step_lines(steps: Iterable[StepText]) -> Iterator[str]:
    """In English, whatever the language of their keywords."""
    previous = None
    for step in steps:
        yield f"{'And' if step.kind == previous else step.kind.capitalize()} {step.text}"
        previous = step.kind
        if step.doc_string is not None:
            lines = step.doc_string.replace('"""', r"\"" * 3).split("\n")
            yield from (f"  {line}" for line in ['"""', *lines, '"""'])
        rows = [[*map(escaped_cell, row)] for row in step.table.grid()] if step.table else []
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        yield from ("  | " + " | ".join(map(str.ljust, row, widths)) + " |" for row in rows)
