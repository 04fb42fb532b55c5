"""What stacks, debugging and coverage cost a run that asks for none of them."""

import os
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

from bench.measuring import Target, built, show
from tests.projects import BIN

WITHOUT_THEM = "5faaf3e"
REPEATS = 4


def seconds(tree, core):
    command = ["taskset", "--cpu-list", str(core), BIN / "behave"]
    environment = os.environ | {"PYTHONPATH": str(tree)}
    started = time.perf_counter()
    subprocess.run(command, cwd=tree, env=environment, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - started


def measure():
    cores = sorted(os.sched_getaffinity(0))
    cores = [cores[0], cores[-1]]
    with tempfile.TemporaryDirectory(prefix="bench-") as scratch, ThreadPoolExecutor() as pool:
        trees = [built(commit, Path(scratch, commit)) for commit in ("HEAD", WITHOUT_THEM)]
        list(pool.map(seconds, trees, cores))  # checks the templates, which is done once
        ratios = []
        for _ in range(REPEATS):  # Both at once, so that they see the same machine.
            cores.reverse()
            now, before = pool.map(seconds, trees, cores)
            show("features/", f"{now:.1f} s, was {before:.1f}")
            ratios.append(now / before)
    yield Target(f"a plain run, now / {WITHOUT_THEM}", median(ratios), at_most=1.05)
