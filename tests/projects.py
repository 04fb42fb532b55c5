"""Scratch projects, run as a user runs them: through the installed `behave` and `mud-harness`."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent, indent

import pytest

from harness.report.runs import RunFolder

ROOT = Path(__file__).parent.parent
BIN = Path(sys.executable).parent

BALM_START = """\
Given I use the "minimal" database
And I add player and character "Ann"
And I set the character's current HP to "1"
And I give the character a balm effect of "20" for "3" turns
And the server is started
When I log on as "Ann"
And I enter the game
"""


@dataclass
class Result:
    code: int
    out: str  # stdout and stderr together

    def __repr__(self):
        return f"exit {self.code}\n{self.out}"


class Project:
    """The repository's own environment.py, steps/, behave.ini and fixtures/, with no features yet."""

    def __init__(self, path):
        self.path = path
        (path / "features").mkdir(parents=True)
        for folder in ("steps", "fixtures"):
            shutil.copytree(ROOT / folder, path / folder, ignore=shutil.ignore_patterns("__pycache__"))
        for file in ("environment.py", "behave.ini"):
            shutil.copy(ROOT / file, path)

    def write(self, name, text):
        file = self.path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(dedent(text), encoding="utf-8")
        return file

    def copy_feature(self, name="balm.feature"):
        return Path(shutil.copy(ROOT / "features" / name, self.path / "features"))

    def scenarios(self, by_name, file="test.feature"):
        """Write a feature file from {scenario name: steps}."""
        body = "".join(
            f"\n  Scenario: {name}\n{indent(dedent(steps).strip(), '    ')}\n"
            for name, steps in by_name.items()
        )
        return self.write(f"features/{file}", f"Feature: Test\n{body}")

    def behave(self, *arguments, **options):
        return self.run([BIN / "behave", *arguments], **options)

    def cli(self, *arguments, **options):
        return self.run([BIN / "mud-harness", *arguments], **options)

    def run(self, command, env=None, timeout=300):
        done = subprocess.run(
            command,
            cwd=self.path,
            env={**os.environ, **(env or {})},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=timeout,
        )
        return Result(done.returncode, done.stdout.decode(errors="replace"))

    def timelines(self):
        """The last run's, by scenario name."""
        return {timeline.name: timeline for timeline in RunFolder.latest(self.path).timelines()}


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "project")
