"""The sections on the connection, and on where in it the vitals are."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Connection:
    encoding: str = "utf-8"
    tls: bool = False
    columns: int = 80
    rows: int = 25


@dataclass(frozen=True)
class Vitals:
    pattern: re.Pattern[str] | None = None
    poll: str | None = None  # a command that brings a reading
    only_on_change: bool = False
    delay_seconds: float = 0  # how long after a turn's end its reading may come

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.pattern.groupindex) if self.pattern else ()
