"""Writes what was played to a new feature file, once it has passed on a fresh server."""

import os
import re
import shlex
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from harness.errors import CouldNotTell
from harness.tools.play.script import Script

_SUFFIX = ".feature"


@dataclass(frozen=True)
class Saver:
    scratch: Path
    folder: Path  # for a scenario that is given only a name
    settings: Mapping[str, str]  # those of the command line

    def save(self, script: Script, wish: str) -> str:
        """`wish` is the scenario's name, or its file. Returns what to tell the person."""
        path, name = self._target(wish)
        taken = CouldNotTell(f"Not saved: {path} exists. Choose another name.")
        if os.path.lexists(path):
            raise taken
        text = script.feature(name)
        try:
            self._require_passing(text, path)
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("x", encoding="utf-8") as file:
                file.write(text)
        except (OSError, ValueError) as error:  # The second is for a name that no file can have.
            why = error.strerror if isinstance(error, OSError) else error
            raise (taken if os.path.lexists(path) else CouldNotTell(f"Cannot write {path}: {why}.")) from None
        # A database's URL may hold a password.
        flags = [
            f"-D {shlex.quote(f'{key}={value}')}" for key, value in self.settings.items() if key != "database"
        ]
        return " ".join([f"Saved, and it passes. Run it with: behave {shlex.quote(str(path))}", *flags])

    def _target(self, wish: str) -> tuple[Path, str]:
        if wish.endswith(_SUFFIX):
            path = Path(wish) if os.sep in wish else self.folder / wish
            return path, re.sub(r"[_-]+", " ", path.stem).capitalize()
        if slug := re.sub(r"[\W_]+", "_", wish.lower()).strip("_"):
            return self.folder / f"{slug}{_SUFFIX}", wish
        raise CouldNotTell("Give it a name, as in: /save Poison wears off")

    def _require_passing(self, text: str, path: Path) -> None:
        # In another process, as this one is in the middle of a scenario.
        defines = [f"--define={key}={value}" for key, value in self.settings.items()]
        with draft(self.scratch, text) as file:
            command = [sys.executable, "-m", "harness.cli", "explain", str(file), *defines]
            done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, errors="replace")
        if done.returncode != 0:
            output = (done.stdout + done.stderr).rstrip()
            output = re.sub(rf"\S*\.harness/{re.escape(file.name)}", lambda _: str(path), output)
            raise CouldNotTell(f"Not saved: on a fresh server it does not pass.\n\n{output}")


@contextmanager
def draft(folder: Path, text: str) -> Iterator[Path]:
    """A feature file for the length of the block, in the project: behave looks for steps/ above it."""
    folder.mkdir(exist_ok=True)
    file = folder / f".play-{os.getpid()}{_SUFFIX}"
    try:
        file.write_text(text, encoding="utf-8")
        yield file
    finally:
        file.unlink(missing_ok=True)
