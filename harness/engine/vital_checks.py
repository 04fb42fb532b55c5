"""Checks a player's vitals, and words the failures."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from harness import names
from harness.engine import readings, waiting
from harness.engine.client import Client
from harness.engine.evidence.count import Moment
from harness.engine.wanted import Wanted
from harness.engine.world import World
from harness.errors import CouldNotTell, Failed, NotPassed
from harness.report import text as report
from harness.timeline import SECOND, Check, Observation
from harness.values import Number, added


def find_vital(name: str, known: Sequence[str]) -> str:
    """ "current HP" is the vital hp, unless the profile has one called current_hp."""
    if not known:
        raise CouldNotTell(f'There is no vital "{name}": the profile has no [vitals].')
    plain = names.fold(name).removeprefix("current_")
    whole_name_known = names.fold(name) in map(names.fold, known)
    return names.find(name if whole_name_known or plain == names.fold(name) else plain, known, "vital")


def expect(world: World, client: Client, vital: str, wanted: Wanted, moment: Moment | None = None) -> None:
    turn, actual = readings.read(world, client, vital, moment)
    text = str(wanted.exact) if wanted.exact is not None else wanted.text
    check = Check(turn, vital, text, wanted.exact, actual, wanted.accepts(actual))
    _note(world, client, check, wanted, Observation(str(actual), check.passed))
    _conclude(world, client, [(check, wanted)])


def expect_change(world: World, client: Client, vital: str, wanted: Wanted, turns: int) -> None:
    before = readings.recorded(world, client, vital, waiting.for_turns(world, client, turns))
    turn, after = readings.read(world, client, vital)
    if isinstance(before, str) or isinstance(after, str):
        raise CouldNotTell(f'{report.label(vital)} is "{after}", which is not a number.')
    found = added(after, -before)
    passed = wanted.accepts(found)
    change, expected = wanted.text if wanted.unrecorded else f"a change of {wanted.text}", None
    if isinstance(wanted.exact, Number):
        change, expected = f"{wanted.exact:+}", added(before, wanted.exact)
    check = Check(turn, vital, change, expected, after, passed)
    _note(world, client, check, wanted, Observation(f"{found:+}", passed))
    _conclude(world, client, [(check, wanted)])


def expect_within(world: World, client: Client, vital: str, wanted: Wanted, turns: int) -> None:
    for step in [1] * turns or [0]:
        waiting.for_turns(world, client, step)
        turn, actual = readings.read(world, client, vital)
        if wanted.accepts(actual):
            break
    # What it was at the limit is not a value to record, so this check is never excused.
    check = Check(turn, vital, wanted.text, wanted.exact, actual, wanted.accepts(actual))
    client.record.visit.checks.append(check)
    world.checks.count()
    if not check.passed:
        table = _table(world, client, [check])
        raise Failed(f"{report.label(vital)} was not {wanted.text} within {turns} turns. {table}")


def expect_unchanged(world: World, client: Client, vital: str, turns: int) -> None:
    record, count = client.record, client.record.count
    at_present = count.moment != "turn"
    _, first = readings.read(world, client, vital, "now" if at_present else "turn")
    if at_present and record.turns.has_changed_since_the_end(vital):
        raise CouldNotTell(
            f"{report.label(vital)} changed as a turn ended, while the harness waited for its present value. "
            "Wait a turn before this step."
        )
    if at_present:  # So the turns to watch are those still to come.
        count.reach(max(count.turn, record.turns.current.number - 1))
    world.checks.count()
    for _ in range(turns):
        waiting.for_turns(world, client, 1)
        turn, actual = readings.read(world, client, vital)
        check = Check(turn, vital, str(first), first, actual, actual == first)
        record.visit.checks.append(check)
        if not check.passed:
            raise Failed(_table(world, client, [check]))


def expect_timeline(world: World, client: Client, rows: Sequence[tuple[int, Mapping[str, Wanted]]]) -> None:
    count, last, checks = client.record.count, max(turn for turn, _ in rows), []
    waiting.ended_turn(world, client, last)
    count.reach(max(last, count.turn))
    for row, (turn, cells) in enumerate(rows):
        for column, wanted in cells.items():
            vital = find_vital(column, world.setup.profile.vitals.names)
            actual = readings.recorded(world, client, vital, turn)
            text = str(wanted.exact) if wanted.exact is not None else wanted.text
            check = Check(turn, vital, text, wanted.exact, actual, wanted.accepts(actual))
            _note(world, client, check, wanted, Observation(str(actual), check.passed, row, column))
            checks.append((check, wanted))
    _conclude(world, client, checks)


def check_last_reading(world: World, client: Client) -> None:
    """A step's invariant must also hold after the last command, though no turn ends after it."""
    record = client.record
    if record.turns.entered and any(invariant.vitals for invariant in world.invariants.added.values()):
        turn, vitals = readings.present(world, client)
        world.invariants.check_last(vitals, fresh=turn == record.turns.current.number)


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
    if not sample or end is None or sample.vitals.get(check.vital) != check.expected:
        return ""
    return (
        f"\n\nThat value came {(sample.at - end) * 1000 / SECOND:.3g} ms after turn {check.turn} ended. "
        "If the server's timers run that late, set turn.marker or vitals.delay_seconds in the profile."
    )
