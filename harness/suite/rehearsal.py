"""Finds out what a scenario will seed, without running it."""

from collections.abc import Callable, Iterable
from types import SimpleNamespace
from typing import Any

from harness.errors import NotPassed
from harness.game import Game
from harness.suite.matching import Meaning


def rehearse(steps: Iterable[Any], game: Game, meaning_of: Callable[[Any], Meaning]) -> bool:
    """Play the seeding steps into `game`, and say whether all went well.

    Only the library's steps are rehearsed: a project's own may do things that must not happen twice.
    """
    sound = True
    for step in steps:
        meaning = meaning_of(step)
        if meaning.problem:
            sound = False
        elif meaning.entry and meaning.entry.seeds:
            try:
                meaning.match.func(SimpleNamespace(game=game, table=step.table), **meaning.values)
            except NotPassed:
                sound = False
    return sound
