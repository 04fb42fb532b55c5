"""What is wrong with a feature file, and where."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

OPEN_ROW = 'This table row does not end with "|". Add it.'


@dataclass(frozen=True, order=True)
class Problem:
    file: str
    line: int
    text: str  # the problem, then its likely fix

    @classmethod
    def at(cls, element: Any, text: str) -> Self:
        """`element` is one of behave's: a feature, a scenario, a step."""
        return cls(element.filename, element.line, text)

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: " + self.text.replace("\n", "\n    ")


def listing(problems: Iterable[Problem]) -> str:
    """In file order, and each once: a background's step is in every scenario."""
    return "\n".join(map(str, sorted(set(problems))))


def refusal(problems: Iterable[Problem]) -> str:
    return f"{listing(problems)}\n\nNothing ran: mend these first."
