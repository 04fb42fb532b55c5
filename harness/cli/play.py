"""Play a seeded game by hand with time frozen, and save what you did as a scenario.

The game starts from a scenario's Given steps, or from flags. Once in it, type /help.
"""

import argparse
import re

from harness.cli import _options
from harness.cli._joining import add_joining, joining_of
from harness.errors import CouldNotTell
from harness.tools.play.opening import Seeds
from harness.tools.play.session import play


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("scenario", nargs="?", metavar="FILE:LINE", help="start as this scenario does")
    seeds = parser.add_argument_group(
        "seeding", "In place of a scenario. All but --character can be repeated."
    )
    seeds.add_argument(
        "--fixture", action="append", default=[], metavar="NAME", help='default: "minimal", if there is one'
    )
    seeds.add_argument("--character", metavar="NAME", help='default: "Tester"')
    seeds.add_argument(
        "--set", action="append", default=[], type=_field, metavar="FIELD=VALUE", help="such as hp=1"
    )
    seeds.add_argument(
        "--effect",
        action="append",
        default=[],
        type=_effect,
        metavar="NAME:AMOUNT[:TURNS]",
        help="such as poison:4:3; permanent without TURNS",
    )
    add_joining(parser)
    _options.add_settings(parser)


def run(args: argparse.Namespace) -> int:
    seeds = Seeds(args.fixture, args.character, args.set, args.effect)
    if args.scenario and seeds != Seeds([], None, [], []):
        raise CouldNotTell("Start from a scenario or from the seeding flags, not from both.")
    return _options.exit_code([play(args.scenario or seeds, _options.settings_of(args), joining_of(args))])


def _field(text: str) -> tuple[str, str]:
    field, equals, value = text.partition("=")
    if not (field and equals):
        raise argparse.ArgumentTypeError(f'must be FIELD=VALUE, such as hp=1, not "{text}"')
    return field, value


def _effect(text: str) -> tuple[str, str, str | None]:
    if not (match := re.fullmatch(r"([^:]+):([+-]?[0-9]+)(?::([0-9]+))?", text)):
        raise argparse.ArgumentTypeError(
            f'must be NAME:AMOUNT or NAME:AMOUNT:TURNS, such as poison:4:3, not "{text}"'
        )
    return match[1], match[2], match[3]
