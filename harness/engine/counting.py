"""Moves a player's count on by a span. Turns are counted by `waiting`, and all else by the time."""

from collections.abc import Callable
from dataclasses import replace

from harness.engine import waiting
from harness.engine.client import Client
from harness.engine.evidence.count import Point
from harness.engine.evidence.timings import ROUNDING, slack_of
from harness.engine.spans import Span
from harness.engine.world import World
from harness.errors import CouldNotTell
from harness.timeline import SECOND

_MARKER_PATIENCE = 600 * SECOND  # for a timer that does not say about how long it is


def for_span(world: World, client: Client, span: Span) -> None:
    if (turns := as_turns(world, client, span)) is not None:
        waiting.for_turns(world, client, turns)
    else:
        client.record.count.reach_point(await_point(world, client, span))


def as_turns(world: World, client: Client, span: Span) -> int | None:
    """How many turns the span is from the player's count, if it is sure to end as one does."""
    if span.in_turns or span.amount == 0:
        return int(span.amount)
    waiting.for_replies(world)
    count, marked = client.record.count, world.setup.profile.turn.marker is not None
    return _whole_turns(world, span, from_an_end=count.is_at_a_turns_end and not (marked and count.turn == 0))


def as_turn_number(world: World, span: Span) -> int | None:
    """The same from entering the game."""
    if span.in_turns or span.amount == 0:
        return int(span.amount)
    return _whole_turns(world, span, from_an_end=world.setup.profile.turn.marker is None)


def _whole_turns(world: World, span: Span, *, from_an_end: bool) -> int | None:
    """Turns follow a round that drifts, which the time alone cannot."""
    if not span.is_timer or span.has_marker:
        return None
    turns, rest = divmod(span.length, world.timings.turn)
    is_the_round = span.period == world.timings.turn and world.setup.profile.turn.marker is not None
    return turns if not rest and (from_an_end or is_the_round) else None


def await_point(
    world: World, client: Client, span: Span, *, unless: Callable[[int], bool] = lambda _: False
) -> Point:
    """The span's end, from the player's count. `unless`, given the time to look up to, ends the wait."""
    count = client.record.count
    start = count.point or Point(count.time, "", 0 if count.is_at_an_answer else ROUNDING)
    return _await(world, client, span, replace(start, name=f"after {span}"), count.time, unless)


def await_numbered(world: World, client: Client, span: Span) -> Point:
    """The end of that period, from entering the game."""
    entered_at = waiting.ended_turn(world, client, 0).ended_at or 0
    start = Point(entered_at, f"after {span.unit} {span.amount}", ROUNDING)
    return _await(world, client, span, start, entered_at, lambda _: False)


def _await(
    world: World, client: Client, span: Span, start: Point, counted: int, unless: Callable[[int], bool]
) -> Point:
    if span.has_marker:
        at = _await_marks(world, client, span, counted, unless)
        return Point(at, start.name, world.timings.jitter // 4, 0, span.delay)
    timings = world.timings
    drift = slack_of(span.period or 0, stepped=timings.stepped) if span.is_timer else timings.jitter
    point = Point(start.at + span.length, start.name, start.rounding, drift, span.delay, span.doubt)
    waiting.until(world, client, point.end, lambda: unless(point.end))
    return point


def _await_marks(world: World, client: Client, span: Span, after: int, unless: Callable[[int], bool]) -> int:
    history = client.record.history
    patience = span.period * world.setup.profile.turn.wait_turns if span.period else _MARKER_PATIENCE
    for _ in range(int(span.amount)):

        def next_mark(after: int = after) -> int | None:
            return history.mark(span.unit, after)

        waiting.until(world, client, after + patience, lambda: next_mark() or unless(world.now))
        mark = next_mark()
        if mark is None and unless(world.now):
            return world.now
        if mark is None:
            raise CouldNotTell(
                f"No {span.unit} was seen in {patience / SECOND:g} s, so none can be counted. "
                f"Check timers.{span.unit} in the profile.{world.excerpt(client.record.text)}"
            )
        after = mark
        if unless(mark):
            break
    return after
