"""Finds out what a scenario will seed, without running it."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from pathlib import Path
from types import SimpleNamespace

from harness.engine.settings import Settings
from harness.engine.setup import Setup
from harness.engine.world import World
from harness.errors import NotPassed
from harness.game import Game
from harness.game.game import game_in
from harness.gherkin.matching import meaning_of
from harness.gherkin.scenarios import StepText


def new_game(settings: Mapping[str, str], project: Path) -> Game:
    return Game(**asdict(Settings.parse(settings)), project=project)


def rehearse(
    settings: Mapping[str, str], project: Path, steps: Iterable[StepText] = ()
) -> tuple[Setup, bool]:
    """Also says whether all went well. A step that is at fault is left out.

    Only the library's steps are rehearsed: a project's own may do things that must not happen twice.
    """
    world = World(Setup(Settings.parse(settings), project))
    game, sound = game_in(world), True
    for step in steps:
        meaning = meaning_of(step)
        if meaning.problem:
            sound = False
        elif meaning.entry and meaning.entry.seeds:
            try:
                meaning.call(SimpleNamespace(game=game, table=step.table))
            except NotPassed:
                sound = False
    return world.setup, sound
