"""Hold a scenario before its failing step, or at a turn, for gdb, debugpy or your own client.

Time is frozen and there is no watchdog. Once it is held, type /help. The exit status is the scenario's
verdict, and is 0 only if it also passes without the debugger.
"""

import argparse

from harness.cli import _options
from harness.cli._joining import add_joining, joining_of
from harness.tools.debug.session import debug


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("scenario", metavar="FILE:LINE", help="one scenario")
    parser.add_argument(
        "--turn",
        type=_turn,
        metavar="N",
        help="hold once turn N has ended (default: before the failing step, or else at turn 0)",
    )
    add_joining(parser)
    _options.add_settings(parser)


def run(args: argparse.Namespace) -> int:
    return _options.exit_code(debug(args.scenario, args.turn, _options.settings_of(args), joining_of(args)))


def _turn(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f'must be a whole number from 0 up, not "{text}"')
    return int(text)
