"""Holds `turn.seconds`, `vitals.poll` and `vitals.only_on_change` against what an idle player's vitals do."""

from collections.abc import Callable
from itertools import pairwise
from statistics import median

from harness.engine.evidence import nanoseconds
from harness.errors import CouldNotTell
from harness.timeline import SECOND, Value
from harness.tools.doctor.finding import Finding, seconds
from harness.tools.doctor.listener import Heard, Listener

_ROUNDS = 4
_LOOKS_A_TURN = 16
_LONGEST_SEARCH = 400 * SECOND  # on the stepped clock, for a round far longer than the profile says


class Rounds:
    def __init__(self, listener: Listener) -> None:
        """Listens in silence, and then with frequent fresh looks, if anything gives one."""
        self._listener, self._timings, self._vitals = listener, listener.timings, listener.profile.vitals
        turn, reply, start = self._timings.turn, self._timings.reply, listener.heard[-1]
        search = max((_ROUNDS + 1) * turn, _LONGEST_SEARCH if self._timings.stepped else 0)
        before = [Heard(start.at, "", listener.vitals, marker=False)]
        self.idle = listener.listen(
            search, lambda heard: max(len(_changes(before + heard)), sum(h.marker for h in heard)) >= _ROUNDS
        )
        self._changes = pushed = _changes(before + self.idle)
        self._blur = nanoseconds(self._vitals.delay_seconds)
        listener.listen(self._blur)  # The last round's reading may still be on its way.
        self._silent: list[Heard] = []  # fresh looks that showed a change of which nothing had told
        self._look, carried = self._vitals.poll or "", listener.vitals
        first = listener.ask(self._look, self._timings.patience if self._look else reply)
        self._can_look = first is not None
        if first is None:
            return
        start_at, limit, looks = len(listener.heard) - 1, first.at + search, [(carried, first)]
        while len(_changes(listener.heard[start_at:])) < _ROUNDS and listener.clock.now < limit:
            listener.listen(max(turn // _LOOKS_A_TURN, self._blur))
            carried = listener.vitals
            looks += [(carried, look) for look in [listener.ask(self._look, reply)] if look]
        # A round that tells of itself may come between a look and its reply.
        told = {
            at
            for at in (look.at for _, look in looks)
            if pushed and self._timings.whole_rounds(at - pushed[-1])
        }
        self._silent = [look for carried, look in looks if look.vitals != carried and look.at not in told]
        if self._silent:
            self._changes = _changes(listener.heard[start_at:])
            self._blur = max(
                later.at - earlier.at for (_, earlier), (_, later) in pairwise([*looks, looks[-1]])
            )

    def turn_length(self) -> Finding:
        turn, slack, changes = self._timings.turn, self._timings.slack, self._changes
        what, period = "A reading comes", _period([heard.at for heard in self.idle if heard.vitals])
        if self._listener.profile.turn.marker:
            what, period = "The marker comes", _period([heard.at for heard in self.idle if heard.marker])
            if not period:
                raise CouldNotTell("turn.marker matches nothing that the server sends by itself.")
        elif len(changes) > 2:
            change_period = (changes[-1] - changes[0]) / (len(changes) - 1)
            # A game may show its prompt on every round, and heal on only some of them.
            some_rounds = not self._silent and abs(period - turn) <= slack and change_period > turn
            if not some_rounds and (self._silent or abs(change_period - period) > slack):
                what, period, slack = (
                    "The vitals change",
                    change_period,
                    slack + self._blur // (len(changes) - 1),
                )
        elif self._vitals.poll is not None or self._vitals.only_on_change or not period:
            return Finding(
                "turn length", "not checked", "nothing marks a round, and the vitals hardly change"
            )
        if abs(period - turn) <= slack:
            return Finding("turn length", "ok", f"{what.lower()} every {seconds(turn)} s")
        detail = f"{what} every {seconds(period)} s, and the profile's turn is {seconds(turn)} s."
        advice = "Set turn.seconds to the game's round, and any turn.marker to what ends one."
        return Finding("turn length", "failed", detail, advice, {"turn.seconds": seconds(period)})

    def readings(
        self, log_on_again: Callable[[], dict[str, Value]], rested: Callable[[], Listener]
    ) -> Finding:
        """`rested` enters with a character whose vitals will soon stand still."""
        vitals, carried, first = self._vitals, self._listener.vitals, self._listener.first.vitals
        if vitals.poll is not None and not self._can_look:
            return Finding(
                "readings", "failed", f'The poll "{vitals.poll}" brings no reading.', "Name one that does."
            )
        # A game that saves nothing shows the first reading again.
        stale = self._silent or (not self._can_look and log_on_again() not in (carried, first))
        if stale and (vitals.poll is None or vitals.only_on_change):
            keys = {"vitals.poll": '""'} if self._can_look and vitals.poll is None else {}
            keys |= {"vitals.only_on_change": "false"} if vitals.only_on_change else {}
            detail = "The vitals changed, and the server did not say so until it was asked."
            return Finding(
                "readings", "failed", detail, "vitals.poll must be a command that brings a reading.", keys
            )
        if vitals.poll is not None:
            return Finding("readings", "ok", f'the poll "{vitals.poll}" brings one')
        if vitals.only_on_change and not self._changes:
            return Finding(
                "readings", "not checked", "the vitals never changed, so only_on_change is untested"
            )
        if vitals.only_on_change:
            return Finding("readings", "ok", "each change was sent, as a fresh look showed")
        listener = rested()
        listener.listen(self._timings.turn)
        times = [heard.at for heard in listener.listen(_ROUNDS * self._timings.turn) if heard.vitals]
        if any(sum(self._timings.whole_rounds(at - start) for at in times) >= _ROUNDS - 2 for start in times):
            return Finding("readings", "ok", "every round brings one")
        keys = (
            {"vitals.only_on_change": "true"}
            if self._changes
            else {"vitals.poll": '""'}
            if self._can_look
            else {}
        )
        advice = "Set vitals.only_on_change if it sends every change, or else vitals.poll."
        return Finding("readings", "failed", "A round that changes nothing brings no reading.", advice, keys)


def _changes(heard: list[Heard]) -> list[int]:
    """When one vital changed: the first to do so, since each may have a timer of its own."""
    pairs = list(pairwise(each for each in heard if each.vitals))
    names = (
        name
        for old, new in pairs
        for name, value in new.vitals.items()
        if old.vitals.get(name, value) != value
    )
    name = next(names, "")
    return [new.at for old, new in pairs if old.vitals.get(name) != new.vitals.get(name)]


def _period(times: list[int]) -> float:
    return median(later - earlier for earlier, later in pairwise(times)) if len(times) > 1 else 0
