"""What a scenario seeds, learnt without starting a server."""

from collections.abc import Iterable
from contextlib import suppress
from types import SimpleNamespace
from typing import Any

from harness.errors import NotPassed
from harness.game.setup import Setup
from harness.suite.attempt import new_game
from harness.suite.suite import Suite


def rehearse(suite: Suite, steps: Iterable[Any] = ()) -> Setup:
    """Only the library's steps are run: a project's own may do things that must not happen twice."""
    game = new_game(suite.settings, suite.project)
    for step in steps:
        meaning = suite.meaning(step)
        if meaning.entry and meaning.entry.seeds and not meaning.problem:
            with suppress(NotPassed):  # The scenario reports it when it runs.
                meaning.match.func(SimpleNamespace(game=game, table=step.table), **meaning.values)
    return game._setup
