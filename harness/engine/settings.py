"""What `behave -D key=value`, behave.ini and the commands' flags can set."""

import math
import re
import shlex
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cache

from harness.clock import stepping_problem
from harness.engine.metering import require_measurable
from harness.errors import CouldNotTell, did_you_mean
from harness.profile.loading import default_name
from harness.runtime import KINDS

CLOCKS = ("stepped", "real")
_SNAPSHOTS = ("on", "off", "audit")
_URL_PASSWORD = re.compile(r"(://[^:/@]*:)(.*)(@)")
_QUERY_PASSWORD = re.compile(r"(?i)((?:password|passwd|pwd)(?:=|%3D))[^&]*")


@dataclass(frozen=True)
class Settings:
    profile: str = field(default_factory=default_name)
    runtime: str = "process"
    clock: str | None = None  # None: stepped wherever it can be
    seed: int = 1
    phase: float = 0  # seconds of game time between the server's start and the first login
    database: str | None = None  # a URL, in place of the profile's
    snapshot: str = "on"
    line_coverage: str = "off"

    def __post_init__(self) -> None:
        allowed = {"runtime": KINDS, "clock": CLOCKS, "snapshot": _SNAPSHOTS, "line_coverage": ("on", "off")}
        for name, choices in allowed.items():
            value = getattr(self, name)
            if value is not None and value not in choices:
                raise CouldNotTell(f'The setting {name} cannot be "{value}".{did_you_mean(value, choices)}')
        if not 0 <= self.phase < math.inf:
            raise CouldNotTell(f"The setting phase must be 0 or more, not {self.phase:g}.")
        if self.line_coverage == "on":
            require_measurable(self.runtime)

    @classmethod
    def names(cls) -> list[str]:
        return [setting.name for setting in fields(cls)]

    @classmethod
    def of_the_game(cls) -> list[str]:
        """Those that can change a result."""
        return [name for name in cls.names() if name not in ("snapshot", "line_coverage")]

    @classmethod
    def parse(cls, given: Mapping[str, str]) -> "Settings":
        """Read the settings out of behave's user data, which may hold the project's own keys too."""
        import difflib

        for key in given.keys() - cls.names():
            # A misspelt key would quietly test the default game.
            if close := difflib.get_close_matches(key.lower(), cls.of_the_game(), n=1, cutoff=0.8):
                raise CouldNotTell(f'There is no setting "{key}". Did you mean "{close[0]}"?')
        seed, phase = given.get("seed", "1"), given.get("phase", "0")
        if not re.fullmatch(r"-?[0-9]{1,18}", seed):
            raise CouldNotTell(f'The setting seed must be a whole number, not "{seed}".')
        if not re.fullmatch(r"[0-9]*\.?[0-9]+", phase):
            raise CouldNotTell(f'The setting phase must be a number of seconds, not "{phase}".')
        return cls(
            profile=given.get("profile", default_name()),
            runtime=given.get("runtime", "process"),
            clock=given.get("clock"),
            seed=int(seed),
            phase=float(phase),
            database=given.get("database"),
            snapshot=given.get("snapshot", "on"),
            line_coverage=given.get("line_coverage", "off"),
        )

    def as_text(self) -> dict[str, str]:
        """The settings that are set, fit for a report: a database's password is masked."""
        values = {name: getattr(self, name) for name in self.of_the_game()}
        texts = {name: str(value) for name, value in values.items() if value is not None}
        if self.phase:
            texts["phase"] = f"{self.phase:.9f}".rstrip("0").rstrip(".")
        else:
            del texts["phase"]
        if self.database:
            texts["database"] = _URL_PASSWORD.sub(r"\1***\3", _QUERY_PASSWORD.sub(r"\1***", self.database))
        return texts

    def as_flags(self, unless_in: "Settings") -> str:
        """The `-D` flags that turn `unless_in` into these settings. The seed is always among them."""
        usual = unless_in.as_text()
        changed = {
            key: text for key, text in self.as_text().items() if key == "seed" or usual.get(key) != text
        }
        if unless_in.phase and not self.phase:
            changed["phase"] = "0"
        return " ".join(f"-D {shlex.quote(f'{key}={text}')}" for key, text in changed.items())

    def stepped(self) -> bool:
        if self.clock == "real":
            return False
        if self.runtime == "attach":
            if self.clock is None:
                return False
            raise CouldNotTell("A server that is already running cannot be stepped. Use -D clock=real.")
        problem = stepping_problem(in_container=self.runtime == "container")
        if problem is None:
            return True
        if self.clock is None and sys.platform != "linux" and self.runtime == "process":
            _say_once(f"mud-harness: using the real clock. {problem}")
            return False
        raise CouldNotTell(problem)


@cache
def _say_once(line: str) -> None:
    print(line, file=sys.__stderr__)
