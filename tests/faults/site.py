"""A scratch project with a temporary folder of its own, by which all that its runs leave can be found."""

import contextlib
import os
import re
import subprocess
import time
from pathlib import Path

import pytest

from tests.projects import Project
from tests.runtime.helpers import docker

FAULTY = Path(__file__).with_name("faulty.toml")
ENTER = 'Given the server is started\nWhen I log on as "Ann"\nAnd I enter the game\n'
# True on either clock, however busy the machine is.
CLEAN = ENTER + 'Then I see "HP: 10/30"\n'
PASSED = ("passed", "")
FAILED, UNTOLD = "failed", "could not tell"
real_clock_in_soak = pytest.mark.parametrize(
    "clock", ["stepped", pytest.param("real", marks=pytest.mark.soak)]
)


def at_start(fault):
    return f'Given I set the server setting "at_start" to "{fault}"\n{CLEAN}'


def on_command(fault):
    return f'{ENTER}And I type "{fault}"\nThen I see "You typed"'


class Site(Project):
    def __init__(self, folder):
        super().__init__(folder / "project")
        self.temporary = folder / "temporary"
        self.temporary.mkdir()
        self.env = {"TMPDIR": str(self.temporary)}
        self.uses_docker = False

    def profile(self, more="", extends=FAULTY):
        """Makes it the project's profile."""
        self.write("game.toml", f'extends = "{extends}"\n{more}')
        self.write("behave.ini", "[behave]\npaths = features\n[behave.userdata]\nprofile = game.toml\n")

    def run(self, command, env=None, timeout=300):
        return super().run(command, {**self.env, **(env or {})}, timeout)

    def start(self, command):
        return subprocess.Popen(
            command,
            cwd=self.path,
            env={**os.environ, **self.env},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )

    def check(self, cases, *arguments, clean=CLEAN, **options):
        """Runs {name: (steps, verdict, words of the message)}, each followed by a clean scenario."""
        scenarios, expected = {}, {}
        for name, (steps, *outcome) in cases.items():
            scenarios |= {name: steps, f"after {name}": clean}
            expected |= {name: tuple(outcome), f"after {name}": PASSED}
        self.scenarios(scenarios)
        result = self.behave(*arguments, **options)
        self.assert_outcomes(expected, result)
        assert result.code == 1, result
        return result

    def assert_outcomes(self, expected, result):
        # A traceback's frame. A container has the game's own files in /harness.
        assert not re.search(r'File "(?!/harness/).*/(harness|behave)/', result.out), result
        assert "HOOK-ERROR" not in result.out, result
        timelines = self.timelines()
        wrong = [
            f"{name}: {timeline.verdict}: {timeline.message}"
            for name, (verdict, words) in expected.items()
            if (timeline := timelines[name]).verdict != verdict or words not in timeline.message
        ]
        assert not wrong, "\n\n".join(wrong)
        assert self.leftovers() == []

    def leftovers(self):
        found = [*self.processes(), *map(str, self.temporary.iterdir())]
        return found + self.docker_things() if self.uses_docker else found

    def lasting_leftovers(self):
        """Those that are still there when the helpers of a killed run have had time to clean up."""
        deadline = time.monotonic() + 30
        while (found := self.leftovers()) and time.monotonic() < deadline:
            time.sleep(0.02)
        return found

    def processes(self):
        mark, found = f"TMPDIR={self.temporary}".encode(), []
        for folder in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if mark in (folder / "environ").read_bytes().split(b"\0"):
                    found.append(f"{folder.name} {(folder / 'cmdline').read_text()}")
        return found

    def docker_things(self):
        options = ["--filter=label=mud-harness.owner", '--format={{.ID}}:{{.Label "mud-harness.owner"}}']
        listed = docker("ps", "--all", *options) + docker("network", "ls", *options)
        return [thing for thing in listed if f":{self.temporary}/" in thing]
