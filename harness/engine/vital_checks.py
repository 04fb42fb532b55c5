"""Checks a player's vitals, and words the failures."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from harness import names
from harness.engine import counting, point_readings, readings, waiting
from harness.engine.client import Client
from harness.engine.evidence import nanoseconds
from harness.engine.evidence.count import Moment, Point
from harness.engine.evidence.timings import ROUNDING
from harness.engine.evidence.turns.splitter import Sample
from harness.engine.spans import Span
from harness.engine.wanted import Wanted
from harness.engine.world import World
from harness.errors import CouldNotTell, Failed, NotPassed
from harness.report import text as report
from harness.timeline import SECOND, Check, Observation
from harness.values import Number, Value, added


def find_vital(name: str, known: Sequence[str]) -> str:
    """ "current HP" is the vital hp, unless the profile has one called current_hp."""
    if not known:
        raise CouldNotTell(f'There is no vital "{name}": the profile has no [vitals].')
    plain = names.fold(name).removeprefix("current_")
    whole_name_known = names.fold(name) in map(names.fold, known)
    return names.find(name if whole_name_known or plain == names.fold(name) else plain, known, "vital")


def expect(world: World, client: Client, vital: str, wanted: Wanted, moment: Moment | None = None) -> None:
    turn, actual = readings.read(world, client, vital, moment)
    check = _check(turn, vital, wanted, actual, None if moment else _when(client))
    _note(world, client, check, wanted, Observation(str(actual), check.passed))
    _conclude(world, client, [(check, wanted)])


def expect_change(world: World, client: Client, vital: str, wanted: Wanted, span: Span) -> None:
    count, turns = client.record.count, counting.as_turns(world, client, span)
    if turns is not None and count.point is None:
        before = readings.recorded(world, client, vital, waiting.for_turns(world, client, turns))
    else:
        if count.acted:
            before = point_readings.before_action(world, client, vital)
        else:
            _, before = readings.read(world, client, vital, "point" if count.point else "turn")
        counting.for_span(world, client, span)
    turn, after = readings.read(world, client, vital)
    if isinstance(before, str) or isinstance(after, str):
        raise CouldNotTell(f'{report.label(vital)} is "{after}", which is not a number.')
    found = added(after, -before)
    passed = wanted.accepts(found)
    change, expected = wanted.text if wanted.unrecorded else f"a change of {wanted.text}", None
    if isinstance(wanted.exact, Number):
        change, expected = f"{wanted.exact:+}", added(before, wanted.exact)
    check = Check(turn, vital, change, expected, after, passed, _when(client))
    _note(world, client, check, wanted, Observation(f"{found:+}", passed))
    _conclude(world, client, [(check, wanted)])


def expect_within(world: World, client: Client, vital: str, wanted: Wanted, span: Span) -> None:
    if span.on_the_clock and span.amount:
        _count_to_first_reading(world, client, vital, wanted, span)
        turn, actual = readings.read(world, client, vital)
    else:
        for step in span.steps():
            counting.for_span(world, client, step)
            turn, actual = readings.read(world, client, vital)
            if wanted.accepts(actual):
                break
    # What it was at the limit is not a value to record, so this check is never excused.
    when = _when(client) and f"within {span}"
    check = Check(turn, vital, wanted.text, wanted.exact, actual, wanted.accepts(actual), when)
    client.record.visit.checks.append(check)
    world.checks.count()
    if not check.passed:
        raise Failed(
            f"{report.label(vital)} was not {wanted.text} within {span}. {_table(world, client, [check])}"
        )


def _count_to_first_reading(world: World, client: Client, vital: str, wanted: Wanted, span: Span) -> None:
    """Or to the span's end, if none in it has that value."""
    history, count = client.record.history, client.record.count
    waiting.for_replies(world)
    first = history.before_action if count.acted else history.count(count.time)
    found: list[Sample] = []

    def has_come(until: int) -> bool:
        nonlocal first
        samples, first = [*history.samples(first, until)], max(first, history.count(until))
        found.extend(s for s in samples if vital in s.vitals and wanted.accepts(s.vitals[vital]))
        return bool(found)

    began = count.time
    point = counting.await_point(world, client, span, unless=has_come)
    if has_come(point.end):
        changed_at = max(began, found[0].at - span.delay)
        point = Point(changed_at, point.name, ROUNDING, delay=span.delay, reading=found[0].vitals)
    count.reach_point(point)


def expect_unchanged(world: World, client: Client, vital: str, span: Span) -> None:
    record, count = client.record, client.record.count
    at_present = count.looks_at_the_present
    _, first = readings.read(world, client, vital, "now" if at_present else None)
    if span.in_turns or (not at_present and counting.as_turns(world, client, span) is not None):
        _watch_turns(world, client, vital, first, span, at_present=at_present)
        return
    if at_present:  # So the time to watch is still to come.
        count.reach_point(Point(world.now, "", ROUNDING))
    since = record.history.count(count.time + (count.point.delay if count.point else span.delay))
    world.checks.count()
    counting.for_span(world, client, span)
    turn, actual = readings.read(world, client, vital)
    until = count.time + span.delay
    for sample in record.history.samples(since, until):
        if sample.vitals.get(vital, first) != first:
            turn, actual = point_readings.turn_at(client, sample.at), sample.vitals[vital]
            break
    _require_same(
        world, client, Check(turn, vital, str(first), first, actual, actual == first, f"within {span}")
    )
    if not all(each.sample for each in record.history.arrivals[since : record.history.count(until)]):
        raise CouldNotTell(f"{report.label(vital)} was unknown for a part of the {span}.")


