"""The cost of a turn in each runtime, beside its cost in the first release where that could step it."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from bench.measuring import RELEASE, ROOT, Target, built, show
from tests.servers import runtimes

STEPPED_BY_RELEASE = ("glibc", "node", "java", "ruby")
REPEATS = 5
_PLAY = """
import sys, time
from harness.game import Game
with Game(sys.argv[1] + "/game.toml", project=sys.argv[1]) as game:
    game.start()
    ann = game.log_on("Ann")
    ann.enter_game()
    ann.wait(5)
    started, turns = time.perf_counter(), 0
    while (seconds := time.perf_counter() - started) < 1:
        ann.wait(20)
        turns += 20
    print(seconds / turns * 1000)
"""


def milliseconds(tree, project):
    environment = os.environ | {"PYTHONPATH": str(tree)}
    return float(subprocess.check_output([sys.executable, "-c", _PLAY, project], cwd=tree, env=environment))


def measure():
    with tempfile.TemporaryDirectory(prefix="bench-") as scratch:
        project = Path(scratch)
        release = built(RELEASE, project / "release")
        for name in (*runtimes.IN_EVERY_RUN, *runtimes.IN_SOAK):
            compared = name in STEPPED_BY_RELEASE
            one_cpu = name in runtimes.NEED_ONE_CPU and not compared
            profile = runtimes.profile(runtimes.command(name, project), "one_cpu = true" * one_cpu)
            (project / "game.toml").write_text(profile)
            trees = (ROOT, release) if compared else (ROOT,)
            runs = [[milliseconds(tree, project) for tree in trees] for _ in range(REPEATS)]
            now, *before = map(median, zip(*runs, strict=True))
            show(name + ", one CPU" * one_cpu, f"{now:.2f} ms" + "".join(f", was {ms:.2f}" for ms in before))
            if compared:
                yield Target(
                    f"{name}, now / {RELEASE}", now / before[0], at_most=1 / 3 if name == "java" else 1.1
                )
