"""The flags of the port on which a person's own client joins."""

import argparse

from harness.errors import CouldNotTell
from harness.tools.play.console import Joining, speed_of


def add_joining(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("your own client", "Mudlet or telnet can take over a player.")
    group.add_argument("--port", type=_port, default=0, help="on 127.0.0.1 (default: any that is free)")
    group.add_argument(
        "--speed",
        type=_speed,
        default=0,
        metavar="X",
        help="once it has joined, let time run at X times its real speed (default 0: frozen)",
    )


def joining_of(args: argparse.Namespace) -> Joining:
    return Joining(args.port, args.speed)


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f'must be a whole number up to 65535, not "{text}"')
    return int(text)


def _speed(text: str) -> float:
    try:
        return speed_of(text)
    except CouldNotTell as error:
        raise argparse.ArgumentTypeError(str(error)) from None
