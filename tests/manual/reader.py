"""Follows a page of the manual as its reader would."""

import os
import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from tests.projects import BIN, ROOT, Result


def blocks(page):
    """Each fenced block of a page under docs/, as (the prose before it, its language, its text)."""
    return re.findall(r"(?s)(.*?)```(\w*)\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"))


def without_indent(text):
    return "\n".join(line.strip() for line in text.splitlines())


@dataclass
class Reader:
    folder: Path
    runs: list[Result] = field(default_factory=list)
    outputs_compared: int = 0

    @property
    def codes(self):
        return [run.code for run in self.runs]

    def follow(self, page):
        """`sh` is typed, `text` is what that printed, and the rest goes to the last file named before it."""
        for prose, language, block in blocks(page):
            if language == "sh":
                if "pip install" not in block:  # That needs the network, and the package is installed.
                    self.type(block)
            elif language == "text":
                assert without_indent(block) in without_indent(self.runs[-1].out), self.runs[-1]
                self.outputs_compared += 1
            else:
                file = self.folder / re.findall(r"`([\w/]+\.\w+)`", prose)[-1]
                file.write_text(patched(file.read_text(), block) if language == "diff" else block)

    def type(self, commands):
        # The shell's last line is its folder, so that a `cd` lasts.
        done = subprocess.run(
            ["sh", "-ec", f"trap 'echo; pwd' EXIT\n{commands}"],
            cwd=self.folder,
            env={**os.environ, "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        out, _, folder = done.stdout.rstrip("\n").rpartition("\n")
        self.folder = Path(folder)
        self.runs.append(Result(done.returncode, out))


def patched(text, diff):
    old, new = ("".join(line[1:] for line in diff.splitlines(True) if line[0] == sign) for sign in "-+")
    assert text.count(old) == 1, text
    return text.replace(old, new)
