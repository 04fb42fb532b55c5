"""The two ways in which a scenario does not pass."""

from collections.abc import Iterable

__all__ = ["CouldNotTell", "Failed", "NotPassed", "did_you_mean", "nearest"]


class NotPassed(AssertionError):
    """An AssertionError, because behave prints no other kind without a traceback."""


class Failed(NotPassed):
    """The game did something else, crashed, hung or logged an error."""


class CouldNotTell(NotPassed):
    """Nothing is known about the game: a bad profile or fixture, a server that never got ready."""


def describe_error(error: BaseException) -> str:
    """Whatever a project's own code may raise."""
    if isinstance(error, AssertionError):
        return str(error) or "An assert statement failed."
    if isinstance(error, SystemExit):
        return f"It called sys.exit({error.code!r})."
    return "Interrupted." if isinstance(error, KeyboardInterrupt) else f"{type(error).__name__}: {error}"


def nearest(word: str, names: Iterable[str]) -> list[str]:
    """Up to three of `names` that look like `word`, the closest first."""
    import difflib

    by_folded = {name.casefold(): name for name in names}
    return [by_folded[match] for match in difflib.get_close_matches(word.casefold(), by_folded)]


def did_you_mean(word: str, names: Iterable[str]) -> str:
    """A sentence to end an "unknown name" message with. It has a leading space, or is empty."""
    known = list(names)
    if close := nearest(word, known):
        return " Did you mean " + " or ".join(f'"{name}"' for name in close) + "?"
    if 0 < len(known) <= 20:
        return " The choices are " + ", ".join(f'"{name}"' for name in known) + "."
    return ""
