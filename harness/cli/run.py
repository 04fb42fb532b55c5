"""Run scenarios, several at a time if you like, and write one report.

Exits 0 if all passed, 1 if any failed, and otherwise 2, as it does if nothing ran.
"""

import argparse
import re
import sys
import time
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import NoReturn

from harness.cli._execution import add_execution, progress, say
from harness.cli._options import add_selection, add_settings, exit_code, settings_of
from harness.engine.settings import Settings
from harness.engine.setup import cached_profile
from harness.errors import CouldNotTell, NotPassed
from harness.report.runs import RunFolder
from harness.suite import interrupts
from harness.suite.pool import Job, run_jobs
from harness.suite.running.history import History
from harness.suite.running.jobs import Performer, shares_servers
from harness.suite.running.shards import Shard
from harness.suite.running.tally import Tally
from harness.suite.suite import Case, Suite


def configure(parser: argparse.ArgumentParser) -> None:
    add_selection(parser)
    add_execution(parser)
    part = parser.add_mutually_exclusive_group()
    part.add_argument("--failed", action="store_true", help="only scenarios that did not pass last time")
    part.add_argument("--shard", type=_shard, metavar="K/N", help="only part K of N, for `mud-harness merge`")
    parser.add_argument(
        "--watch", action="store_true", help="run again when features, steps, fixtures or the profile change"
    )
    parser.add_argument(
        "--watch-also",
        action="append",
        default=[],
        type=Path,
        metavar="PATH",
        help="like --watch, with a further file or folder, such as the server's source",
    )
    add_settings(parser)


def _shard(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"([0-9]{1,6})/([0-9]{1,6})", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise argparse.ArgumentTypeError(f'must be K/N with K from 1 to N, such as 2/4, not "{text}"')
    return int(match[1]), int(match[2])


def run(args: argparse.Namespace) -> int:
    if args.watch or args.watch_also:
        _watch(args)
    return _run_once(args)


def _watch(args: argparse.Namespace) -> NoReturn:
    from harness.suite.running.watching import places_of, watch

    for path in args.watch_also:
        if not path.exists():
            raise CouldNotTell(f"Cannot watch {path}: there is no such file or folder.")
    also = [path.absolute() for path in args.watch_also]
    watch(lambda: _run_watched(args), lambda: [*places_of(args.paths, settings_of(args)), *also])


def _run_watched(args: argparse.Namespace) -> None:
    try:
        _run_once(args)
    except (NotPassed, OSError) as error:
        print(error, file=sys.stderr)


def _run_once(args: argparse.Namespace) -> int:
    started = time.monotonic()
    with Suite(args.paths, tags=args.tags, settings=settings_of(args)) as suite:
        # A mistake here would otherwise be told once for each scenario.
        cached_profile(Settings.parse(suite.settings).profile, suite.project)
        cases, shard = _choose(suite, args)
        folder = RunFolder.create(suite.project)
        tally = Tally(folder)
        try:
            if shard:
                shard.save(folder.path)
            _run_cases(suite, cases, tally, args)
        finally:
            with interrupts.held_back():
                folder.finish()
    if shard:
        shard.skipped, shard.finished = tally.skipped, True
        shard.save(folder.path)
    print(tally.summary(f"in {time.monotonic() - started:.1f} s" + (f" (shard {shard})" if shard else "")))
    if shard and not tally.verdicts:
        return 0  # Whether anything ran is for `merge` to say.
    return exit_code(tally.verdicts)


def _choose(suite: Suite, args: argparse.Namespace) -> tuple[list[Case], Shard | None]:
    by_location = {case.location: case for case in suite.require_cases()}  # Paths may overlap.
    cases = list(by_location.values())
    history = History(suite.project)
    shard = None
    if args.shard:
        shard = Shard.of(suite, cases, *args.shard)
        cases = [by_location[location] for location in shard.locations]
    if args.failed and not (cases := history.not_passed(cases)):
        raise CouldNotTell("Nothing ran: all of these scenarios passed last time. Leave out --failed.")
    # Order gains nothing for one job, and on a shared server it must not change from run to run.
    if (args.jobs > 1 or args.cluster) and not shares_servers(suite):
        cases = history.longest_first(cases)
    return cases, shard


def _run_cases(suite: Suite, cases: Sequence[Case], tally: Tally, args: argparse.Namespace) -> None:
    left = {case.location: Job(case.location) for case in cases}
    try:
        with closing(
            run_jobs(suite, list(left.values()), workers=args.jobs, cluster=args.cluster)
        ) as results:
            for job, timeline in progress(results, len(left)):
                with interrupts.held_back():
                    failure = tally.add(timeline)
                    del left[job.location]
                if failure:
                    say(failure)
    finally:
        # Without these, the report of a run that was cut short would look like a pass.
        performer = Performer(suite)
        with interrupts.held_back():
            for job in left.values():
                tally.add(performer.lost(job, "The run ended before this scenario did."))
