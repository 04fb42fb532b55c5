"""Run the features on two profiles or builds, and show where each scenario first differs.

What the steps expect does not matter. Exits 0 if every scenario is the same, 1 if one differs and 2 if that
could not be told.
"""

import argparse
from collections import Counter
from textwrap import indent

from harness.cli import _execution, _options
from harness.errors import CouldNotTell
from harness.report.words import counted, one_line
from harness.running.suite import Suite
from harness.tools.compare.comparing import compare
from harness.tools.compare.sides import Side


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
    _options.add_settings(parser)


def run(args: argparse.Namespace) -> int:
    if not (args.old or args.new or args.old_env or args.new_env):
        raise CouldNotTell(
            "Say what to compare: --old PROFILE --new PROFILE, or one of those, --old-env or --new-env."
        )
    results: Counter[str] = Counter()
    with Suite(args.paths, tags=args.tags, settings=_options.settings_of(args)) as suite:
        old = Side.parse("old", args.old, args.old_env, suite.settings)
        new = Side.parse("new", args.new, args.new_env, suite.settings)
        if old.is_like(new):
            raise CouldNotTell(
                "The two sides are alike. Tell them apart with --old, --new, --old-env or --new-env."
            )
        scenarios = suite.require_scenarios()
        before = list(_execution.progress(old.run(suite, scenarios), len(scenarios)))
        for was, now in zip(
            before, _execution.progress(new.run(suite, scenarios), len(scenarios)), strict=True
        ):
            comparison = compare(was, now)
            results[comparison.result] += 1
            if comparison.detail:
                _execution.say(f"{one_line(was.name)} ({was.location})\n{indent(comparison.detail, '  ')}\n")
    tally = ", ".join(
        f"{number} {result}" for result, number in sorted(results.items(), key=_most_telling_first)
    )
    print(f"{counted(len(scenarios), 'scenario')}: {tally}.")
    if results["different"]:
        return 1
    return 0 if results["same"] and not results["could not tell"] else 2


def _most_telling_first(item: tuple[str, int]) -> int:
    return ["different", "could not tell", "same", "skipped"].index(item[0])
