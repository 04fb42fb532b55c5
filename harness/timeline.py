"""All that happened in a scenario, in game time. Reports are views of this and of nothing else."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from harness.coverage import Coverage
from harness.values import Number, Value

Verdict = Literal["passed", "failed", "could not tell"]

SECOND = 1_000_000_000  # game time is in nanoseconds since the scenario began


@dataclass(slots=True)
class Change:
    """One cause of a change in a vital, as the server's log told it."""

    vital: str
    cause: str
    amount: Number


@dataclass(slots=True)
class LogLine:
    at: int
    source: str  # "output", a process's name, or a log file
    text: str


@dataclass(slots=True)
class Turn:
    """Turn 0 holds the login, up to the first reading in the game."""

    number: int
    ended_at: int | None = None  # None while the turn is in progress
    vitals: dict[str, Value] = field(default_factory=dict)  # its last reading; empty if it had no fresh one
    text: str = ""  # without escape codes
    raw: str = ""  # as a terminal would get it
    commands: list[str] = field(default_factory=list)
    log: list[LogLine] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    sent_after: list[int] = field(default_factory=list)  # for each command: how much of `text` had come

    def add_command(self, command: str, mask: Callable[[str], str]) -> None:
        """`mask` hides passwords, and will change the length of the text that is stored."""
        self.commands.append(mask(command))
        self.sent_after.append(len(mask(self.text)))


@dataclass(slots=True)
class Check:
    """What a step expected of a vital on one turn, and what it found."""

    turn: int
    vital: str
    wanted: str  # as shown to people: "20", "at least 20", "+2", or "?" when it is yet to be recorded
    expected: Value | None  # the exact value, where there is one
    actual: Value | None
    passed: bool
    when: str | None = None  # for a step that counted in another unit: "after 2 ticks", which was in `turn`


@dataclass(slots=True)
class Visit:
    """One player's connection, from logging on to logging off. `turns[n].number` is n."""

    player: str
    turns: list[Turn] = field(default_factory=list)
    checks: list[Check] = field(default_factory=list)


@dataclass(slots=True)
class Observation:
    """A value that a step found, for the place in the feature file where it is expected."""

    actual: str
    passed: bool
    row: int | None = None  # in the step's table, from 0; without a table it is the step's last value
    column: str | None = None
    visit: int | None = None  # index into Timeline.visits
    turn: int | None = None


@dataclass(slots=True)
class Step:
    keyword: str
    text: str
    line: int
    status: Literal["passed", "failed", "skipped"] = "skipped"
    assertions: int = 0  # how many things it checked about the game
    seeds: bool = False  # whether it set up state before the start
    observations: list[Observation] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Measured:
    """What one run gave for a figure that a sweep asked for."""

    value: Value | None
    why_none: str = ""


@dataclass(slots=True)
class Timeline:
    feature: str = ""
    name: str = ""
    location: str = ""  # FILE:LINE, relative to the project
    tags: list[str] = field(default_factory=list)
    settings: dict[str, str] = field(default_factory=dict)
    verdict: Verdict = "passed"
    message: str = ""  # the failure's text, with its table
    known_bug: bool = False  # it failed, as its tag says it does, so the verdict is "passed"
    skipped: bool = False  # by the project's own hook or step. Such a timeline is not stored
    audit: str | None = None  # empty if a copy was the same, or else why there was none. It is not stored
    coverage: Coverage | None = None  # if it was asked for. It is stored for the run as a whole
    rerun: str = ""
    real_seconds: float = 0
    screen: tuple[int, int] = (80, 25)  # columns, rows
    explained: list[str] = field(default_factory=list)  # the vitals for which the profile has log patterns
    steps: list[Step] = field(default_factory=list)
    visits: list[Visit] = field(default_factory=list)
    log: list[LogLine] = field(default_factory=list)
    measured: dict[str, Measured] = field(default_factory=dict)  # It is not stored
