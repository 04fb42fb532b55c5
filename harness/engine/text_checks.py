"""Checks what a player sees."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from harness.engine.seat import Seat, require_turn_count
from harness.errors import CouldNotTell, Failed

# While waiting, only this much old text is searched again. A longer match is found when the wait ends.
_OVERLAP = 4096


@dataclass(frozen=True)
class Sought:
    """Text to look for, as typed, or a regular expression."""

    what: str | re.Pattern[str]
    mask: Callable[[str], str]  # The log is kept with its passwords masked.

    def __post_init__(self) -> None:
        if self.is_in(""):
            raise CouldNotTell(f"{self} is found in any text at all, so it checks nothing.")

    def is_in(self, text: str, start: int = 0) -> bool:
        if isinstance(self.what, str):
            return text.find(self.what, start) >= 0 or text.find(self.mask(self.what), start) >= 0
        return self.what.search(text, start) is not None

    def around(self, text: str) -> str:
        """The part of `text` that ends a little after the first match."""
        match = re.search(re.escape(self.what) if isinstance(self.what, str) else self.what, text)
        return text[: match.end() + 100] if match else text

    def __str__(self) -> str:
        return f'"{self.what}"' if isinstance(self.what, str) else f'the pattern "{self.what.pattern}"'


def expect_seen(seat: Seat, sought: Sought) -> None:
    session, timings = seat.session, seat.stage.timings
    seat.judge.count()
    before = seat.stage.now
    searched = 0

    def has_come() -> bool:
        nonlocal searched
        start, searched = max(0, searched - _OVERLAP), len(session.reply.text)
        return sought.is_in(session.reply.text, start)

    if not seat.run_until(has_come, timings.patience) and not sought.is_in(session.reply.text):
        waited = f"within {timings.patience_turns} turns" if session.open else "before the connection closed"
        raise Failed(f"Did not see {sought} {_since(seat)} {waited}.{session.excerpt()}")
    seat.on_record = seat.on_record and seat.stage.now - before <= timings.jitter


def expect_not_seen(seat: Seat, sought: Sought) -> None:
    seat.judge.count()
    seat.await_reply()
    seat.await_late_reply()
    seat.await_others()
    text = seat.session.reply.text
    if sought.is_in(text):
        raise Failed(
            f"Saw {sought} {_since(seat)}, and expected not to.{seat.session.excerpt(sought.around(text))}"
        )
    if not text.strip():
        seat.require_open()


def expect_seen_within(seat: Seat, sought: Sought, turns: int) -> None:
    require_turn_count(turns)
    seat.judge.count()
    first = seat.turn + min(turns, 1)
    for step in [1] * turns or [0]:
        seat.wait(step)
        if sought.is_in(seat.ended_turn(seat.turn).text):
            return
    text = "".join(turn.text for turn in seat.session.visit.turns[first : seat.turn + 1])
    raise Failed(f"Did not see {sought} within {turns} turns.{seat.session.excerpt(text)}")


def expect_on_turn(seat: Seat, sought: Sought, number: int, *, seen: bool) -> None:
    require_turn_count(number)
    seat.require_entered()
    seat.judge.count()
    text = seat.ended_turn(number).text
    if sought.is_in(text) == seen:
        return
    if not seen:
        raise Failed(
            f"Saw {sought} on turn {number}, and expected not to.{seat.session.excerpt(sought.around(text))}"
        )
    others = [str(turn.number) for turn in seat.session.visit.turns if sought.is_in(turn.text)]
    hint = f" It came on turn {', '.join(others[:5])}." if others else ""
    raise Failed(f"Did not see {sought} on turn {number}.{hint}{seat.session.excerpt(text)}")


def expect_never_seen(seat: Seat, sought: Sought) -> None:
    for turn in seat.session.visit.turns:
        if sought.is_in(turn.text):
            excerpt = seat.session.excerpt(sought.around(turn.text))
            raise Failed(f"Saw {sought} on turn {turn.number}, and expected never to.{excerpt}")


def _since(seat: Seat) -> str:
    command = seat.session.reply.command
    return (
        "after connecting" if command is None else f'after typing "{seat.stage.setup.secrets.mask(command)}"'
    )
