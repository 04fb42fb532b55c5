"""A step as data, which the generator writes, the harness is given as text, and the judge reads."""

import math
from dataclasses import dataclass, field

END = "the scenario ends"


@dataclass(frozen=True)
class Range:
    low: float = -math.inf
    high: float = math.inf

    def __contains__(self, value):
        return self.low <= value <= self.high

    def __str__(self):
        if self.low == self.high:
            return f'"{self.low}"'
        if self.high == math.inf:
            return f'at least "{self.low}"'
        return (
            f'at most "{self.high}"' if self.low == -math.inf else f'between "{self.low}" and "{self.high}"'
        )


@dataclass
class Step:
    phrase: str  # as in the catalogue, less the types of its fields
    who: str | None = None
    values: dict = field(default_factory=dict)
    table: list | None = None  # headings, then rows
    verdict: str | None = None  # "passed", "failed" or "could not tell"
    message: str = ""
    found: str | None = None  # what it remembered
