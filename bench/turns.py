"""The cost of a turn, its reading included."""

import time
from statistics import median

from bench.measuring import ROOT, Target, show
from harness.game import Game

ROUND_SECONDS = 5
REPEATS = 5


def seconds_for(turns):
    with Game(project=ROOT) as game:
        game.use_fixture("minimal")
        game.add_character("Ann", {"hp": 1, "max_hp": 100_000})
        game.start()
        ann = game.log_on()
        ann.enter_game()
        started = time.perf_counter()
        ann.wait(turns)
        seconds = time.perf_counter() - started
        ann.expect_vital("hp", 1 + (turns + 1) // 3)
    return seconds


def measure():
    pairs = [(seconds_for(1_000), seconds_for(10_000)) for _ in range(REPEATS)]
    short, long = map(median, zip(*pairs, strict=True))
    show("a turn", f"{long / 10_000 * 1000:.3f} ms")
    yield Target("real time / stepped", 10_000 * ROUND_SECONDS / long, at_least=3000)
    yield Target("10,000 turns / 1,000", long / short, at_most=11)
