"""Run scenarios under many seeds or moments of login, and group the runs by outcome.

With --measure it also shows how a figure is distributed. Exits 1 if a run fails, or if two runs with the
same seed differ.
"""

import argparse
from functools import partial

from harness.cli import _options
from harness.cli._execution import add_execution, executor
from harness.cli._figures import add_figures, wants_figures
from harness.engine.settings import Settings
from harness.errors import CouldNotTell
from harness.report.words import counted
from harness.running.suite import Suite
from harness.tools.balance.margin import FEWEST_RUNS, Margin
from harness.tools.balance.saving import Files
from harness.tools.balance.tables import as_text, sweep_sections
from harness.tools.seeds import parse_seeds
from harness.tools.sweep.measured import Measuring
from harness.tools.sweep.reproducing import Reproducer
from harness.tools.sweep.sweeping import sweep
from harness.tools.sweep.text import describe

_USUAL_SEEDS = "1..100"
_SEEDS_WITH_A_MARGIN = "1..2000"


def configure(parser: argparse.ArgumentParser) -> None:
    _options.add_selection(parser)
    parser.add_argument(
        "--seeds",
        help=f"such as 1..500 or 3,8,21 (default: {_USUAL_SEEDS}, one seed with --phases, "
        f"or {_SEEDS_WITH_A_MARGIN} with --margin)",
    )
    parser.add_argument("--phases", type=int, metavar="N", help="log in at N moments spread over one round")
    figures = add_figures(parser, "Any of these adds the share of runs that pass, and writes both files.")
    figures.add_argument(
        "--margin",
        metavar="AMOUNT",
        help="stop once each 95%% interval is within this of its mean, such as 0.5 or 2%%",
    )
    add_execution(parser)
    _options.add_settings(parser)


def run(args: argparse.Namespace) -> int:
    settings = _options.settings_of(args)
    margin = None if args.margin is None else Margin.parse(args.margin)
    shows_figures = wants_figures(args) or margin is not None
    _check_flags(args, settings, shows_figures)
    usual = _SEEDS_WITH_A_MARGIN if margin else _USUAL_SEEDS
    seeds = parse_seeds(usual if args.seeds is None else args.seeds)
    if margin and len(seeds) < FEWEST_RUNS:
        raise CouldNotTell(f"--margin needs {FEWEST_RUNS} seeds or more, and --seeds has {len(seeds)}.")
    with Suite(args.paths, tags=args.tags, settings=settings) as suite:
        if args.seeds is None and (args.phases or "seed" in settings):
            seeds = [Settings.parse(suite.settings).seed]
        reproducer = Reproducer(suite, settings, args.tags)
        measuring = Measuring(suite, args.measure, margin)
        files = Files(suite.project, args.report, args.csv) if shows_figures else None
        execute, has_enough = partial(executor(args), suite), measuring.has_enough if margin else None
        results = sweep(suite, seeds, args.phases, execute, measuring.measures, has_enough)
    print(*(describe(result, reproducer) for result in results), sep="\n\n")
    if files:
        series = [measuring.series(result) for result in results]
        sections = sweep_sections(series)
        print("", *(f"{as_text(section)}\n" for section in sections), sep="\n")
        runs = counted(sum(len(result.runs) for result in results), "run")
        print(files.write(f"A sweep of {counted(len(results), 'scenario')}: {runs}.", sections, series))
    verdicts = {run.outcome.verdict for result in results for run in result.runs}
    if "failed" in verdicts or any(result.unrepeatable for result in results):
        return 1
    return 2 if "could not tell" in verdicts or not all(map(measuring.is_complete, results)) else 0


def _check_flags(args: argparse.Namespace, settings: dict[str, str], shows_figures: bool) -> None:
    if shows_figures and args.phases is not None:
        raise CouldNotTell(
            "Figures cannot go with --phases: runs that share a seed would make an interval too narrow. "
            "Sweep once for each --phase."
        )
    if shows_figures and "seed" in settings:
        raise CouldNotTell("Figures take many seeds, and the setting seed allows one. Use --seeds.")
    for name, swept in (("seed", args.seeds), ("phase", args.phases)):
        if swept is not None and name in settings:
            raise CouldNotTell(f"--{name}s cannot go with the setting {name}. Give one of them.")
    if args.phases is not None and args.phases < 2:
        raise CouldNotTell(f"--phases must be 2 or more, not {args.phases}.")
