"""Finds the value that a vital had at a point in time, or says why that is unknown."""

from bisect import bisect_left
from collections.abc import Iterator

from harness.engine import waiting
from harness.engine.client import Client
from harness.engine.evidence import nanoseconds
from harness.engine.evidence.count import Point
from harness.engine.evidence.turns.splitter import Sample
from harness.engine.world import World
from harness.errors import CouldNotTell
from harness.report.text import label
from harness.values import Value

_STALE = (
    "no reading had come unasked in the turn before, and an older one may be stale. "
    "Count turns, or set vitals.poll or vitals.only_on_change in the profile"
)


def turn_at(client: Client, time: int) -> int:
    turns = client.record.visit.turns
    ended = bisect_left(turns, True, key=lambda turn: turn.ended_at is None or turn.ended_at >= time)
    return min(ended, len(turns) - 1)


def read(world: World, client: Client, vital: str, point: Point) -> tuple[int, Value]:
    """The turn in which the point lies, and the value."""
    history, timings = client.record.history, world.timings
    if point.reading and vital in point.reading:
        return turn_at(client, point.at), point.reading[vital]
    polls = world.setup.profile.vitals.poll is not None
    sample, *doubts = _polled(world, client, point) if polls else _pushed(world, client, point)
    unknown = f"{label(vital)} {point.name} is unknown"
    if sample is None or vital not in sample.vitals:
        late = (
            "its poll could not be sent, or was not answered, within turn.reply_seconds of that time"
            if polls
            else client.record.turns.lost or _STALE
        )
        raise CouldNotTell(f"{unknown}, because {late}.{world.excerpt(client.record.text)}")
    value = sample.vitals[vital]
    earlier = history.sample_at(point.end)
    if (not earlier or earlier.vitals.get(vital) != value) and history.had_command(point.end, sample.at):
        raise CouldNotTell(f"{unknown}, because a command ran between that time and its reading.")
    if any(other and other.vitals.get(vital) != value for other in doubts):
        blur = (
            "a timer may drift, or its value come late"
            if timings.stepped
            else "the real clock cannot place it"
        )
        raise CouldNotTell(f"{unknown}: it changed so close to that time that {blur}. Count turns instead.")
    return turn_at(client, point.at), value


def _pushed(world: World, client: Client, point: Point) -> list[Sample | None]:
    """The reading, and then those that may be the right one instead."""
    history, due, timings = client.record.history, point.end + point.delay, world.timings
    waiting.until(world, client, due)
    late = point.drift + point.doubt
    waiting.while_open(world, client, lambda: False, due + late - world.now)
    waiting.while_open(world, client, lambda: client.held_since is None, timings.reply)
    sample = history.sample_at(due)
    if sample is None or not (world.setup.profile.vitals.only_on_change or _is_fresh(world, client, due)):
        return [None]
    doubts = [history.sample_at(due - timings.jitter)] if point.drift else []
    # A timer that fired with the answer, where the count began, is exact, and is now due for the next count.
    if point.rounding or history.sample_at(due + 1) is sample:
        doubts.append(history.sample_at(due + late))
    return [sample, *doubts]


def _is_fresh(world: World, client: Client, time: int) -> bool:
    record, timings = client.record, world.timings
    sample = record.history.sample_at(time)
    if sample is None or (record.unread_since is not None and record.history.action_at <= time):
        return False
    if sample.at >= time - timings.jitter:
        return True
    if world.setup.profile.turn.marker:  # No round has passed in silence.
        previous = record.visit.turns[max(0, turn_at(client, time + 1) - 1)]
        return sample.at >= (previous.ended_at or 0) - timings.slack
    recent = record.history.samples(record.history.count(time - timings.turn - timings.slack), time)
    return any(not each.reply for each in recent)


def _polled(world: World, client: Client, point: Point) -> list[Sample | None]:
    history, poll, reply = client.record.history, world.setup.profile.vitals.poll, world.timings.reply

    def is_of(sample: Sample, time: int) -> bool:
        if sample.at > time:
            return sample.polled
        # A late reply may have been written just before a timer of the same instant.
        return (sample.polled and sample.at_once) or not (sample.reply or sample.crowded)

    def replies(time: int) -> Iterator[Sample]:
        return (each for each in history.samples(history.count(time - 1), time + reply) if is_of(each, time))

    found: list[Sample | None] = []
    for time in dict.fromkeys([point.end, point.end + point.drift]):
        waiting.until(world, client, time)
        if not any(replies(time)) and world.now <= time + reply:
            waiting.for_poll(world, client, poll or "", None)
        found.append(next(replies(time), None))
    return found


def before_action(world: World, client: Client, vital: str) -> Value:
    """The value just before the last action, where the readings that followed it leave no doubt."""
    record, vitals = client.record, world.setup.profile.vitals
    history = record.history
    sample = history.sample_in(history.before_action)
    value = sample.vitals.get(vital) if sample else None
    just_read = history.read_at_action
    if not (just_read or vitals.only_on_change or vitals.poll is not None):
        value = (
            value
            if not history.unread_at_action and _is_fresh(world, client, history.action_at - 1)
            else None
        )
    if vitals.poll is not None and not just_read:
        waiting.for_poll(world, client, vitals.poll, None)
        sure_by = world.now
    elif vitals.delay_seconds:
        sure_by = history.action_at + nanoseconds(vitals.delay_seconds)
        waiting.until(world, client, sure_by)
    else:
        sure_by = -1
    changed = any(each.vitals.get(vital) != value for each in history.samples(history.before_action, sure_by))
    if value is None or changed:
        raise CouldNotTell(
            f"{label(vital)} just before the last action is unknown, so its change is too. "
            "Check the value itself, or count turns."
        )
    return value
