"""What an expectation accepts: one value, a range, or a "?" that is yet to be recorded."""

import re
from dataclasses import dataclass

from harness.errors import CouldNotTell
from harness.timeline import Value

UNRECORDED = "?"
_DASH = re.compile("[\u2010-\u2014\u2212]")  # what word processors make of a minus


@dataclass(frozen=True)
class Wanted:
    text: str
    exact: Value | None = None
    least: int | None = None
    most: int | None = None

    @classmethod
    def of(cls, value: "Wanted | Value") -> "Wanted":
        if isinstance(value, Wanted):
            return value
        return cls(UNRECORDED) if value == UNRECORDED else cls(str(value), exact=as_value(value))

    @property
    def unrecorded(self) -> bool:
        return self.text == UNRECORDED

    def accepts(self, actual: Value) -> bool:
        if self.unrecorded:
            return False
        if self.exact is not None:
            if isinstance(actual, int) and isinstance(self.exact, str):
                raise CouldNotTell(
                    f'"{self.exact}" is not a whole number, and the value that it is for is {actual}.'
                )
            return actual == self.exact
        if isinstance(actual, str):
            raise CouldNotTell(f'"{actual}" is not a number, so it cannot be {self.text}.')
        return (self.least is None or actual >= self.least) and (self.most is None or actual <= self.most)


def at_least(least: int) -> Wanted:
    return Wanted(f"at least {least}", least=least)


def at_most(most: int) -> Wanted:
    return Wanted(f"at most {most}", most=most)


def between(least: int, most: int) -> Wanted:
    """Both ends are included."""
    if least > most:
        raise CouldNotTell(f"Nothing is between {least} and {most}. Put the smaller number first.")
    return Wanted(f"between {least} and {most}", least=least, most=most)


def as_value(value: Value) -> Value:
    """A whole number in text is that number."""
    if isinstance(value, int):
        return value
    plain = _DASH.sub("-", value)
    return int(plain) if re.fullmatch(r"\s*[+-]?[0-9]{1,30}\s*", plain) else value
