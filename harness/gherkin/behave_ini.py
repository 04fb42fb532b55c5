"""Lets behave read its settings file as people save it.

behave does that before it loads any of a project's code, so mud_harness_behave.pth calls `install` when
Python starts, and only if the program is behave.
"""

import configparser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from behave import configuration
from behave.exception import ConfigError

from harness.errors import CouldNotTell
from harness.textfiles import read_text

_behave_read_configuration = configuration.read_configuration


class _Parser(configparser.ConfigParser):
    def read(self, filenames: Any, encoding: str | None = None) -> list[Any]:
        self.read_string(read_text(Path(filenames)), filenames)
        return [filenames]


def keys_in(file: Path) -> list[tuple[str, str, int]]:
    """Each key's section, spelling and line."""
    parser, at = configparser.RawConfigParser(strict=False), 0
    places: dict[str, tuple[str, int]] = {}

    def lines() -> Iterator[str]:
        nonlocal at
        for at, line in enumerate(read_text(file).split("\n"), 1):  # noqa: B007
            yield line

    def stand_in(key: str) -> str:
        """configparser keeps no line numbers, but calls this while it is on the key's line."""
        places[str(at)] = (key, at)
        return str(at)

    parser.optionxform = stand_in  # type: ignore[assignment]  # the documented way
    try:
        parser.read_file(lines(), str(file))
    except configparser.Error as error:
        raise CouldNotTell(f"Cannot read {file}: {error}") from None
    # Each section inherits [DEFAULT], so its keys do reach the user data.
    return [
        (section, *places[key])
        for section in parser.sections()
        for key in parser.options(section)
        if key not in parser.defaults()
    ]


def install() -> None:
    configuration.ConfigParser = _Parser
    configuration.read_configuration = _read_configuration


def _read_configuration(path: str, verbose: bool = False) -> Any:
    try:
        return _behave_read_configuration(path, verbose)
    except configparser.InterpolationError as error:
        raise ConfigError(f'{path}: the value of {error.option} has a "%". Write it as "%%".') from None
    except (configparser.Error, ValueError, CouldNotTell) as error:
        raise ConfigError(f"Cannot read {path}: {error}") from None
