"""What steps count time in: turns, the clock's units, and the profile's timers."""

import re
from collections.abc import Iterable, Mapping

from harness.errors import CouldNotTell, did_you_mean
from harness.names import WORD
from harness.profile.building import Invalid
from harness.profile.play import Timer

TURN = "turn"
CLOCK_UNITS = {"second": 1, "minute": 60, "hour": 3600, "day": 86400}  # in seconds


def find_unit(word: str, timers: Iterable[str]) -> str:
    """The unit's own name, from its singular or plural. A timer called "hour" wins over the clock's."""
    known = [*timers, TURN, *CLOCK_UNITS]
    for name in known:
        if word.casefold() in (name.casefold(), f"{name.casefold()}s", plural(name).casefold()):
            return name
    hint = did_you_mean(word, map(plural, known))
    raise CouldNotTell(f'"{word}" is no unit of time, and is not under [timers] in the profile.{hint}')


def plural(name: str) -> str:
    return f"{name}es" if name.endswith(("s", "x", "ch", "sh")) else re.sub("(?<![aeou])y$", "ie", name) + "s"


def as_timer(timer: float | Timer) -> Timer:
    return timer if isinstance(timer, Timer) else Timer(timer)


def check_timers(timers: Mapping[str, float | Timer], effect_timer: str | None) -> None:
    for name, timer in timers.items():
        if not re.fullmatch(WORD, name) or name.casefold() in (TURN, plural(TURN)):
            raise Invalid('must be one word, and not "turn".', "timers", name)
        if not isinstance(timer, Timer) and timer <= 0:
            raise Invalid(f"must be more than 0, not {timer:g}.", "timers", name)
    if effect_timer is not None and effect_timer not in (known := [*timers, *CLOCK_UNITS]):
        hint = did_you_mean(effect_timer, known)
        raise Invalid(
            f'names "{effect_timer}", which is not under [timers].{hint}', "seeding", "effect_timer"
        )
