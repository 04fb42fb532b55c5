"""Finds all that can be known to be wrong with a suite without starting a server."""

from types import SimpleNamespace
from typing import Any

from harness.errors import NotPassed
from harness.gherkin.matching import meaning_of
from harness.gherkin.problems import Problem
from harness.gherkin.scenarios import Scenario
from harness.running.rehearsal import new_game
from harness.running.suite import Suite
from harness.tools.stand_ins import RehearsedGame

# These can reach the scenario's game.
_HOOKS_THAT_MAY_PLAY = ("before_scenario", "before_step", "after_step")


class _Me:
    """Until somebody logs on by name, "I" is the character added last."""

    def __init__(self, game: RehearsedGame) -> None:
        self._game = game

    def __getattr__(self, method: str) -> Any:
        return getattr(self._game.player(next(reversed(self._game.characters), "NAME")), method)


def lint(suite: Suite) -> list[Problem]:
    problems = suite.file_problems()
    for scenario in suite.scenarios:
        problems += _rehearse(suite, scenario)
    return problems


def _rehearse(suite: Suite, scenario: Scenario) -> list[Problem]:
    problems: list[Problem] = []
    notes: list[str] = []
    # The real clock, so that lint also works where the stepped one cannot.
    game = RehearsedGame(new_game({**suite.settings, "clock": "real"}, suite.project), notes.append)
    game.followed = not suite.own_hooks.intersection(_HOOKS_THAT_MAY_PLAY)
    context: Any = SimpleNamespace(game=game, player=_Me(game))
    for step in scenario.steps:
        meaning = meaning_of(step)
        if meaning.problem:
            notes.append(meaning.problem)
        if meaning.entry is None:
            game.followed = False
        elif not meaning.problem:
            context.table = step.table
            try:
                meaning.call(context)
            except NotPassed as error:
                notes.append(str(error))
        problems += [Problem(scenario.file, step.line, note) for note in notes]
        notes.clear()
    return problems
