"""Join the shards of a run into one report.

Refuses anything but one finished run of each shard of one suite. Exits as the whole run would have.
"""

import argparse
from pathlib import Path

from harness.cli._options import exit_code
from harness.suite.running.merging import new_folder, timelines_of, whole_set
from harness.suite.running.tally import Tally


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
    folder = new_folder(Path.cwd(), runs)
    tally = Tally(folder)
    tally.skipped += [location for shard in runs.values() for location in shard.skipped]
    for timeline in timelines_of(runs):
        if failure := tally.add(timeline):
            print(failure)
    folder.finish()
    print(tally.summary("in 1 shard" if len(runs) == 1 else f"in {len(runs)} shards"))
    return exit_code(tally.verdicts)
