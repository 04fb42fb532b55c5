"""The census file: TOML with one line for each effect, so that a change is a one-line diff."""

import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomli_w

from harness.errors import CouldNotTell
from harness.textfiles import read_text, write_atomically
from harness.tools.census.findings import CLASSES, EffectFinding
from harness.tools.inline_toml import assignment

VERSION = 1
_OPENING = "# What each effect does in the probe. Made by `mud-harness census --write`."


@dataclass(frozen=True)
class Record:
    seed: int
    probe: list[str]
    effects: dict[str, EffectFinding]

    def require_same_method(self, other: "Record", path: Path) -> None:
        if self.seed != other.seed:
            problem = f"the seed {self.seed}, and this census has {other.seed}. Give --seed {self.seed}"
        elif self.probe != other.probe:
            problem = "another probe, which it lists. Give the same --probe"
        else:
            return
        raise CouldNotTell(f"{path} was made with {problem}, or --write it anew for all effects.")


def write(path: Path, record: Record) -> None:
    method = tomli_w.dumps(
        {"version": VERSION, "seed": record.seed, "probe": record.probe, "effects": {}}, indent=2
    )
    effects = "".join(f"{assignment(name, _entry(finding))}\n" for name, finding in record.effects.items())
    write_atomically(path, f"{_OPENING}\n{method}{effects}".encode())


def _entry(finding: EffectFinding) -> dict[str, object]:
    return {"class": finding.kind, "seen": finding.seen} if finding.seen else {"class": finding.kind}


def read(path: Path) -> Record:
    if not path.exists():
        raise CouldNotTell(f"There is no census {path}. Make one with --write, and commit it.")
    try:
        data = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise CouldNotTell(f"{path} is not a census: {error}.") from None
    match data:
        case {"version": int(version)} if version > VERSION:
            raise CouldNotTell(f"{path} is of version {version}, and needs a newer mud-harness.")
        case {"version": 1, "seed": int(seed), "probe": list(probe), "effects": dict(effects)}:
            return Record(seed, probe, {name: _finding(path, name, entry) for name, entry in effects.items()})
    raise CouldNotTell(f"{path} is not a census: it needs version, seed, probe and [effects].")


def _finding(path: Path, name: str, entry: Any) -> EffectFinding:
    if isinstance(entry, dict) and entry.get("class") in CLASSES:
        seen = entry.get("seen", [])
        if isinstance(seen, list) and all(isinstance(line, str) for line in seen):
            return EffectFinding(entry["class"], tuple(seen))
    raise CouldNotTell(f"{path}: effects.{name} needs a known class, and may have a list of strings in seen.")


def changes(
    before: Mapping[str, EffectFinding], after: Mapping[str, EffectFinding], names: Iterable[str]
) -> Iterator[str]:
    """A paragraph for each of `names` that is not as it was."""
    for name in names:
        was, now = before.get(name), after.get(name)
        if was != now:
            lookalikes = [other for other, finding in before.items() if finding == now and finding.seen]
            hint = f" now does what {lookalikes[0]} did" if len(lookalikes) == 1 else ""
            yield f"{name}{hint}\n  was: {was or 'not in the census'}\n  now: {now or 'not in the profile'}"
