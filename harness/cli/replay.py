"""Print the readings that a profile takes from a capture."""

import argparse
import json
from collections import deque
from pathlib import Path

from harness.errors import CouldNotTell
from harness.profile import load_profile
from harness.profile.loading import default_name
from harness.values import Value
from harness.wire import Event, Gmcp, Reading, Text, read_capture, replay


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("capture", type=Path, help="recorded telnet traffic, one JSON object a line")
    parser.add_argument(
        "--profile", default=default_name(), help="a bundled name or a TOML file (default: %(default)s)"
    )
    parser.add_argument("--json", action="store_true", help="print only a JSON list, one object a reading")


def run(args: argparse.Namespace) -> int:
    profile = load_profile(args.profile)
    readings = []
    others: deque[Event] = deque(maxlen=1000)
    for seconds, event in replay(read_capture(args.capture), profile):
        if isinstance(event, Reading):
            readings.append((seconds, event.values))
        else:
            others.append(event)
    if not readings:
        raise CouldNotTell(
            f'The profile "{args.profile}" takes no readings from {args.capture}. {_what_came(others)}'
        )
    if args.json:
        print(json.dumps([values for _, values in readings]))
    else:
        print(_table(profile.vitals.names, readings))
    return 0


def _table(names: tuple[str, ...], readings: list[tuple[float, dict[str, Value]]]) -> str:
    shown = [name for name in names if any(name in values for _, values in readings)]
    rows = [["seconds", *shown]]
    rows += [[f"{at:.3f}", *(str(values.get(name, "")) for name in shown)] for at, values in readings]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.rjust, row, widths)).rstrip() for row in rows)


def _what_came(events: deque[Event]) -> str:
    text = "".join(event.plain for event in events if isinstance(event, Text))
    lines = [f"  {line[-200:]!r}" for line in text.split("\n") if line.strip()][-8:]
    messages = {event.package: event.data for event in events if isinstance(event, Gmcp)}
    lines += [f"  GMCP {package} {data!r}"[:200] for package, data in messages.items()][-8:]
    if not lines:
        return "The server sends no text in it."
    return "\n".join(["Compare its [vitals] with the last that the server sent:", *lines])
