"""The flags that `sweep` and `compare --seeds` share."""

import argparse
from pathlib import Path


def add_figures(parser: argparse.ArgumentParser, purpose: str) -> "argparse._ArgumentGroup":
    group = parser.add_argument_group("figures", purpose)
    group.add_argument(
        "-m",
        "--measure",
        action="append",
        default=[],
        metavar="FIGURE",
        help="a vital at the end (hp, Bob.hp) or as a step checked it (hp:LINE), a remembered name, "
        "the length of steps (turns:LINE, seconds:LINE..LINE), or passed. It can be repeated",
    )
    group.add_argument(
        "--report", type=Path, metavar="FILE", help="the histograms (default: .harness/balance/report.html)"
    )
    group.add_argument(
        "--csv", type=Path, metavar="FILE", help="a row for each run (default: .harness/balance/runs.csv)"
    )
    return group


def wants_figures(args: argparse.Namespace) -> bool:
    return bool(args.measure or args.report or args.csv)