def _watch_turns(
    world: World, client: Client, vital: str, first: Value, span: Span, *, at_present: bool
) -> None:
    record, count = client.record, client.record.count
    if at_present and record.turns.has_changed_since_the_end(vital):
        raise CouldNotTell(
            f"{report.label(vital)} changed as a turn ended, while the harness waited for its present value. "
            "Wait a turn before this step."
        )
    if at_present:  # So the turns to watch are those still to come.
        count.reach(max(count.turn, record.turns.current.number - 1))
    world.checks.count()
    for _ in range(counting.as_turns(world, client, span) or 0):
        waiting.for_turns(world, client, 1)
        turn, actual = readings.read(world, client, vital)
        _require_same(world, client, Check(turn, vital, str(first), first, actual, actual == first))


def _require_same(world: World, client: Client, check: Check) -> None:
    client.record.visit.checks.append(check)
    if not check.passed:
        raise Failed(_table(world, client, [check]))


def expect_timeline(world: World, client: Client, rows: Sequence[tuple[Span, Mapping[str, Wanted]]]) -> None:
    count, checks = client.record.count, []
    # In order of time, as a poll cannot look back.
    for row, (span, cells) in sorted(enumerate(rows), key=lambda each: each[1][0].amount):
        turn = counting.as_turn_number(world, span)
        point = counting.await_numbered(world, client, span) if turn is None else None
        if turn is not None:
            waiting.ended_turn(world, client, turn)
            count.reach(max(turn, count.turn))
        elif point and point.end > count.time:
            count.reach_point(point)
        for column, wanted in cells.items():
            vital = find_vital(column, world.setup.profile.vitals.names)
            if point:
                turn, actual = point_readings.read(world, client, vital, point)
            else:
                actual = readings.recorded(world, client, vital, turn or 0)
            when = None if span.in_turns else f"after {span.unit} {span.amount}"
            checks.append((row, column, _check(turn or 0, vital, wanted, actual, when), wanted))
    checks.sort(key=lambda each: each[0])
    for row, column, check, wanted in checks:
        _note(world, client, check, wanted, Observation(str(check.actual), check.passed, row, column))
    _conclude(world, client, [(check, wanted) for _, _, check, wanted in checks])


def _check(turn: int, vital: str, wanted: Wanted, actual: Value, when: str | None) -> Check:
    text = str(wanted.exact) if wanted.exact is not None else wanted.text
    return Check(turn, vital, text, wanted.exact, actual, wanted.accepts(actual), when)


def _when(client: Client) -> str | None:
    count = client.record.count
    return count.point.name if count.point and count.moment == "point" else None


def check_last_readings(world: World, clients: Sequence[Client]) -> None:
    """A step's invariant must also hold after the last command, though no turn ends after it."""
    if not any(invariant.vitals for invariant in world.invariants.added.values()):
        return
    began, delay = world.now, nanoseconds(world.setup.profile.vitals.delay_seconds)
    for client in clients:
        if client.record.turns.entered:
            if delay and world.now >= began + delay:  # One wait for late values serves every player.
                client.record.pushed_at = world.now
            turn, vitals = readings.present(world, client)
            world.invariants.check_last(vitals, fresh=turn == client.record.turns.current.number)


def _note(world: World, client: Client, check: Check, wanted: Wanted, observation: Observation) -> None:
    visit = client.record.visit
    visit.checks.append(check)
    observation.visit = next(i for i, other in enumerate(world.timeline.visits) if other is visit)
    observation.turn = check.turn
    world.checks.observe(wanted, observation)


def _conclude(world: World, client: Client, checks: Sequence[tuple[Check, Wanted]]) -> None:
    wrong = [
        (check, wanted) for check, wanted in checks if not check.passed and not world.checks.excuses(wanted)
    ]
    if wrong:
        verdict = CouldNotTell if all(wanted.unrecorded for _, wanted in wrong) else Failed
        raise verdict(_table(world, client, [check for check, _ in wrong]))


def _table(world: World, client: Client, checks: Sequence[Check]) -> str:
    note = world.evidence.describe(world.evidence.outstanding())  # They may be answered in a moment.
    # One more turn shows whether the expected value was merely late.
    with suppress(NotPassed):
        waiting.ended_turn(world, client, max(check.turn for check in checks) + 1)
    timeline = world.timeline
    named = len({visit.player for visit in timeline.visits}) > 1
    table = report.mismatch(client.record.visit, checks, timeline.explained, named=named)
    return table + _near_miss(client, checks[0]) + note


def _near_miss(client: Client, check: Check) -> str:
    sample = client.record.turns.near_misses.get(check.turn)
    end = client.record.visit.turns[check.turn].ended_at
    if not sample or check.when or end is None or sample.vitals.get(check.vital) != check.expected:
        return ""
    return (
        f"\n\nThat value came {(sample.at - end) * 1000 / SECOND:.3g} ms after turn {check.turn} ended. "
        "If the server's timers run that late, set turn.marker or vitals.delay_seconds in the profile."
    )
