"""List the Gherkin phrases by topic, each with an example."""

import argparse

from harness.steps import manual


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "word", nargs="*", metavar="WORD", help="list only the topics and phrases that mention this"
    )


def run(args: argparse.Namespace) -> int:
    print(manual.listing(manual.search(" ".join(args.word))))
    return 0
