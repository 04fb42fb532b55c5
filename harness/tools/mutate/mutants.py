"""Small changes to a seeding step, each of which a good scenario would notice."""

import copy
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

_NUMBER = re.compile(r"""(?<![^\s"'\u201c\u201e\u00ab])-?[0-9]{1,18}(?![^\s"'\u201d\u00bb])""")


@dataclass(frozen=True)
class Mutant:
    change: str  # for people
    step: Any  # behave's; None if it is dropped


def mutants_of(step: Any) -> Iterator[Mutant]:
    yield Mutant("dropped", None)
    numbers = list(_NUMBER.finditer(step.name))
    for position, number in enumerate(numbers, 1):
        repeated = sum(other[0] == number[0] for other in numbers) > 1
        for value in _alterations(number[0]):
            altered = copy.deepcopy(step)
            altered.name = step.name[: number.start()] + value + step.name[number.end() :]
            yield Mutant(f"{number[0]} -> {value}" + (f" (number {position})" if repeated else ""), altered)
    if step.table:
        yield from _table_mutants(step)


def _table_mutants(step: Any) -> Iterator[Mutant]:
    rows = step.table.rows
    for index, row in enumerate(rows):
        if len(rows) > 1:
            altered = copy.deepcopy(step)
            del altered.table.rows[index]
            yield Mutant(f"row {index + 1} dropped", altered)
        for column, cell in enumerate(row.cells):
            for value in _alterations(cell) if _NUMBER.fullmatch(cell) else ():
                altered = copy.deepcopy(step)
                altered.table.rows[index].cells[column] = value
                yield Mutant(f"row {index + 1} {step.table.headings[column]} {cell} -> {value}", altered)


def _alterations(text: str) -> list[str]:
    """One more finds a loose assertion. Half finds one that a maximum or rounding keeps from seeing that."""
    number = int(text)
    return [str(value) for value in dict.fromkeys([number + 1, number // 2]) if value != number]
