"""Finds settings in a section of behave.ini where they are ignored, and the default game is tested."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from harness.engine.settings import Settings
from harness.names import fold
from harness.suite.reading.problems import Problem
from harness.textfiles import read_text

_USER_DATA = "behave.userdata"


def ignored_settings(project: Path) -> Iterator[Problem]:
    for file in dict.fromkeys([Path("behave.ini"), Path(os.path.relpath(project / "behave.ini"))]):
        if file.is_file():
            yield from _ignored_in(file)


def _ignored_in(file: Path) -> Iterator[Problem]:
    section = ""
    for number, line in enumerate(read_text(file).split("\n"), 1):
        if heading := re.match(r"\s*\[(.+)\]", line):
            section = heading[1]
        elif (key := re.match(r"\s*(\w+)\s*[=:]", line)) and key[1].lower() in Settings.names():
            # Other sections may be another tool's.
            meant_for_behave = fold(section).startswith(("behave", "user"))
            if meant_for_behave and section != _USER_DATA:
                text = f"Under [{section}], {key[1]} would be ignored. Put it under [{_USER_DATA}]."
                yield Problem(str(file), number, text)
