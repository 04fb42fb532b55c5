"""Finds out what a scenario will seed, without running it."""

from types import SimpleNamespace
from typing import Any

from harness.errors import NotPassed
from harness.game import Game
from harness.suite.matching import Steps


def rehearse(scenario: Any, game: Game, steps: Steps) -> bool:
    """Play the seeding steps into `game`, and say whether all went well.

    Only the library's steps are rehearsed: a project's own may do things that must not happen twice.
    """
    for step in scenario.all_steps:
        meaning = steps.meaning(step)
        if meaning.problem:
            return False
        if meaning.entry and meaning.entry.seeds:
            try:
                meaning.match.func(SimpleNamespace(game=game, table=step.table), **meaning.values)
            except NotPassed:
                return False
    return True
