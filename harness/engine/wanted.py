"""What an expectation accepts: one value, a range, or a "?" that is yet to be recorded."""

from dataclasses import dataclass

from harness.errors import CouldNotTell
from harness.values import Number, Value, as_value

UNRECORDED = "?"


@dataclass(frozen=True)
class Wanted:
    text: str
    exact: Value | None = None
    least: Number | None = None
    most: Number | None = None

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
            if not isinstance(actual, str) and isinstance(self.exact, str):
                raise CouldNotTell(
                    f'"{self.exact}" is not a number, and the value that it is for is {actual}.'
                )
            return actual == self.exact
        if isinstance(actual, str):
            raise CouldNotTell(f'"{actual}" is not a number, so it cannot be {self.text}.')
        return (self.least is None or actual >= self.least) and (self.most is None or actual <= self.most)


def at_least(least: Number) -> Wanted:
    return Wanted(f"at least {least}", least=least)


def at_most(most: Number) -> Wanted:
    return Wanted(f"at most {most}", most=most)


def between(least: Number, most: Number) -> Wanted:
    """Both ends are included."""
    if least > most:
        raise CouldNotTell(f"Nothing is between {least} and {most}. Put the smaller number first.")
    return Wanted(f"between {least} and {most}", least=least, most=most)
