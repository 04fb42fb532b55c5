"""Show each turn of a scenario, with the cause of every change.

Exits 0 if the scenario passed, 1 if it failed and 2 if that could not be told.
"""

import argparse

from harness.cli import _options
from harness.report.text import explain
from harness.running.suite import Suite
from harness.timeline import Verdict
from harness.tools.explain import run_whole


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="+", metavar="FILE:LINE", help="a scenario, or a file for each of its own"
    )
    _options.add_settings(parser)


def run(args: argparse.Namespace) -> int:
    verdicts: list[Verdict] = []
    with Suite(args.paths, settings=_options.settings_of(args)) as suite:
        suite.expect(suite.require_scenarios())
        for scenario in suite.scenarios:
            timeline = run_whole(suite, scenario)
            print("\n" * bool(verdicts) + explain(timeline), flush=True)
            verdicts.append(timeline.verdict)
    return _options.exit_code(verdicts)
