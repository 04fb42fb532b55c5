"""A clock that moves only when asked, for an unmodified server.

A preloaded library, or a tracer, gives the server game time and turns its time-outs into timers. A sidecar
process fires them one at a time, whenever the whole server is idle. This class drives the sidecar, and keeps
time still until the players and the server have each received all that the other sent.
"""

import time
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from pathlib import Path

from harness.clock.binaries import LAUNCHER, SIDECAR, library_folder
from harness.clock.diagnosis import out_of_reach, raise_if_lasting, watchdog_error
from harness.clock.launch import Launch, server_environment, stacks_file, start_date, write_state
from harness.clock.ledger import Ledger
from harness.clock.protocols import Wire
from harness.clock.sidecar import PATIENCE_SECONDS, Busy, Ending, Idle, Sidecar, greet, parse_report
from harness.clock.wires import drain, heard, wait_for_bytes
from harness.errors import CouldNotTell

LATEST_TIME = 2**61  # 73 years, well inside the native code's 64 bits
QUICK_LOOKS = 3
TRANSIT_PAUSE_SECONDS = 0.001


class SteppedClock:
    stepped = True

    def __init__(
        self,
        *,
        seed: int,
        workdir: Path,
        watchdog_seconds: float,
        start_mid_second: bool = False,
        one_cpu: bool = False,
        date: datetime | None = None,
    ) -> None:
        self.watchdog_seconds = watchdog_seconds
        self.on_wait: Callable[[], None] = lambda: None
        self.is_held: Callable[[], bool] = lambda: False  # While it is, the watchdog does not count.
        self.held_seconds = 0.0
        self.endings: list[Ending] = []  # of this launch
        self._seed, self._one_cpu = seed, one_cpu
        self.start = start_date(seed, mid_second=start_mid_second, date=date)
        self._folder = workdir.absolute() / ".clock"
        self._now = 0
        self._launches = 0
        self._state_name = ""
        self._sidecar: Sidecar | None = None
        self._ledger = Ledger()
        self._report: Idle | Busy | None = None
        self._has_settled = False
        self._found_no_timer = False
        self._orderly_exits = 0
        self._last_check = 0.0

    @property
    def now(self) -> int:
        return self._now

    def date(self) -> datetime:
        return self.start + timedelta(microseconds=self._now // 1000)

    def skip(self, span: int) -> None:
        """While no server runs."""
        _require_in_range(self._now + span)
        self.close()
        self._now += span

    def launch(
        self,
        *,
        path: Callable[[Path], str],
        host: str,
        port: int,
        game_port: int,
        awaited_ports: Sequence[int],
    ) -> Launch:
        """Prepares one start of the server. `path` gives a path as the server sees it."""
        self.close()
        self._launches += 1
        self._orderly_exits = 0
        self.endings.clear()
        state = write_state(
            self._folder,
            seed=self._seed,
            start=self.start,
            one_cpu=self._one_cpu,
            launch=self._launches,
            now=self._now,
            game_port=game_port,
            awaited_ports=awaited_ports,
        )
        self._state_name = state.name
        binaries = path(library_folder())
        env = server_environment(binaries=binaries, state=path(state), seed=self._seed)
        return Launch(env, f"{binaries}/{LAUNCHER}", [f"{binaries}/{SIDECAR}", path(state), host, str(port)])

    def connect(self, host: str, port: int) -> None:
        self._last_check = time.monotonic()
        self._sidecar = greet(
            host, port, self._state_name, seconds=self.watchdog_seconds, on_wait=self._check
        )

    def check_reach(self) -> None:
        if not self._has_settled:
            self.settle([])
        word, _, finding = self._ask("reach").partition(" ")
        if word != "reached":
            raise out_of_reach(*finding.split(" ", 1))

    def processes(self) -> list[int]:
        """The server's, less its wrappers, by the ids that they have where it runs."""
        return sorted(map(int, self._ask("processes").split()))

    @property
    def stacks_file(self) -> Path:
        return stacks_file(self._folder / self._state_name)

    def sleeps_past(self, moment: int) -> bool:
        """Whether the server was idle at the last look, with no timer due by then."""
        return isinstance(self._report, Idle) and self._report.next_due > moment

    def take_orderly_exits(self) -> int:
        """How many there have been since the last call. `endings` has the others."""
        before = self._orderly_exits
        if isinstance(self._report, Idle):
            self._orderly_exits = self._report.orderly_exits
        return self._orderly_exits - before

    def ask_for_stacks(self) -> None:
        """Of a server that hangs. It may interrupt the server's waits."""
        self._ask("stacks")

    def settle(self, wires: Sequence[Wire]) -> None:
        self._ledger.open_wires(wires)
        self._look()
        self._finish_instant(wires)

    def advance(self, until: int, wires: Sequence[Wire], *, stop_at_any_wake: bool = False) -> None:
        _require_in_range(until)
        before = heard(wires)
        if not self._has_settled:
            self.settle(wires)
            # The caller must get to see the ready line before time moves, however slow the start was.
            if stop_at_any_wake:
                return
            self._require_server(wires)
        self._finish_instant(wires)
        while heard(wires) == before:
            fired = self._request(f"run {until} {int(stop_at_any_wake)}").fired
            fired |= self._finish_instant(wires)
            if stop_at_any_wake and (fired or self._now >= until):
                self._pace(fired)
                return
            if self._now >= until:
                return

    def run_ahead(self, until: int) -> bool:
        """Moves `now` without telling the server, if no timer is due by then.

        The caller knows that nothing has reached the server since it settled, and calls `catch_up` before
        anything does.
        """
        _require_in_range(until)
        if may := self._has_settled and self.sleeps_past(until):
            self._now = max(self._now, until)
        return may

    @property
    def is_ahead(self) -> bool:
        return self._report is not None and self._report.now < self._now

    def catch_up(self, wires: Sequence[Wire]) -> None:
        self._finish_instant(wires)

    def close(self) -> None:
        if self._sidecar is not None:
            self._sidecar.close()
        self._sidecar = None
        self._ledger = Ledger()
        self._report = None
        self._has_settled = False

    def _finish_instant(self, wires: Sequence[Wire]) -> bool:
        """Waits until nothing is running, in flight or due. Says whether that fired a timer."""
        started = looked_at = time.monotonic()
        fired = False
        looks = 0
        while True:
            open_wires = self._ledger.open_wires(wires)
            report = self._report or self._look()
            if isinstance(report, Idle) and self._ledger.balances(report.ends):
                if report.next_due > self._now and not self.is_ahead:
                    self._has_settled = True
                    return fired
                fired |= self._request(f"run {self._now} 0").fired
            elif isinstance(report, Busy):
                if report.kind == "absent":
                    return fired
                drain(open_wires)
                self._look()
            else:
                looks += 1
                if looks > QUICK_LOOKS:
                    wait_for_bytes(open_wires, TRANSIT_PAUSE_SECONDS)
                self._look(thoroughly=looks > QUICK_LOOKS)
            spent = time.monotonic() - looked_at
            looked_at += spent
            if self.is_held():
                started += spent
                self.held_seconds += spent
            if looked_at - started > self.watchdog_seconds:
                self.on_wait()
                raise watchdog_error(report, self.watchdog_seconds)

    def _require_server(self, wires: Sequence[Wire]) -> None:
        started = time.monotonic()
        while isinstance(self._report, Busy):
            if time.monotonic() - started > self.watchdog_seconds:
                raise watchdog_error(self._report, self.watchdog_seconds)
            self.settle(wires)

    def _pace(self, fired: bool) -> None:
        """A caller that polls a server with no timers is waiting on something real, and must not spin."""
        if self._found_no_timer and not fired:
            time.sleep(TRANSIT_PAUSE_SECONDS)
        self._found_no_timer = not fired

    def _look(self, *, thoroughly: bool = False) -> Idle | Busy:
        """Searching for new connections is slow, so it is done only when one may be missing."""
        ends = self._report.ends if isinstance(self._report, Idle) else []
        return self._request(f"look {int(thoroughly or self._ledger.lacks_ends(ends))}")

    def _request(self, request: str) -> Idle | Busy:
        self._report = None
        self._report = report = parse_report(self._ask(request))
        self._now = max(self._now, report.now)
        if isinstance(report, Busy):
            raise_if_lasting(report)
            if report.kind == "ended":
                self.endings.append(Ending.of(report))
        self._check()
        return report

    def _ask(self, request: str) -> str:
        if self._sidecar is None:
            raise CouldNotTell("The stepped clock is not connected to a server. Start the server first.")
        try:
            return self._sidecar.ask(request)
        except OSError as error:
            self.on_wait()  # the server's death, if it died too, is the better explanation
            raise CouldNotTell(
                f"The clock lost its sidecar ({error.strerror or error}). Was it, or its container, killed?"
            ) from None

    def _check(self) -> None:
        if time.monotonic() - self._last_check >= PATIENCE_SECONDS:
            self._last_check = time.monotonic()
            self.on_wait()


def _require_in_range(moment: int) -> None:
    if moment > LATEST_TIME:
        raise CouldNotTell("The stepped clock cannot go past 73 years of game time.")
