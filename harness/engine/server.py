"""Starts and stops one server, and knows whether it lives."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from harness.clock import Refusal, SteppedClock, Wire
from harness.engine.crashes import Reporter, Stacks
from harness.engine.evidence import nanoseconds
from harness.engine.installation import CLOCK_PORT, Installation
from harness.engine.log_feed import LogFeed
from harness.engine.setup import Setup
from harness.errors import CouldNotTell, Failed, NotPassed
from harness.runtime import SUCCESS, describe_status, is_crash
from harness.timeline import SECOND, LogLine
from harness.wire import Connection

# A process closes its sockets a moment before its exit status can be had.
_DYING_SECONDS = 0.3
_OUTSIDE_SECONDS = 2


class Server(Installation):
    def __init__(self, setup: Setup) -> None:
        """Nothing runs until `boot`."""
        self.up = False  # whether it should be running
        self.hung = False  # it stopped playing rounds, though it looks idle
        self._ready = False
        turn = setup.timings().turn
        super().__init__(setup)
        self._stacks = Stacks(setup, self.runtime, self.clock, self.workdir)
        self._log = LogFeed(self.runtime, self.clock, turn, lambda lines: self.reporter.note(lines))
        self.reporter: Reporter = Reporter(setup, self.runtime, self.clock, self._stacks, self._log.collect)
        if isinstance(self.clock, SteppedClock):
            self.clock.on_wait = self._while_waiting

    def boot(self) -> None:
        """Launch the server unless it is up, and wait until it is ready."""
        if self.up and self._ready:
            return
        limit = self.setup.profile.server.start_seconds
        try:
            if not self.up:
                self.launch()
            if isinstance(self.clock, SteppedClock):
                self.clock.watchdog_seconds = limit
                self._connect_clock()
            if not self._run_until(self._is_ready, limit):
                self.setup.working_on = "ready"
                raise CouldNotTell(
                    f"The server was not ready after {limit:g} s: no line matched server.ready."
                    f"{self.reporter.of_hang()}"
                )
            self.setup.working_on = "clock"
            if isinstance(self.clock, SteppedClock):
                self.clock.check_reach()
                self.clock.watchdog_seconds = self.setup.profile.server.watchdog_seconds
        except Refusal:
            self.setup.working_on = "clock"
            raise
        except Failed as error:
            raise CouldNotTell(f"The server never got ready. {self.reporter.explain(error)}") from None
        self._ready = True

    def _connect_clock(self) -> None:
        assert isinstance(self.clock, SteppedClock)
        self.clock.connect(*self.runtime.address(CLOCK_PORT))

    def connect(self) -> Connection:
        return Connection(*self.runtime.address(), self.setup.profile)

    @contextmanager
    def booting(self) -> Iterator[None]:
        """A server may be busy for far longer than in play."""
        limits, clock = self.setup.profile.server, self.clock
        if isinstance(clock, SteppedClock):
            clock.watchdog_seconds = limits.start_seconds
        try:
            yield
        finally:
            if isinstance(clock, SteppedClock):
                clock.watchdog_seconds = limits.watchdog_seconds

    def stay_down(self, span: int) -> None:
        if isinstance(self.clock, SteppedClock):
            self.clock.skip(span)
        else:
            self.clock.advance(self.clock.now + span, [])

    def launch(self) -> None:
        """Start its processes, and wait for nothing."""
        self.setup.working_on = "start"
        self._ready = False
        self.reporter.forget()
        self.up = True
        self.values |= self.runtime.values  # A restart may have moved a port.
        if not isinstance(self.clock, SteppedClock):
            self.runtime.start(self.values, env=self._stacks.begin_on_real_clock(), sidecar=[])
            return
        launch = self.clock.launch(
            path=self.runtime.path,
            host=self.values["host"],
            port=int(self.values[f"port.{CLOCK_PORT}"]),
            game_port=int(self.values["port"]),
            awaited_ports=_database_ports(self.values),
        )
        launch.env.update(self.setup.server_env)
        self.runtime.start(self.values, env=launch.env, sidecar=launch.sidecar, launcher=launch.launcher)

    def _is_ready(self) -> bool:
        self._log.collect()
        self.check_alive()
        return self.runtime.ready()

    def stop(self, wires: Sequence[Wire]) -> None:
        """SIGTERM, with time moving: a server that polls on a timer sees the signal only then."""
        limit = self.setup.profile.server.stop_seconds
        self.up = False
        self.reporter.begin_stop()
        self.runtime.terminate()
        stopped = self._run_until(lambda: not self.runtime.running(), limit, wires)
        crashes = [how for how in (self.runtime.death() or "", *self._endings()) if is_crash(how)]
        hang = "" if stopped else self.reporter.of_hang()
        self.kill()
        self.reporter.require_clean_stop(crashes)
        if not stopped:
            raise Failed(f"The server was still running {limit:g} s after SIGTERM.{hang}")

    def kill(self) -> None:
        self.up = False
        self.runtime.kill()
        self._log.collect()

    def _run_until(self, done: Callable[[], bool], seconds: float, wires: Sequence[Wire] = ()) -> bool:
        """Up to `seconds` of game time, and as many of real time."""
        deadline = self._real_time() + seconds
        game_limit = self.clock.now + nanoseconds(seconds)
        self.clock.settle(wires)
        while not done():
            if self._real_time() > deadline:
                return False
            if self.clock.now < game_limit:
                self.clock.advance(min(game_limit, self.clock.now + SECOND), wires, stop_at_any_wake=True)
            else:
                # It is idle, and its timers have had their chance. Only something outside could wake it.
                deadline = min(deadline, self._real_time() + _OUTSIDE_SECONDS)
                time.sleep(0.01)
                self.clock.settle(wires)
        return True

    def _real_time(self) -> float:
        """Less what was spent at breakpoints."""
        return time.monotonic() - (self.clock.held_seconds if isinstance(self.clock, SteppedClock) else 0)

    def _while_waiting(self) -> None:
        if self.up and not self._ready:
            self._log.collect_undated()
            self.check_alive()
        else:
            self.runtime.check_log_size()

    def new_log_lines(self) -> list[LogLine]:
        return self._log.take()

    def last_lines(self) -> str:
        """A paragraph to end a message with."""
        return self.reporter.last_lines()

    def unfinished_log(self) -> list[str]:
        """The lines that have no end yet."""
        return [text for _, text in self.runtime.unfinished_log()]

    def death(self, *, suspected: bool = False) -> str | None:
        """How the server ended, if it has and should not have."""
        deadline = time.monotonic() + _DYING_SECONDS
        endings = self._endings()
        if self.up and isinstance(self.clock, SteppedClock) and self.clock.take_orderly_exits():
            self.runtime.running()  # Its answer comes after the report of that exit.
        while self.up:
            how = self.runtime.death()
            if how or not (suspected or endings) or time.monotonic() > deadline:
                # A wrapper that lives on, or ends well, tells nothing of how its game ended.
                return endings[0] if endings and (how or SUCCESS).startswith(SUCCESS) else how
            time.sleep(0.005)
        return None

    def _endings(self) -> list[str]:
        """The deaths that the stepped clock has seen, in the words of `Runtime.death`."""
        return [
            ("ended with no exit status" if status is None else describe_status(status))
            + (f' (its process "{name}")' if name else " (one of its processes)")
            for status, name in (self.clock.endings if isinstance(self.clock, SteppedClock) else ())
        ]

    def has_died(self) -> bool:
        """Waits for news that `death` may not have yet: stepped time outruns the report of an exit."""
        if self.up:
            self.runtime.running()  # Its answer comes after any such report.
        return self.death() is not None

    def check_alive(self) -> None:
        if how := self.death():
            raise self.crash_error(how)

    def crash_error(self, how: str, when: str = "") -> NotPassed:
        return self.reporter.death_error(how, when, was_ready=self._ready)

    def close(self) -> None:
        self.up = False
        super().close()


def _database_ports(values: Mapping[str, str]) -> list[int]:
    port = values.get("database_port", "")
    return [int(port)] if port.isdigit() else []
