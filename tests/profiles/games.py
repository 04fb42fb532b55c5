"""Which real games this machine has, and their examples as scratch projects."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.projects import ROOT, Project


def needs(game):
    """CI installs TinyMUX, so there its absence is a failure. The others have licences of their own."""
    if game == "tinymux":
        missing = not Path("/usr/lib/tinymux").is_dir() and os.environ.get("CI") != "true"
        return pytest.mark.skipif(missing, reason="Debian's package tinymux is not installed")
    variable = f"{game.upper()}_HOME"
    return pytest.mark.skipif(variable not in os.environ, reason=f"{variable} names no build of {game}")


class Example(Project):
    def __init__(self, game, folder):
        self.path = folder / game
        shutil.copytree(ROOT / "examples" / game, self.path, ignore=shutil.ignore_patterns(".harness"))

    def run_changed(self, scenario, true, false, *arguments):
        """Run one scenario, with one text of its feature changed."""
        heading = f"Scenario: {scenario}\n"
        [file] = [file for file in self.path.glob("features/*") if heading in file.read_text()]
        before, after = file.read_text().split(heading)
        assert true in after.split("Scenario:")[0]
        file.write_text(before + heading + after.replace(true, false, 1))
        line = before.count("\n") + 1
        return self.cli("run", f"features/{file.name}:{line}", *arguments)


def listening(game):
    """The addresses at which anything listens on a started game's port."""
    port = game._world.server.values["port"]
    listed = subprocess.run(["ss", "-Hltn", f"sport = :{port}"], capture_output=True, text=True, check=True)
    return [row.split()[3].removesuffix(f":{port}") for row in listed.stdout.splitlines()]
