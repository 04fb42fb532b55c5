"""A timeline as JSON. docs/reports.md describes the format, and assets/*.js read it too."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, get_args

from harness.errors import CouldNotTell
from harness.timeline import Change, Check, LogLine, Observation, Step, Timeline, Turn, Verdict, Visit

VERSION = 1

_Json = dict[str, Any]
_SUMMARY_FIELDS = (
    "feature",
    "name",
    "location",
    "tags",
    "settings",
    "verdict",
    "message",
    "known_bug",
    "rerun",
    "real_seconds",
    "screen",
    "explained",
)
# ASCII only, because UTF-8 cannot hold the lone surrogates that stand for stray bytes.
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def to_json(timeline: Timeline) -> str:
    summary = {"version": VERSION} | {name: getattr(timeline, name) for name in _SUMMARY_FIELDS}
    log = [_line_to_json(line) for line in timeline.log]
    positions = {line: position for position, line in enumerate(log)}
    detail = {
        "steps": [_step_to_json(step) for step in timeline.steps],
        "visits": [_visit_to_json(visit, positions) for visit in timeline.visits],
        "log": log,
    }
    return _encode(summary | detail) + "\n"


def from_json(text: str | bytes, source: str = "The JSON") -> Timeline:
    """`source` names the text in errors."""
    with _reading(source):
        data = json.loads(text)
        timeline = _summary_from_json(data, source)
        timeline.log = [LogLine(*line) for line in data["log"]]
        timeline.steps = [_step_from_json(step) for step in data["steps"]]
        timeline.visits = [_visit_from_json(visit, timeline.log) for visit in data["visits"]]
    return timeline


def load(path: Path) -> Timeline:
    with _reading(str(path)):
        return from_json(path.read_bytes(), str(path))


def load_summary(path: Path) -> Timeline:
    """The timeline without its steps, visits and log."""
    with _reading(str(path)):
        return _summary_from_json(json.loads(path.read_bytes()), str(path))


@contextmanager
def _reading(source: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CouldNotTell(f"Cannot read {source}: {error.strerror}.") from None
    except KeyError as error:
        raise CouldNotTell(f"{source} is not a timeline: it has no {error}.") from None
    except (ValueError, TypeError, IndexError) as error:
        raise CouldNotTell(f"{source} is not a timeline, or is damaged: {error}.") from None


def _summary_from_json(data: _Json, source: str) -> Timeline:
    if data["version"] > VERSION:
        raise CouldNotTell(
            f"{source} is a version {data['version']} timeline, and this mud-harness reads up to "
            f"version {VERSION}. Upgrade mud-harness."
        )
    timeline = Timeline(**{name: data[name] for name in _SUMMARY_FIELDS})
    if timeline.verdict not in get_args(Verdict):
        raise CouldNotTell(f"{source} is not a timeline: {timeline.verdict!r} is no verdict.")
    columns, rows = timeline.screen
    timeline.screen = (columns, rows)
    return timeline


def _fields(record: Step | Observation | Check | Turn) -> _Json:
    return {name: getattr(record, name) for name in record.__slots__}


def _record(kind: type[Step | Observation | Check | Turn], data: _Json) -> Any:
    # Keys may be added within a version, so those that are not known here are passed over.
    return kind(**{name: value for name, value in data.items() if name in kind.__slots__})


def _line_to_json(line: LogLine) -> tuple[int, str, str]:
    return line.at, line.source, line.text


def _step_to_json(step: Step) -> _Json:
    return _fields(step) | {"observations": [_fields(seen) for seen in step.observations]}


def _step_from_json(data: _Json) -> Step:
    step: Step = _record(Step, data)
    step.observations = [_record(Observation, seen) for seen in data["observations"]]
    return step


def _visit_to_json(visit: Visit, positions: dict[tuple[int, str, str], int]) -> _Json:
    return {
        "player": visit.player,
        "turns": [_turn_to_json(turn, positions) for turn in visit.turns],
        "checks": [_fields(check) for check in visit.checks],
    }


def _visit_from_json(data: _Json, log: list[LogLine]) -> Visit:
    turns = [_turn_from_json(turn, log) for turn in data["turns"]]
    return Visit(data["player"], turns, [_record(Check, check) for check in data["checks"]])


def _turn_to_json(turn: Turn, positions: dict[tuple[int, str, str], int]) -> _Json:
    return _fields(turn) | {
        "log": [positions.get(line, line) for line in map(_line_to_json, turn.log)],
        "changes": [(change.vital, change.cause, change.amount) for change in turn.changes],
    }


def _turn_from_json(data: _Json, log: list[LogLine]) -> Turn:
    turn: Turn = _record(Turn, data)
    turn.log = [log[line] if isinstance(line, int) else LogLine(*line) for line in data["log"]]
    turn.changes = [Change(*change) for change in data["changes"]]
    return turn
