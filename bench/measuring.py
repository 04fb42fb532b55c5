"""What the parts share: targets, scratch projects, timed commands and load."""

import compileall
import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from harness.report.runs import RunFolder
from tests.projects import BIN, ROOT, Project

RELEASE = "bb0ab08"
NINE_READINGS = (ROOT / "features" / "balm.feature").read_text().split("  Scenario: ")[1].partition("\n")[2]
# A process inherits its parent's peak memory, so the one that is measured gets a small parent.
_STOPWATCH = """
import resource, subprocess, sys, time
started = time.perf_counter()
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(status)
"""


@dataclass(frozen=True)
class Target:
    name: str
    ratio: float
    at_least: float | None = None
    at_most: float | None = None

    @property
    def met(self):
        return self.ratio >= self.at_least if self.at_most is None else self.ratio <= self.at_most

    def __str__(self):
        bound = f"at least {self.at_least:,g}" if self.at_most is None else f"at most {self.at_most:,g}"
        return f"{'met   ' if self.met else 'MISSED'} {self.name}: {self.ratio:,.2f} ({bound})"


@dataclass(frozen=True)
class Timed:
    seconds: float
    peak_mb: float  # of the largest process
    passed: int
    total: int

    @property
    def each(self):
        return self.seconds / self.total


def show(name, figure):
    print(f"       {name}: {figure}", flush=True)


def checked_out(commit, folder):
    folder.mkdir()
    archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
    subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
    return folder


def built(commit, folder):
    subprocess.run([sys.executable, "hatch_build.py"], cwd=checked_out(commit, folder), check=True)
    compileall.compile_dir(folder, quiet=2)
    return folder


@contextmanager
def scratch_project():
    with tempfile.TemporaryDirectory(prefix="bench-") as folder:
        yield Project(Path(folder) / "project")


def write_balm_suite(project, size):
    for file in (project.path / "features").iterdir():
        file.unlink()
    project.scenarios({f"Balm {number}": NINE_READINGS for number in range(size)})


def timed(project, program, *arguments, must_pass=True):
    """The whole command, its own start-up and report included."""
    stopwatch = [sys.executable, "-S", "-c", _STOPWATCH, BIN / program, *arguments]
    process = subprocess.run(stopwatch, cwd=project.path, stdout=subprocess.PIPE)
    seconds, peak_kb = map(float, process.stdout.split())
    verdicts = [timeline.verdict for timeline in RunFolder.latest(project.path).timelines()]
    if must_pass and process.returncode:
        wrong = next((t.message for t in project.timelines().values() if t.verdict != "passed"), "")
        raise SystemExit(f"{program} {' '.join(arguments)} exited {process.returncode}.\n{wrong}")
    return Timed(seconds, peak_kb / 1024, verdicts.count("passed"), len(verdicts))


@contextmanager
def every_core_busy():
    # Each stops by itself, should this process be killed.
    spin = "import os\nparent = os.getppid()\nwhile os.getppid() == parent: pass"
    burners = [subprocess.Popen([sys.executable, "-c", spin]) for _ in range(os.cpu_count())]
    try:
        yield
    finally:
        for burner in burners:
            burner.kill()
            burner.wait()


@contextmanager
def one_core():
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)
