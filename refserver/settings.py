"""The command line."""

import os

USAGE = "usage: python -m refserver --database URL [--host 127.0.0.1] [--port 3000] [--round-seconds 5]"
STANDARD_ROUND_SECONDS = 5
DEFAULTS = {
    "--database": "",
    "--host": "127.0.0.1",
    "--port": "3000",
    "--round-seconds": str(STANDARD_ROUND_SECONDS),
}


class CannotStart(Exception):
    """Something that the operator has to put right."""


class Settings:
    def __init__(self, arguments: list[str]) -> None:
        flags = _read_flags(arguments)
        self.database = flags["--database"] or os.environ.get("REFSERVER_DATABASE", "")
        if not self.database:
            raise CannotStart(f"--database is required, or else REFSERVER_DATABASE; {USAGE}")
        self.host = flags["--host"]
        self.port = _port(flags["--port"])
        self.round_ns = _round_ns(flags["--round-seconds"])


def _read_flags(arguments: list[str]) -> dict[str, str]:
    flags = dict(DEFAULTS)
    remaining = iter(arguments)
    for argument in remaining:
        flag, equals, attached = argument.partition("=")
        if flag not in flags:
            raise CannotStart(f"unknown option {flag}; {USAGE}")
        value = attached if equals else next(remaining, None)
        if value is None:
            raise CannotStart(f"{flag} needs a value; {USAGE}")
        flags[flag] = value
    return flags


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise CannotStart(f"--port must be a number from 0 to 65535, not {text!r}")
    return int(text)


def _round_ns(text: str) -> int:
    try:
        seconds = float(text)
    except ValueError:
        seconds = 0
    if not 0.001 <= seconds <= 86400:
        raise CannotStart(f"--round-seconds must be a number from 0.001 to 86400, not {text!r}")
    return round(seconds * 1e9)
