"""Finds what a fixture's name stands for: SQL scripts, a folder, or nothing at all."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from harness.errors import CouldNotTell, did_you_mean
from harness.profile import Profile

# The words of NAME.DIALECT.sql that each engine takes, the best first.
_DIALECT_WORDS = {
    "sqlite": ("sqlite",),
    "postgresql": ("postgresql",),
    "mariadb": ("mariadb", "mysql"),
    "mssql": ("mssql",),
}
_ALL_WORDS = {word for words in _DIALECT_WORDS.values() for word in words}


@dataclass(frozen=True)
class Fixture:
    kind: Literal["sql", "folder", "builtin"]
    path: Path  # without .sql

    def script(self, dialect: str) -> Path:
        names = [f"{self.path.name}.{word}.sql" for word in _DIALECT_WORDS[dialect]]
        names.append(f"{self.path.name}.sql")
        for name in names:
            if (script := self.path.with_name(name)).is_file():
                return script
        raise CouldNotTell(
            f'The fixture "{self.path.name}" has no script for {dialect}. '
            f"Add {names[0]} or {names[-1]} to {self.path.parent}."
        )


def find_fixture(name: str, folder: Path, profile: Profile) -> Fixture:
    seeding = profile.seeding
    if not (profile.database or seeding.outside_sql or seeding.builtin_fixtures):
        raise CouldNotTell(
            f'The profile has no way to use the fixture "{name}". It needs [database], [seeding.files] '
            "or seeding.command. If the game needs no fixture, list the name in seeding.builtin_fixtures."
        )
    path = folder / name
    entries = _entries(path.parent) if name else []
    scripts = {_without_suffixes(entry) for entry in entries if entry.suffix == ".sql" and profile.database}
    folders = {entry.name for entry in entries if seeding.outside_sql and entry.is_dir()}
    if path.name in scripts and name not in seeding.builtin_fixtures:
        return Fixture("sql", path)
    if path.name in folders:
        return Fixture("folder", path)
    if name in seeding.builtin_fixtures:
        return Fixture("builtin", path)
    wanted = [f"{path}.sql"] * bool(profile.database) + [f"the folder {path}"] * seeding.outside_sql
    choices = sorted({*scripts, *folders, *seeding.builtin_fixtures})
    raise CouldNotTell(
        f'There is no fixture "{name}": it would be '
        f"{' or '.join([*wanted, 'a name in seeding.builtin_fixtures'])}.{did_you_mean(name, choices)}"
    )


def _entries(folder: Path) -> list[Path]:
    try:
        return list(folder.iterdir())
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        raise CouldNotTell(f"Cannot read {folder}: {error.strerror}.") from None


def _without_suffixes(script: Path) -> str:
    name, _, word = script.stem.rpartition(".")
    return name if word in _ALL_WORDS else script.stem
