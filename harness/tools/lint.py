"""Finds all that can be known to be wrong with a suite without starting a server."""

from harness.gherkin.problems import Problem
from harness.running.rehearsal import rehearse
from harness.running.suite import Suite

# These can reach the scenario's game.
_HOOKS_THAT_MAY_PLAY = ("before_scenario", "before_step", "after_step")


def lint(suite: Suite) -> list[Problem]:
    problems = suite.file_problems()
    settings = {**suite.settings, "clock": "real"}  # So that lint also works where the stepped one cannot.
    order_known = suite.own_hooks.isdisjoint(_HOOKS_THAT_MAY_PLAY)
    for scenario in suite.scenarios:
        rehearsal = rehearse(
            settings,
            suite.project,
            scenario.steps,
            only_seeding=False,
            order_known=order_known,
            as_stepped=True,
        )
        problems += [Problem(scenario.file, line, text) for line, text in rehearsal.problems]
    return problems
