"""A number of turns, of the clock's units or of a timer's periods, checked against the profile."""

from dataclasses import dataclass, replace

from harness import limits
from harness.engine.evidence import nanoseconds
from harness.engine.setup import Setup
from harness.errors import CouldNotTell
from harness.profile.units import CLOCK_UNITS, TURN, as_timer, find_unit, plural
from harness.values import Number, as_value


@dataclass(frozen=True)
class Span:
    amount: Number
    unit: str
    period: int | None  # of one unit. With a marker it is only about right, or is unknown
    delay: int  # how late the vitals come
    is_timer: bool = False
    has_marker: bool = False
    doubt: int = 0  # a value that comes this much later still may be of the span's end

    @property
    def in_turns(self) -> bool:
        return self.unit == TURN

    @property
    def on_the_clock(self) -> bool:
        return not (self.in_turns or self.is_timer)

    @property
    def length(self) -> int:
        if self.has_marker or self.period is None:
            raise CouldNotTell(f"Only a player in the game can count {plural(self.unit)}, by their marker.")
        return round(self.amount * self.period)

    def steps(self) -> list["Span"]:
        """One for each turn or period."""
        return [replace(self, amount=1)] * int(self.amount) or [self]

    def __str__(self) -> str:
        return f"{self.amount} {self.unit if self.amount == 1 and not self.in_turns else plural(self.unit)}"


def span_of(setup: Setup, amount: Number, unit: str = TURN, *, limited: bool = True) -> Span:
    """Unless `limited` is false, it must be short enough to be played turn by turn."""
    profile, turn, unit = setup.profile, setup.timings().turn, find_unit(unit, setup.profile.timers)
    number, delay = as_value(amount), nanoseconds(profile.vitals.delay_seconds)
    if isinstance(number, str):
        raise CouldNotTell(f'"{amount}" is not a number of {plural(unit)}.')
    if unit in profile.timers:
        span = _timer_span(setup, number, unit, delay)
    else:
        # A timer whose values come sooner may fire after the span's end, and still be read with it.
        delays = [as_timer(timer).delay_seconds for timer in profile.timers.values()]
        soonest = min([delay, *(nanoseconds(each) for each in delays if each is not None)])
        period = turn if unit == TURN else nanoseconds(CLOCK_UNITS[unit])
        span = Span(number, unit, period, soonest, doubt=delay - soonest)
    if not span.on_the_clock and not isinstance(number, int):
        raise CouldNotTell(f'"{number}" is not a whole number.')
    most = limits.TURNS_PER_STEP if span.in_turns else limits.TURNS_PER_SPAN * turn // (span.period or turn)
    if number < 0 or (limited and number > most):
        raise CouldNotTell(f"One step can wait from 0 to {most:,} {plural(unit)}, not {number:,}.")
    return span


def _timer_span(setup: Setup, amount: Number, name: str, delay: int) -> Span:
    timer, usual_turn, turn = as_timer(setup.profile.timers[name]), setup.profile.turn, setup.timings().turn
    period = nanoseconds(timer.seconds) if timer.seconds else None
    if timer.seconds == usual_turn.seconds:
        period = turn
    elif timer.marker is None and turn != nanoseconds(usual_turn.seconds):
        raise CouldNotTell(
            f"This run changes {usual_turn.setting}, so the length of timers.{name} is unknown. "
            "Count turns or seconds, or give the timer a marker."
        )
    delay = delay if timer.delay_seconds is None else nanoseconds(timer.delay_seconds)
    return Span(amount, name, period, delay, is_timer=True, has_marker=timer.marker is not None)


def effect_duration(setup: Setup, amount: Number, unit: str) -> int:
    """In the unit that the game stores."""
    given = span_of(setup, amount, unit, limited=False)
    stored = span_of(setup, 1, setup.profile.seeding.effect_timer or TURN)
    duration = as_value(given.amount)
    if given.unit != stored.unit:
        if not (given.period and stored.period):
            unknown = stored.unit if given.period else given.unit
            raise CouldNotTell(
                f"The game counts effects in {plural(stored.unit)}: set timers.{unknown}.seconds."
            )
        duration = as_value(round(given.amount * given.period / stored.period, 9))
    if not isinstance(duration, int):
        raise CouldNotTell(
            f"The game counts effects in whole {plural(stored.unit)}, and {given} is {duration}."
        )
    return duration
