import json
import os
import signal
import subprocess
import time
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path

from tests.projects import BALM_START, BIN

PASSES = BALM_START + 'Then after "1" turns I have a current HP of "18"'
FAILS = BALM_START + 'Then after "1" turns I have a current HP of "99"'
NO_FIXTURE = PASSES.replace("minimal", "absent")
QUICK = "Given all is well"

STEPS = """
import os, signal, sys, time
from pathlib import Path
from behave import step

@step("all is well")
def well(context):
    pass

@step('the file "{name}" is absent')
def absent(context, name):
    assert not Path(name).exists(), f"{name} is there"

@step('I note "{text}" in "{name}"')
def note(context, text, name):
    with open(name, "a") as file:
        file.write(f"{text}\\n")

@step("the worker dies")
def die(context):
    os.kill(os.getpid(), signal.SIGKILL)

@step('the worker dies unless there is "{name}"')
def die_once(context, name):
    if not Path(name).exists():
        Path(name).touch()
        die(context)

@step("a step exits")
def leave(context):
    sys.exit(0)

@step('I stall in "{folder}"')
def stall(context, folder):
    Path(folder, f"stalled-{os.getpid()}").touch()
    while not Path(folder, "go-on").exists():
        time.sleep(0.02)
"""


def eventually(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


def verdicts(project):
    return {name: timeline.verdict for name, timeline in project.timelines().items()}


def results(project):
    """All of the last run's timelines but for real time, and the log, which names ports and folders."""
    found = {name: asdict(timeline) for name, timeline in project.timelines().items()}
    for timeline in found.values():
        del timeline["real_seconds"], timeline["log"]
        for turn in (turn for visit in timeline["visits"] for turn in visit["turns"]):
            del turn["log"]
    return json.loads(json.dumps(found))


def latest(project):
    return (project.path / ".harness/runs/latest").resolve()


def processes_under(scratch):
    """Whatever inherited this TMPDIR: workers, servers and their guards."""
    found = []
    for environment in Path("/proc").glob("[0-9]*/environ"):
        with suppress(OSError):
            if f"TMPDIR={scratch}".encode() in environment.read_bytes().split(b"\0"):
                found.append(int(environment.parent.name))
    return found


@contextmanager
def started(project, *arguments, scratch):
    """The command in a process group of its own, as under a shell. `.output()` is what it has said so far."""
    scratch.mkdir(exist_ok=True)
    log = scratch.with_suffix(".out")
    with log.open("wb") as file:
        process = subprocess.Popen(
            [BIN / "mud-harness", *arguments],
            cwd=project.path,
            env={**os.environ, "TMPDIR": str(scratch)},
            stdin=subprocess.DEVNULL,
            stdout=file,
            stderr=subprocess.STDOUT,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
    process.output = log.read_text
    try:
        yield process
    finally:
        process.kill()
        process.wait()
