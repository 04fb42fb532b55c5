"""What a scenario seeds, learnt without starting a server."""

from collections.abc import Iterable
from typing import Any

from harness.engine.setup import Setup
from harness.game.game import world_of
from harness.suite.attempt import new_game
from harness.suite.rehearsal import rehearse
from harness.suite.suite import Suite


def setup_of(suite: Suite, steps: Iterable[Any] = ()) -> Setup:
    """A step that is at fault is left out: the scenario reports it when it runs."""
    game = new_game(suite.settings, suite.project)
    rehearse(steps, game, suite.meaning)
    return world_of(game).setup
