"""The steps of what was played, as Gherkin."""

from collections.abc import Iterable
from textwrap import indent
from typing import Any

from harness.report.words import one_line


class Script:
    def __init__(self, tags: Iterable[str] = ()) -> None:
        self._tags = sorted(tags)
        self._steps: list[str] = []
        self._keyword = ""

    def __len__(self) -> int:
        return len(self._steps)

    def add(self, keyword: str, text: str) -> None:
        self._steps.append(f"{'And' if keyword == self._keyword else keyword} {text}")
        self._keyword = keyword

    def copy(self, step: Any) -> None:
        """Add one of behave's steps, with the text or table under it."""
        lines = [step.name]
        if step.text is not None:
            fence = "'''" if '"""' in step.text else '"""'
            lines.append(indent(f"{fence}\n{step.text}\n{fence}", "  "))
        if step.table is not None:
            lines += _table([step.table.headings, *(row.cells for row in step.table.rows)])
        self.add(step.step_type.capitalize(), "\n".join(lines))

    def scenario(self, name: str) -> str:
        tags = [" ".join(f"@{tag}" for tag in self._tags)] if self._tags else []
        lines = [*tags, f"Scenario: {one_line(name)}", *(indent(step, "  ") for step in self._steps)]
        return indent("\n".join(lines), "  ") + "\n"

    def feature(self, name: str) -> str:
        return f"Feature: {one_line(name)}\n\n{self.scenario(name)}"


def _table(rows: list[list[str]]) -> list[str]:
    rows = [[cell.replace("|", "\\|") for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  | " + " | ".join(map(str.ljust, row, widths)) + " |" for row in rows]
