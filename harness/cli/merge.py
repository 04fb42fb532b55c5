"""Join the shards of a run into one report.

Refuses anything but one finished run of each shard of one suite. Exits as the whole run would have.
"""

import argparse
from pathlib import Path

from harness.cli._options import exit_code
from harness.report.runs import run_problem
from harness.running.merging import coverage_of, new_folder, timelines_of, whole_set
from harness.running.results import ALL_SKIPPED, Results


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folders",
        nargs="+",
        type=Path,
        metavar="FOLDER",
        help="the run folder of a `run --shard`, or a folder that holds several",
    )


def run(args: argparse.Namespace) -> int:
    runs = whole_set(args.folders)
    coverage = coverage_of(runs)
    results = Results(new_folder(Path.cwd(), runs))
    results.coverage = coverage
    results.skipped += [location for shard in runs.values() for location in shard.skipped]
    for timeline in timelines_of(runs):
        if failure := results.add(timeline):
            print(failure)
    if not results.verdicts:
        results.add(run_problem(ALL_SKIPPED))
    results.write_reports()
    print(results.summary("in 1 shard" if len(runs) == 1 else f"in {len(runs)} shards"))
    return exit_code(results.verdicts)
