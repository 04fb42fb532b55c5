"""Checks a player's vitals, and words the failures."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from harness import names
from harness.engine.seat import Seat, require_turn_count
from harness.engine.wanted import Wanted
from harness.errors import CouldNotTell, Failed, NotPassed
from harness.report import text as report
from harness.timeline import SECOND, Check, Observation, Value


def find_vital(name: str, known: Sequence[str]) -> str:
    """ "current HP" is the vital hp, unless the profile has one called current_hp."""
    plain = names.fold(name).removeprefix("current_")
    whole_name_known = names.fold(name) in map(names.fold, known)
    return names.find(name if whole_name_known or plain == names.fold(name) else plain, known, "vital")


def read(seat: Seat, name: str, *, present: bool) -> tuple[int, Value]:
    vital = _vital(seat, name)
    if present or not seat.on_record:
        turn, vitals = seat.present_vitals()
        return turn, _value(seat, vitals, vital, turn)
    seat.require_entered()
    return seat.turn, _recorded(seat, vital, seat.turn)


def expect(seat: Seat, name: str, wanted: Wanted, *, present: bool) -> None:
    turn, actual = read(seat, name, present=present)
    _conclude(seat, [_check(seat, turn, _vital(seat, name), wanted, actual)])


def expect_change(seat: Seat, name: str, wanted: Wanted, turns: int) -> None:
    vital = _vital(seat, name)
    seat.require_entered()
    if turns == 0 and seat.on_record:
        raise CouldNotTell("Nothing can change in 0 turns with no command, so this step checks nothing.")
    before = _recorded(seat, vital, seat.turn)
    seat.wait(turns)
    turn, after = read(seat, vital, present=False)
    if isinstance(before, str) or isinstance(after, str):
        raise CouldNotTell(f'{report.label(vital)} is "{after}", which is not a number.')
    if isinstance(wanted.exact, str):
        raise CouldNotTell(f'A change is a whole number, such as "+2" or "-5", not "{wanted.text}".')
    passed = wanted.accepts(after - before)
    change, expected = wanted.text if wanted.unrecorded else f"a change of {wanted.text}", None
    if isinstance(wanted.exact, int):
        change, expected = f"{wanted.exact:+}", before + wanted.exact
    check = Check(turn, vital, change, expected, after, passed)
    _note(seat, check, wanted, Observation(f"{after - before:+}", passed))
    _conclude(seat, [(check, wanted)])


def expect_within(seat: Seat, name: str, wanted: Wanted, turns: int) -> None:
    vital = _vital(seat, name)
    if wanted.unrecorded:
        raise CouldNotTell('"?" cannot be recorded for a range of turns. Use: after "N" turns')
    require_turn_count(turns)
    last = seat.turn + turns
    seat.wait(min(turns, 1))
    while seat.turn < last and not wanted.accepts(_recorded(seat, vital, seat.turn)):
        seat.wait(1)
    turn, actual = read(seat, vital, present=False)
    # What it was at the limit is not a value to record, so this check is never excused.
    check = Check(turn, vital, wanted.text, wanted.exact, actual, wanted.accepts(actual))
    seat.session.visit.checks.append(check)
    seat.judge.count()
    if not check.passed:
        raise Failed(
            f"{report.label(vital)} was not {wanted.text} within {turns} turns. {_table(seat, [check])}"
        )


def expect_unchanged(seat: Seat, name: str, turns: int) -> None:
    vital = _vital(seat, name)
    require_turn_count(turns)
    if turns == 0:
        raise CouldNotTell("Nothing can change in 0 turns, so this step could never fail.")
    _, first = read(seat, vital, present=False)
    if not seat.on_record:  # That was the present value, so the turns to watch are those still to come.
        seat.turn = seat.session.turns.current.number - 1
    seat.judge.count()
    for _ in range(turns):
        seat.wait(1)
        actual = _recorded(seat, vital, seat.turn)
        check = Check(seat.turn, vital, str(first), first, actual, actual == first)
        seat.session.visit.checks.append(check)
        if not check.passed:
            raise Failed(_table(seat, [check]))


def expect_timeline(seat: Seat, rows: Sequence[tuple[int, Mapping[str, Wanted]]]) -> None:
    if not any(cells for _, cells in rows):
        raise CouldNotTell("The timeline has no expected values.")
    seat.require_entered()
    seat.wait(max(0, max(turn for turn, _ in rows) - seat.turn))
    checks = []
    for row, (turn, cells) in enumerate(rows):
        require_turn_count(turn)
        for column, wanted in cells.items():
            vital = _vital(seat, column)
            checks.append(_check(seat, turn, vital, wanted, _recorded(seat, vital, turn), row, column))
    _conclude(seat, checks)


def _vital(seat: Seat, name: str) -> str:
    return find_vital(name, seat.stage.setup.profile.vitals.names)


def _recorded(seat: Seat, vital: str, turn: int) -> Value:
    return _value(seat, seat.ended_turn(turn).vitals, vital, turn)


def _value(seat: Seat, vitals: Mapping[str, Value], vital: str, turn: int) -> Value:
    if vital in vitals:
        return vitals[vital]
    excerpt = seat.session.excerpt(seat.session.visit.turns[turn].text)
    if turn in seat.session.turns.overtaken:
        raise CouldNotTell(
            f"A command came too close to the end of turn {turn} for the real clock to place it. "
            "Wait for the turn before typing, or use the stepped clock."
        )
    if vitals:
        raise CouldNotTell(f"The reading of turn {turn} has no {report.label(vital)}.{excerpt}")
    raise CouldNotTell(
        f"Turn {turn} has no fresh reading, and an older one may be stale.{_why_unread(seat, turn)} "
        "If the server sends none by itself, set vitals.poll or vitals.only_on_change in the profile."
        f"{excerpt}"
    )


def _why_unread(seat: Seat, number: int) -> str:
    turns = seat.session.visit.turns
    last_heard = max(turn.number for turn in turns if turn.text or turn.vitals)
    if 0 < last_heard < number and turns[last_heard].vitals:
        return f" The server has sent nothing since turn {last_heard}, so it may hang."
    if turns[number].commands and turns[number].text:
        return " One that closely follows a command is taken for its reply, and does not count."
    return ""


def _check(
    seat: Seat,
    turn: int,
    vital: str,
    wanted: Wanted,
    actual: Value,
    row: int | None = None,
    column: str | None = None,
) -> tuple[Check, Wanted]:
    text = str(wanted.exact) if wanted.exact is not None else wanted.text
    check = Check(turn, vital, text, wanted.exact, actual, wanted.accepts(actual))
    _note(seat, check, wanted, Observation(str(actual), check.passed, row, column))
    return check, wanted


def _note(seat: Seat, check: Check, wanted: Wanted, observation: Observation) -> None:
    visit = seat.session.visit
    visit.checks.append(check)
    observation.visit = next(i for i, other in enumerate(seat.stage.timeline.visits) if other is visit)
    observation.turn = check.turn
    seat.judge.observe(wanted, observation)


def _conclude(seat: Seat, checks: Sequence[tuple[Check, Wanted]]) -> None:
    wrong = [
        (check, wanted) for check, wanted in checks if not check.passed and not seat.judge.excuses(wanted)
    ]
    if wrong:
        verdict = CouldNotTell if all(wanted.unrecorded for _, wanted in wrong) else Failed
        raise verdict(_table(seat, [check for check, _ in wrong]))


def _table(seat: Seat, checks: Sequence[Check]) -> str:
    # One more turn shows whether the expected value was merely late.
    with suppress(NotPassed):
        seat.ended_turn(max(check.turn for check in checks) + 1)
    timeline = seat.stage.timeline
    named = len({visit.player for visit in timeline.visits}) > 1
    text = report.mismatch(seat.session.visit, checks, timeline.explained, named=named)
    return seat.stage.setup.secrets.mask(text) + _near_miss(seat, checks[0])


def _near_miss(seat: Seat, check: Check) -> str:
    sample = seat.session.turns.near_misses.get(check.turn)
    end = seat.session.visit.turns[check.turn].ended_at
    if not sample or end is None or sample.vitals.get(check.vital) != check.expected:
        return ""
    return (
        f"\n\nThat value came {(sample.at - end) * 1000 / SECOND:.3g} ms after turn {check.turn} ended. "
        "If the server's timers run that late, set turn.marker or vitals.delay_seconds in the profile."
    )
