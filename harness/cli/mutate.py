"""Show that scenarios can fail, by dropping or altering each seeding step in turn.

Exits 1 if a scenario asserts nothing, or if no change to one of its steps is noticed.
"""

import argparse

from harness.cli import _options
from harness.cli._execution import add_execution, executor
from harness.running.suite import Suite
from harness.tools.mutate.mutating import conclusion, describe, mutate


def configure(parser: argparse.ArgumentParser) -> None:
    _options.add_selection(parser)
    add_execution(parser, cluster=False)
    _options.add_settings(parser)


def run(args: argparse.Namespace) -> int:
    with Suite(args.paths, tags=args.tags, settings=_options.settings_of(args)) as suite:
        results = mutate(suite, suite.require_scenarios(), executor(args))
    print(*map(describe, results), conclusion(results), sep="\n\n")
    steps = [step for result in results for step in result.steps]
    if any(result.asserts_nothing for result in results) or any(step.idle for step in steps):
        return 1
    shown_to_fail = any(step.noticed for step in steps)
    return 0 if shown_to_fail and not any(result.obstacle for result in results) else 2
