"""Run the features on two profiles or builds, and show where each scenario first differs.

What the steps expect does not matter. Exits 0 if every scenario is the same, 1 if one differs and 2 if that
could not be told. With --seeds it compares figures instead, and exits 1 if one moved by more than chance.
"""

import argparse
from collections import Counter
from textwrap import indent

from harness.cli import _execution, _options
from harness.cli._figures import add_figures, wants_figures
from harness.errors import CouldNotTell
from harness.report.words import counted, one_line
from harness.running.suite import Suite
from harness.tools.balance.intervals import FEWEST_VALUES
from harness.tools.balance.saving import Files
from harness.tools.balance.shifts import shifts_of
from harness.tools.balance.tables import as_text, compare_sections, widening
from harness.tools.compare.comparing import compare
from harness.tools.compare.sides import Side
from harness.tools.seeds import parse_seeds, require_room


def configure(parser: argparse.ArgumentParser) -> None:
    _options.add_selection(parser)
    sides = parser.add_argument_group(
        "sides", "Each flag can be repeated. What a side does not set is as usual."
    )
    for side in ("old", "new"):
        sides.add_argument(
            f"--{side}",
            action="append",
            default=[],
            metavar="PROFILE",
            help=f"the {side} side's profile, or any setting as KEY=VALUE",
        )
        sides.add_argument(
            f"--{side}-env",
            action="append",
            default=[],
            metavar="NAME=VALUE",
            help=f"an environment variable for the {side} side",
        )
    figures = add_figures(parser, "With --seeds, say which of them moved by more than chance.")
    figures.add_argument("--seeds", help="run each side with each of these, such as 1..200")
    _execution.add_execution(parser, cluster=False)
    _options.add_settings(parser)


def run(args: argparse.Namespace) -> int:
    if not (args.old or args.new or args.old_env or args.new_env):
        raise CouldNotTell(
            "Say what to compare: --old PROFILE --new PROFILE, or one of those, --old-env or --new-env."
        )
    seeds = _seeds(args)
    with Suite(args.paths, tags=args.tags, settings=_options.settings_of(args)) as suite:
        old = Side.parse("old", args.old, args.old_env, suite.settings)
        new = Side.parse("new", args.new, args.new_env, suite.settings)
        if old.is_like(new):
            raise CouldNotTell(
                "The two sides are alike. Tell them apart with --old, --new, --old-env or --new-env."
            )
        results = _by_figures(args, suite, (old, new), seeds) if seeds else _by_turns(args, suite, (old, new))
    if results["different"] or results["moved"]:
        return 1
    return 0 if (results["same"] or results["within chance"]) and not results["could not tell"] else 2


def _seeds(args: argparse.Namespace) -> list[int]:
    if args.seeds is None:
        if wants_figures(args):
            raise CouldNotTell("Figures take many runs. Add --seeds, such as --seeds 1..200.")
        return []
    if "seed" in _options.settings_of(args) or any(text.startswith("seed=") for text in args.old + args.new):
        raise CouldNotTell("--seeds cannot go with the setting seed. Give one of them.")
    if len(seeds := parse_seeds(args.seeds)) < FEWEST_VALUES:
        raise CouldNotTell(
            f"It takes {FEWEST_VALUES} seeds or more to tell a change from chance, and --seeds has "
            f"{len(seeds)}. Give a range, such as 1..200."
        )
    return seeds


def _by_turns(args: argparse.Namespace, suite: Suite, sides: tuple[Side, Side]) -> Counter[str]:
    results: Counter[str] = Counter()
    scenarios, execute = suite.require_scenarios(), _execution.executor(args)
    before, after = (side.run(suite, scenarios, execute, here=args.jobs == 1) for side in sides)
    for was, now in zip(list(before), after, strict=True):
        comparison = compare(was, now)
        results[comparison.result] += 1
        if comparison.detail:
            _execution.say(f"{one_line(was.name)} ({was.location})\n{indent(comparison.detail, '  ')}\n")
    print(_tally(results, "scenario"))
    return results


def _by_figures(
    args: argparse.Namespace, suite: Suite, sides: tuple[Side, Side], seeds: list[int]
) -> Counter[str]:
    require_room(len(suite.require_scenarios()) * len(seeds) * len(sides))
    measures = {side.name: side.measures(suite, args.measure) for side in sides}
    files = Files(suite.project, args.report, args.csv)
    old, new = (side.sample(suite, seeds, measures[side.name], _execution.executor(args)) for side in sides)
    shifts = shifts_of(list(zip(old, new, strict=True)))
    sections, results = compare_sections(shifts), Counter[str](shift.result for shift in shifts)
    summary = "\n".join([_tally(results, "figure"), *widening(shifts)])
    if not args.measure:
        summary += "\nOnly the share of runs that pass was compared. Name other figures with --measure."
    print(*map(as_text, sections), summary, sep="\n\n")
    print(files.write(summary, sections, old + new))
    return results


def _tally(results: Counter[str], noun: str) -> str:
    most_telling_first = ("moved", "different", "could not tell", "within chance", "same", "skipped")
    tally = ", ".join(f"{results[result]} {result}" for result in most_telling_first if results[result])
    return f"{counted(results.total(), noun)}: {tally}."
