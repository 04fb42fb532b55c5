"""The plain Python API: all that the Gherkin steps do, with no behave."""

from harness.engine.wanted import Wanted, at_least, at_most, between
from harness.game.game import Game
from harness.game.player import Player

__all__ = ["Game", "Player", "Wanted", "at_least", "at_most", "between"]
