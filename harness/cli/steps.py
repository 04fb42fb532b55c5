"""List the Gherkin phrases by topic, each with an example."""

import argparse
import sys

from harness.cli._options import add_settings, project_here
from harness.engine.settings import Settings
from harness.engine.setup import cached_profile
from harness.errors import CouldNotTell
from harness.steps import manual


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "word", nargs="*", metavar="WORD", help="list only the topics and phrases that mention this"
    )
    add_settings(parser)


def run(args: argparse.Namespace) -> int:
    project, settings = project_here(args)
    try:
        phrases = cached_profile(Settings.parse(settings).profile, project).phrases
    except CouldNotTell as error:
        print(f"The profile's own phrases are left out. {error}", file=sys.stderr)
        phrases = {}
    print(manual.listing(manual.search(" ".join(args.word), phrases)))
    return 0
