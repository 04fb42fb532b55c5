"""Splits a suite among machines, and records in each run folder what it was a part of."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict, astuple, dataclass, field
from pathlib import Path
from typing import Self

from harness.engine.settings import Settings
from harness.engine.setup import cached_profile
from harness.errors import CouldNotTell
from harness.gherkin.scenarios import Scenario
from harness.report import retention
from harness.running.files import files_in
from harness.running.suite import Suite
from harness.textfiles import write_atomically


@dataclass
class Shard:
    number: int
    count: int
    digests: dict[str, str]  # of each part of the suite, by what a message calls it
    settings: dict[str, str]
    locations: list[str]  # of the scenarios that fell to this shard
    skipped: list[str] = field(default_factory=list)  # those of them that a hook skipped
    finished: bool = False

    @classmethod
    def of(cls, suite: Suite, scenarios: Sequence[Scenario], number: int, count: int) -> Self:
        """Dealt like cards, in an order that depends on nothing but the feature files."""
        ordered = sorted(scenarios, key=lambda scenario: (scenario.path, scenario.line))
        settings = Settings.parse(suite.settings)
        user_data = sorted(item for item in suite.settings.items() if item[0] not in Settings.names())
        # behave takes them from either folder, and puts the name of a stage in front.
        patterns = [folder + name for folder in ("", "features/") for name in ("*environment.py", "*steps")]
        places = [place for pattern in patterns for place in sorted(suite.project.glob(pattern))]
        code = [file for place in places for file in files_in(place)]
        digests = {
            "scenarios": _digest(map(_as_written, ordered)),
            "steps": _digest_of_files(file for file in code if file.suffix == ".py"),
            "fixtures": _digest_of_files(files_in(suite.project / "fixtures")),
            "profiles": _digest_of_files(cached_profile(settings.profile, suite.project).files),
            "user data": _digest([repr(user_data).encode()]),  # It may hold secrets.
        }
        locations = [scenario.location for scenario in ordered[number - 1 :: count]]
        return cls(number, count, digests, settings.as_text(), locations)

    @classmethod
    def load(cls, run: Path) -> Self:
        file = run / retention.SHARD
        with suppress(ValueError, TypeError):
            shard = cls(**json.loads(file.read_bytes()))
            shape = [type(value) for value in asdict(shard).values()]
            if shape == [int, int, dict, dict, list, list, bool] and 1 <= shard.number <= shard.count:
                return shard
        raise CouldNotTell(f"{file} is damaged. Run that shard again.")

    def save(self, run: Path) -> None:
        write_atomically(run / retention.SHARD, json.dumps(asdict(self), indent=2).encode() + b"\n")

    def __str__(self) -> str:
        return f"{self.number}/{self.count}"


def _as_written(scenario: Scenario) -> bytes:
    return json.dumps(
        [scenario.location, scenario.name, scenario.tags, [*map(astuple, scenario.steps)]]
    ).encode()


def _digest_of_files(files: Iterable[Path]) -> str:
    # Checkouts of one commit can differ in their line ends.
    return _digest(file.read_bytes().replace(b"\r\n", b"\n") for file in files if file.is_file())


def _digest(pieces: Iterable[bytes]) -> str:
    digest = hashlib.sha256()
    for piece in pieces:
        digest.update(hashlib.sha256(piece).digest())
    return digest.hexdigest()[:16]
