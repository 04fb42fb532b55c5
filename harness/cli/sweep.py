"""Run scenarios under many seeds or moments of login, and group the runs by outcome.

Exits 1 if a run fails, or if two runs with the same seed differ.
"""

import argparse
from functools import partial

from harness.cli import _options
from harness.cli._execution import add_execution, executor
from harness.engine.settings import Settings
from harness.errors import CouldNotTell
from harness.running.suite import Suite
from harness.tools.sweep.reproducing import Reproducer
from harness.tools.sweep.sweeping import parse_seeds, sweep
from harness.tools.sweep.text import describe

_USUAL_SEEDS = "1..100"


def configure(parser: argparse.ArgumentParser) -> None:
    _options.add_selection(parser)
    parser.add_argument(
        "--seeds", help=f"such as 1..500 or 3,8,21 (default: {_USUAL_SEEDS}, or one seed with --phases)"
    )
    parser.add_argument("--phases", type=int, metavar="N", help="log in at N moments spread over one round")
    add_execution(parser)
    _options.add_settings(parser)


def run(args: argparse.Namespace) -> int:
    settings = _options.settings_of(args)
    _check_flags(args, settings)
    seeds = None if args.seeds is None else parse_seeds(args.seeds)
    with Suite(args.paths, tags=args.tags, settings=settings) as suite:
        if seeds is None:
            one_seed = args.phases or "seed" in settings
            seeds = [Settings.parse(suite.settings).seed] if one_seed else parse_seeds(_USUAL_SEEDS)
        reproducer = Reproducer(suite, settings, args.tags)
        results = sweep(suite, seeds, args.phases, partial(executor(args), suite))
    print(*(describe(result, reproducer) for result in results), sep="\n\n")
    verdicts = {run.outcome.verdict for result in results for run in result.runs}
    if "failed" in verdicts or any(result.unrepeatable for result in results):
        return 1
    return 2 if "could not tell" in verdicts else 0


def _check_flags(args: argparse.Namespace, settings: dict[str, str]) -> None:
    for name, swept in (("seed", args.seeds), ("phase", args.phases)):
        if swept is not None and name in settings:
            raise CouldNotTell(f"--{name}s cannot go with the setting {name}. Give one of them.")
    if args.phases is not None and args.phases < 2:
        raise CouldNotTell(f"--phases must be 2 or more, not {args.phases}.")
