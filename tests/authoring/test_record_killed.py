"""Killed at any moment, `record` leaves the old file or the new one."""

import random
import signal
import subprocess
import sys
import time

import pytest

from tests.authoring.support import BALM, balm_steps
from tests.projects import BIN

# A kill leaves what is on disk at that moment, so this looks there at every call and return of the write.
AT_EVERY_MOMENT = """
import sys
from pathlib import Path
from harness.tools.record.recording import Recording
from harness.cli import main

write, states = Recording._write, []

def watched(self, new):
    sys.setprofile(lambda *_: states.append(Path("features/test.feature").read_bytes()))
    try:
        write(self, new)
    finally:
        sys.setprofile(None)

Recording._write = watched
main(["record", "features"])
Path("states").write_bytes(b"\\0".join(dict.fromkeys(states)))
"""


def old_and_new(project):
    file = project.scenarios({"Balm": balm_steps(BALM)})
    new = file.read_bytes()
    return file, project.scenarios({"Balm": balm_steps("?" * 9)}).read_bytes(), new


def test_between_any_two_calls_of_the_write_the_file_is_the_old_one_or_the_new_one(project):
    _, old, new = old_and_new(project)
    assert project.run([sys.executable, "-c", AT_EVERY_MOMENT]).code == 0
    assert (project.path / "states").read_bytes().split(b"\0") == [old, new]


@pytest.mark.parametrize("kills", [3, pytest.param(30, marks=pytest.mark.soak)])
def test_sigkill_leaves_the_old_file_or_the_new_one(project, kills):
    file, old, new = old_and_new(project)
    started = time.monotonic()
    assert project.cli("record", "features").code == 0
    whole = time.monotonic() - started
    moments, codes = random.Random(1), []
    for _ in range(kills):
        file.write_bytes(old)
        with subprocess.Popen(
            [BIN / "mud-harness", "record", "features"], cwd=project.path, stdout=subprocess.DEVNULL
        ) as process:
            time.sleep(whole * moments.random())
            process.kill()
        codes.append(process.returncode)
        assert file.read_bytes() in (old, new)
        assert [path.name for path in file.parent.glob("*.feature")] == [file.name]
    assert -signal.SIGKILL in codes
