"""A scenario on the tbaMUD that TBAMUD_HOME names, against its bare boot."""

import os
import shutil
import subprocess
import time
from pathlib import Path
from statistics import median

from bench.floor import read_until
from bench.measuring import ROOT, Target, scratch_project, show, timed
from harness.profile import fill
from tests.databases import free_port

SUITE = 50
REPEATS = 3
SCENARIO = """
Given I add player and character "Ann"
And I set the character's max HP to "200"
And I set the character's current HP to "10"
And the server is started
When I log on as "Ann"
And I enter the game
Then after "1" turns I have a current HP of "23"
"""


def bare_seconds(home, folder):
    started = time.perf_counter()
    command = [home / "bin" / "circle", "-q", "-d", "lib", str(free_port())]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as server:
        try:
            read_until(server.stdout.read1, b"Entering game loop.")
        finally:
            server.kill()
    return time.perf_counter() - started


def measure():
    if "TBAMUD_HOME" not in os.environ:
        show("left out", "TBAMUD_HOME is not set")
        return
    home = Path(os.environ["TBAMUD_HOME"])
    with scratch_project() as project:
        shutil.copytree(home / "lib", project.path / "lib")
        # The profile's own settings, which bind it to the loopback.
        config = (ROOT / "harness/profile/bundled/tbamud/config").read_text()
        (project.path / "lib/etc/config").write_text(
            fill(config, {"host": "127.0.0.1", "setting.config": ""})
        )
        project.scenarios({f"Tick {number}": SCENARIO for number in range(SUITE)})
        timed(project, "behave", "-D", "profile=tbamud")  # checks the template, which is done once
        bares, suites = [], []
        for _ in range(REPEATS):
            bares.append(median(bare_seconds(home, project.path) for _ in range(10)))
            suites.append(timed(project, "behave", "-D", "profile=tbamud").each)
    show("bare boot", f"{median(bares) * 1000:.0f} ms")
    show(f"a scenario, in a suite of {SUITE}", f"{median(suites) * 1000:.0f} ms")
    yield Target("scenario / bare boot", median(suites) / median(bares), at_most=1)
