"""From a fresh clone to the end of `make run`, with empty caches, beside the first release."""

import os
import resource
import subprocess
import tempfile
import time
from pathlib import Path

from bench.measuring import RELEASE, Target, checked_out, show

_CACHES = ("XDG_CACHE_HOME", "PIP_CACHE_DIR", "ZIG_GLOBAL_CACHE_DIR", "ZIG_LOCAL_CACHE_DIR")
_OF_OUR_MAKE = ("MAKEFLAGS", "MFLAGS", "MAKELEVEL")


def first_run(commit):
    """The seconds that it took. It sees only what is committed."""
    with tempfile.TemporaryDirectory(prefix="bench-") as scratch:
        clone = checked_out(commit, Path(scratch, "clone"))
        environment = {name: value for name, value in os.environ.items() if name not in _OF_OUR_MAKE}
        environment |= {name: str(Path(scratch, name)) for name in _CACHES}
        started, cpu_before = time.perf_counter(), _cpu_seconds()
        made = subprocess.run(["make", "run"], cwd=clone, env=environment, capture_output=True, text=True)
        seconds, cpu = time.perf_counter() - started, _cpu_seconds() - cpu_before
    if made.returncode:
        raise SystemExit(f"make run exited {made.returncode} at {commit}.\n{made.stdout}{made.stderr}")
    show(f"first make run, {commit}", f"{seconds:.1f} s, with {cpu:.1f} s of CPU")
    return seconds


def _cpu_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure():
    yield Target(f"first make run, now / {RELEASE}", first_run("HEAD") / first_run(RELEASE), at_most=1 / 3)
