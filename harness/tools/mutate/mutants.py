"""Small changes to a seeding step, each of which a good scenario would notice."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from harness.gherkin.scenarios import StepText, Table

_NUMBER = re.compile(r"""(?<![^\s"'\u201c\u201e\u00ab])-?[0-9]{1,18}(?![^\s"'\u201d\u00bb])""")


@dataclass(frozen=True)
class Mutant:
    change: str  # for people
    steps: tuple[StepText, ...] = ()  # what stands in its place


def mutants_of(step: StepText) -> Iterator[Mutant]:
    yield Mutant("dropped")
    numbers = list(_NUMBER.finditer(step.text))
    for position, number in enumerate(numbers, 1):
        repeated = sum(other[0] == number[0] for other in numbers) > 1
        for value in _alterations(number[0]):
            altered = replace(step, text=step.text[: number.start()] + value + step.text[number.end() :])
            yield Mutant(
                f"{number[0]} -> {value}" + (f" (number {position})" if repeated else ""), (altered,)
            )
    if step.table:
        for change, grid in _table_changes(step.table):
            yield Mutant(change, (replace(step, table=Table.of(grid)),))


def _table_changes(table: Table) -> Iterator[tuple[str, list[list[str]]]]:
    for number, row in enumerate(table.rows, 1):
        if len(table.rows) > 1:
            grid = table.grid()
            del grid[number]
            yield f"row {number} dropped", grid
        for column, cell in enumerate(row.cells):
            for value in _alterations(cell) if _NUMBER.fullmatch(cell) else ():
                grid = table.grid()
                grid[number][column] = value
                yield f"row {number} {table.headings[column]} {cell} -> {value}", grid


def _alterations(text: str) -> list[str]:
    """One more finds a loose assertion. Half finds one that a maximum or rounding keeps from seeing that."""
    number = int(text)
    return [str(value) for value in dict.fromkeys([number + 1, number // 2]) if value != number]
