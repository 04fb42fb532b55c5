"""Run scenarios, several at a time if you like, and write one report.

Exits 0 if all passed, 1 if any failed, and otherwise 2, as it does if nothing ran.
"""

import argparse
import re
import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from functools import partial
from pathlib import Path
from typing import NoReturn

from harness.cli._execution import add_execution, progress, say
from harness.cli._options import add_selection, add_settings, exit_code, settings_of
from harness.engine.settings import Settings
from harness.engine.setup import cached_profile
from harness.engine.snapshots.templates import Templates
from harness.errors import CouldNotTell, NotPassed, describe_error
from harness.gherkin.command_runner import CommandRunner
from harness.gherkin.scenarios import Scenario
from harness.report.runs import RunFolder, record_refusal, run_problem
from harness.report.words import printable
from harness.running import interrupts
from harness.running.history import History
from harness.running.jobs import run_jobs
from harness.running.results import ALL_SKIPPED, CUT_SHORT, Results
from harness.running.scenario_run import Job
from harness.running.shards import Shard
from harness.running.suite import Suite


def configure(parser: argparse.ArgumentParser) -> None:
    add_selection(parser)
    add_execution(parser)
    part = parser.add_mutually_exclusive_group()
    part.add_argument("--failed", action="store_true", help="only scenarios that did not pass last time")
    part.add_argument("--shard", type=_shard, metavar="K/N", help="only part K of N, for `mud-harness merge`")
    parser.add_argument("--watch", action="store_true", help="run again when the project or the game changes")
    parser.add_argument(
        "--watch-also",
        action="append",
        default=[],
        type=Path,
        metavar="PATH",
        help="like --watch, with a further file or folder, such as the server's source",
    )
    parser.add_argument(
        "--audit",
        action="append_const",
        dest="define",
        const="snapshot=audit",
        default=[],
        help="play each scenario on a fresh boot and on a copy, and compare the two",
    )
    parser.add_argument(
        "--coverage",
        action="append_const",
        dest="define",
        const="line_coverage=on",
        help="measure which lines of a Python, C or C++ server run, and write coverage.lcov",
    )
    parser.add_argument(
        "--hold", action="store_true", help="at the first failure, hold its scenario as `debug` does"
    )
    add_settings(parser)


def _shard(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"([0-9]{1,6})/([0-9]{1,6})", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise argparse.ArgumentTypeError(f'must be K/N with K from 1 to N, such as 2/4, not "{text}"')
    return int(match[1]), int(match[2])


def run(args: argparse.Namespace) -> int:
    if args.hold and (args.watch or args.watch_also or args.cluster):
        raise CouldNotTell("--hold stops one run on this machine, so it cannot go with --watch or --cluster.")
    if args.watch or args.watch_also:
        _watch(args)
    return _run_once(args)


def _watch(args: argparse.Namespace) -> NoReturn:
    from harness.running.watching import places_of, watch

    for path in args.watch_also:
        if not path.exists():
            raise CouldNotTell(f"Cannot watch {path}: there is no such file or folder.")
    also = [path.absolute() for path in args.watch_also]
    watch(partial(_run_watched, args), lambda: [*places_of(args.paths, settings_of(args)), *also])


def _run_watched(args: argparse.Namespace, kept: Templates) -> None:
    try:
        _run_once(args, kept)
    except (NotPassed, OSError) as error:
        print(error, file=sys.stderr)


def _run_once(args: argparse.Namespace, kept: Templates | None = None) -> int:
    started = time.monotonic()
    with ExitStack() as cleanup:
        try:
            suite = cleanup.enter_context(
                Suite(args.paths, tags=args.tags, settings=settings_of(args), kept=kept)
            )
            # A mistake here would otherwise be told once for each scenario.
            cached_profile(Settings.parse(suite.settings).profile, suite.project)
            if args.hold:
                from harness.tools.debug.session import require_holdable

                require_holdable(suite)
            scenarios, shard = _choose(suite, args)
        except BaseException as error:
            record_refusal(_project(args), error)
            raise
        results = Results(RunFolder.create(suite.project))
        cleanup.push(lambda _, error, __: _conclude(suite, results, error, is_shard=bool(shard)))
        cleanup.callback(suite.close)
        if shard:
            shard.save(results.folder.path)
        _run_scenarios(suite, scenarios, results, args)
    if shard:
        shard.skipped, shard.finished = results.skipped, True
        shard.save(results.folder.path)
    print(results.summary(f"in {time.monotonic() - started:.1f} s" + (f" (shard {shard})" if shard else "")))
    if shard and not results.verdicts:
        return 0  # Whether anything ran is for `merge` to say.
    return exit_code(results.verdicts)


def _project(args: argparse.Namespace) -> Path:
    with suppress(CouldNotTell):
        return CommandRunner(args.paths, (), {}).project
    return Path.cwd()


def _conclude(suite: Suite, results: Results, error: BaseException | None, *, is_shard: bool) -> None:
    with interrupts.held_back():
        results.note_faults(faults := suite.take_faults())
        for message in dict.fromkeys(fault.message for fault in faults):
            say(printable(f"Could not tell: {message}\n"))
        if error and results.verdicts <= {"passed"}:
            results.add(run_problem(describe_error(error)))
        elif not results.verdicts and not is_shard:
            results.add(run_problem(ALL_SKIPPED))
        if audit := results.audit_summary():
            say(audit)
        results.write_reports()


def _choose(suite: Suite, args: argparse.Namespace) -> tuple[list[Scenario], Shard | None]:
    by_location = {
        scenario.location: scenario for scenario in suite.require_scenarios()
    }  # Paths may overlap.
    scenarios = list(by_location.values())
    history = History(suite.project)
    shard = None
    if args.shard:
        shard = Shard.of(suite, scenarios, *args.shard)
        scenarios = [by_location[location] for location in shard.locations]
    if args.failed and not (scenarios := history.not_passed(scenarios, suite.all_scenarios())):
        raise CouldNotTell("Nothing ran: all of these scenarios passed last time. Leave out --failed.")
    # Order gains nothing for one job, and on a shared server it must not change from run to run.
    if (args.jobs > 1 or args.cluster) and not suite.shares_servers():
        scenarios = history.longest_first(scenarios)
    return scenarios, shard


def _run_scenarios(
    suite: Suite, scenarios: Sequence[Scenario], results: Results, args: argparse.Namespace
) -> None:
    left = {scenario.location: Job(scenario.location) for scenario in scenarios}
    try:
        with closing(run_jobs(suite, list(left.values()), workers=args.jobs, cluster=args.cluster)) as ended:
            for job, timeline in progress(ended, len(left)):
                with interrupts.held_back():
                    failure = results.add(timeline)
                    del left[job.location]
                if failure:
                    say(failure)
                if failure and args.hold:
                    from harness.tools.debug.session import hold_at_failure

                    args.hold = False
                    hold_at_failure(suite, suite.scenario_of(job), timeline, settings_of(args))
    finally:
        # Without these, the report of a run that was cut short would look like a pass.
        with interrupts.held_back():
            for job in left.values():
                results.add(suite.lost(job, CUT_SHORT))
