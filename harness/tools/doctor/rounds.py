"""Holds `turn.seconds`, `vitals.poll` and `vitals.only_on_change` against an idle player's vitals."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from statistics import median

from harness.engine.evidence import nanoseconds
from harness.errors import CouldNotTell
from harness.profile.units import as_timer
from harness.timeline import SECOND
from harness.tools.doctor.finding import Finding, seconds
from harness.tools.doctor.listener import Heard, Listener
from harness.values import Value

_ROUNDS = 4
_LOOKS_A_TURN = 16
_LONGEST_SEARCH = 400 * SECOND  # on the stepped clock, for a round far longer than the profile says


class Rounds:
    def __init__(self, listener: Listener) -> None:
        """Listens in silence, and then takes many fresh looks, if the poll or an empty line gives one."""
        self._listener, self._timings, self._vitals = listener, listener.timings, listener.profile.vitals
        self._search = max((_ROUNDS + 1) * self._timings.turn, _LONGEST_SEARCH * self._timings.stepped)
        self._blur = nanoseconds(self._vitals.delay_seconds)  # how late a change may be noticed
        before = [Heard(0, "", listener.vitals, marker=False)]

        def enough(heard: list[Heard]) -> bool:
            return max(len(_changes(before + heard)), sum(each.marker for each in heard)) >= _ROUNDS

        self.idle = listener.listen(self._search, enough)
        self._changes = _changes(before + self.idle)
        listener.listen(self._blur)
        self._silent = False  # whether a fresh look showed a change of which nothing had told
        poll = self._vitals.poll or ""
        self._can_look = self._look(poll, self._timings.patience if poll else self._timings.reply)
        start, limit = len(listener.heard) - 1, listener.clock.now + self._search
        pause = max(self._timings.turn // _LOOKS_A_TURN, self._blur)
        while (
            self._can_look and listener.clock.now < limit and len(_changes(listener.heard[start:])) < _ROUNDS
        ):
            listener.listen(pause)
            self._look(poll, self._timings.reply)
        if self._silent:
            self._changes = _changes(listener.heard[start:])
            self._blur = max(pause, round(_period([heard.at for heard in listener.heard[start:]])))

    def _look(self, command: str, patience: int) -> bool:
        carried, look = self._listener.vitals, self._listener.ask(command, patience)
        if look and look.vitals != carried:
            # A round that tells of itself may have come between the command and its reply.
            self._silent |= not any(self._timings.whole_rounds(look.at - at) for at in self._changes[-1:])
        return look is not None

    def turn_length(self) -> Finding:
        finding = partial(Finding, "turn length")
        turn, slack, changes = self._timings.turn, self._timings.slack, self._changes
        what, period = "A reading comes", _period([heard.at for heard in self.idle if heard.vitals])
        if self._listener.profile.turn.marker:
            what, period = "The marker comes", _period([heard.at for heard in self.idle if heard.marker])
            if not period:
                raise CouldNotTell("turn.marker matches nothing that the server sends by itself.")
        elif (gaps := len(changes) - 1) > 1:
            between = (changes[-1] - changes[0]) / gaps
            # A game may show its prompt on every round, and heal on only some of them.
            on_some_rounds = abs(period - turn) <= slack and between > turn
            if self._silent or not (on_some_rounds or abs(between - period) <= slack):
                what, period, slack = "The vitals change", between, slack + self._blur // gaps
        elif self._vitals.poll is not None or self._vitals.only_on_change or not period:
            return finding("not checked", "nothing marks a round, and the vitals hardly change")
        if abs(period - turn) <= slack:
            return finding("ok", f"{what.lower()} every {seconds(turn)} s")
        if not self._listener.profile.turn.marker and (timer := self._slower_timer(period, slack)):
            return finding("not checked", f"nothing marks a round, and the vitals change with the {timer}")
        detail = f"{what} every {seconds(period)} s, and the profile's turn is {seconds(turn)} s."
        advice = (
            "If those are a tick and a combat round, keep the turn, and list both under [timers]. Otherwise:"
        )
        return finding("failed", detail, advice * (period > turn), {"turn.seconds": seconds(period)})

    def _slower_timer(self, period: float, slack: int) -> str | None:
        """The one of that period, where the turn is another of the profile's timers."""
        profile = self._listener.profile
        timers = {name: as_timer(timer) for name, timer in profile.timers.items()}
        if any(timer.seconds == profile.turn.seconds for timer in timers.values()):
            for name, timer in timers.items():
                length = nanoseconds(timer.seconds) if timer.seconds else period
                if abs(period - length) <= (length / 2 if timer.marker else slack):
                    return name
        return None

    def readings(self, log_on_again: Callable[[], dict[str, Value]], rest: Callable[[], Listener]) -> Finding:
        """`rest` enters with a character whose vitals will soon stand still."""
        finding, vitals, carried = partial(Finding, "readings"), self._vitals, self._listener.vitals
        if vitals.poll is not None and not self._can_look:
            return finding("failed", f'The poll "{vitals.poll}" brings no reading.')
        clock, left_at = self._listener.clock, self._listener.clock.now
        fresh = carried if self._can_look else log_on_again()
        # The next round, which would have told of itself, may have come during the login.
        overtaken = any(left_at < at + self._timings.turn <= clock.now for at in self._changes[-1:])
        poll = {"vitals.poll": '""'} if self._can_look and vitals.poll is None else {}
        # A game that saves nothing shows the first reading again, which proves nothing.
        stale = self._silent or (not overtaken and fresh not in (carried, self._listener.first.vitals))
        if stale and (vitals.poll is None or vitals.only_on_change):
            detail = "The vitals changed, and the server did not say so until it was asked."
            keys = poll | ({"vitals.only_on_change": "false"} if vitals.only_on_change else {})
            return finding("failed", detail, "vitals.poll must be a command that brings a reading.", keys)
        if vitals.poll is not None:
            return finding("ok", f'the poll "{vitals.poll}" brings one')
        if vitals.only_on_change and self._changes and fresh == carried:
            return finding("ok", "each change was sent, as a fresh look showed")
        if vitals.only_on_change:
            return finding("not checked", "no change could be held against a fresh look")
        listener = rest()
        listener.listen(self._timings.turn)
        times = [heard.at for heard in listener.listen(_ROUNDS * self._timings.turn) if heard.vitals]
        if any(sum(self._timings.whole_rounds(at - start) for at in times) >= _ROUNDS - 2 for start in times):
            return finding("ok", "every round brings one")
        advice = "Set vitals.only_on_change if the game sends every change, or else vitals.poll."
        keys = {"vitals.only_on_change": "true"} if self._changes else poll
        return finding("failed", "A round that changes nothing brings no reading.", advice, keys)


def _changes(heard: list[Heard]) -> list[int]:
    """When one vital changed: the first to do so, since each may have a timer of its own."""
    pairs = pairwise(each for each in heard if each.vitals)
    changes = [(k, new.at) for old, new in pairs for k, v in new.vitals.items() if old.vitals.get(k, v) != v]
    return [at for name, at in changes if name == changes[0][0]]


def _period(times: list[int]) -> float:
    return median(later - earlier for earlier, later in pairwise(times)) if len(times) > 1 else 0
