"""Lets behave read its settings file as people save it.

behave does that before it loads any of a project's code, so mud_harness_behave.pth calls `install` when
Python starts, and only if the program is behave.
"""

import configparser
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
