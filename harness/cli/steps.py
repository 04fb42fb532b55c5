"""List the Gherkin phrases by topic, each with an example."""

import argparse
import json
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
    parser.add_argument("--json", action="store_true", help="list them as JSON")
    add_settings(parser)


def run(args: argparse.Namespace) -> int:
    project, settings = project_here(args)
    try:
        phrases = cached_profile(Settings.parse(settings).profile, project).phrases
    except CouldNotTell as error:
        if args.json:  # A program would take the shorter list for the whole.
            raise
        print(f"The profile's own phrases are left out. {error}", file=sys.stderr)
        phrases = {}
    entries = manual.search(" ".join(args.word), phrases)
    print(json.dumps(manual.as_data(entries), indent=2) if args.json else manual.listing(entries))
    return 0
