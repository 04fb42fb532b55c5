"""How many commands find a fault that takes three in order: going back to new states, and typing blindly.

Both know the same words. Blind typing starts afresh every 120 moves. The counts repeat on any machine.
"""

import contextlib
import os
from statistics import mean
from unittest import mock

from bench.measuring import Target, scratch_project, show
from harness.running.suite import Suite
from harness.tools.explore.exploring import new_search
from harness.tools.explore.search import Limits
from tests.explore.support import IN_THE_MEADOW, START

SEEDS = range(1, 11)
MOST_COMMANDS = 20_000
# Blind typing is stopped after this many times the other's mean, as it might take hours.
PATIENCE = 3


def measure():
    with (
        scratch_project() as project,
        contextlib.chdir(project.path),
        mock.patch.dict(os.environ, REFSERVER_FAULT="trance-on-stairs"),
    ):
        project.scenarios({"Start": IN_THE_MEADOW})
        back = [search(seed, MOST_COMMANDS, goes_back=True) for seed in SEEDS]
        usual = commands_for_a_find("going back", back)
        most = round(PATIENCE * mean(each.commands for each in back))
        blind = commands_for_a_find("blind typing", [search(seed, most, goes_back=False) for seed in SEEDS])
    yield Target("going back / blind typing", usual / blind, at_most=0.2)


def search(seed, commands, *, goes_back):
    with Suite([START], settings={"seed": str(seed)}) as suite:
        begun = new_search(suite, suite.scenarios[0], print)
        begun.goes_back = goes_back
        return begun.run(suite, Limits(commands=commands, first=True))


def commands_for_a_find(name, searches):
    """The commands of the searches that were stopped count too. With no find at all, it is a lower bound."""
    finds, commands = sum(bool(each.suspects) for each in searches), sum(each.commands for each in searches)
    show(name, f"found in {finds} of {len(searches)} seeds, with {commands:,} commands in all")
    return commands / max(finds, 1)
