"""The cost of a turn in each runtime, beside its cost in the first release where that could step it."""

import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from subprocess import PIPE

from bench.measuring import RELEASE, ROOT, Target, built, show
from tests.servers import runtimes

STEPPED_BY_RELEASE = ("glibc", "node", "java", "ruby")
STARTS, BURSTS = 5, 10
_PLAY = """
import sys, time
from harness.game import Game
with Game(sys.argv[1] + "/game.toml", project=sys.argv[1]) as game:
    game.start()
    ann = game.log_on("Ann")
    ann.enter_game()
    ann.wait(5)
    print(flush=True)
    for _ in sys.stdin:
        started, turns = time.perf_counter(), 0
        while (seconds := time.perf_counter() - started) < 0.05:
            ann.wait(20)
            turns += 20
        print(seconds / turns * 1000, flush=True)
"""


def start_playing(tree, project):
    command, environment = [sys.executable, "-c", _PLAY, project], os.environ | {"PYTHONPATH": str(tree)}
    player = subprocess.Popen(command, cwd=tree, env=environment, stdin=PIPE, stdout=PIPE, bufsize=0)
    player.stdout.readline()
    return player


def burst(player):
    player.stdin.write(b"\n")
    return float(player.stdout.readline())


def milliseconds(trees, project):
    """A turn's cost in each tree. They play by turns and briefly, as the machine's speed drifts."""
    bursts = []
    for _ in range(STARTS):
        with ExitStack() as stack:
            players = [stack.enter_context(start_playing(tree, project)) for tree in trees]
            bursts += [[burst(player) for player in players] for _ in range(BURSTS)]
    return map(median, zip(*bursts, strict=True))


def measure():
    with tempfile.TemporaryDirectory(prefix="bench-") as scratch:
        project = Path(scratch)
        release = built(RELEASE, project / "release")
        for name in (*runtimes.IN_EVERY_RUN, *runtimes.IN_SOAK):
            compared = name in STEPPED_BY_RELEASE
            one_cpu = name in runtimes.NEED_ONE_CPU and not compared
            profile = runtimes.profile(runtimes.command(name, project), "one_cpu = true" * one_cpu)
            (project / "game.toml").write_text(profile)
            now, *before = milliseconds((ROOT, release) if compared else (ROOT,), project)
            show(name + ", one CPU" * one_cpu, f"{now:.2f} ms" + "".join(f", was {ms:.2f}" for ms in before))
            if compared:
                yield Target(
                    f"{name}, now / {RELEASE}", now / before[0], at_most=1 / 3 if name == "java" else 1.1
                )
