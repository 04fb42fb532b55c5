"""The sections on what is watched in every scenario: the log and the invariants."""

import re
from dataclasses import dataclass, field

from harness.profile.building import Invalid

_OPERAND = r"\s*(-?\d+\.\d+|-?\w+(?: \w+)*)\s*"
COMPARISON = re.compile(f"{_OPERAND}(<=|>=|==|!=|<|>){_OPERAND}")


@dataclass(frozen=True)
class Cause:
    """A log line that explains a change. Its named groups may be amount, cause and character."""

    pattern: re.Pattern[str]
    vital: str = "hp"
    loss: bool = False  # the log gives a loss as a positive amount

    def __post_init__(self) -> None:
        if "amount" not in self.pattern.groupindex:
            raise Invalid("needs the named group amount.", "pattern")


@dataclass(frozen=True)
class Log:
    files: tuple[str, ...] = ()  # globs, relative to the scenario's scratch folder
    errors: tuple[re.Pattern[str], ...] = ()
    ignore: tuple[re.Pattern[str], ...] = ()  # lines that are no error after all
    continuations: tuple[re.Pattern[str], ...] = ()  # lines that belong to the error above them
    causes: dict[str, Cause] = field(default_factory=dict)


@dataclass(frozen=True)
class Invariant:
    vitals: str | None = None  # a comparison, such as "hp <= max_hp"
    no_rows: str | None = None  # a query

    def __post_init__(self) -> None:
        if (self.vitals is None) == (self.no_rows is None):
            raise Invalid("needs either vitals or no_rows.")
        if self.vitals is not None and not COMPARISON.fullmatch(self.vitals):
            raise Invalid('must compare two vitals or numbers, like "hp <= max_hp".', "vitals")
