"""One server with its scratch folder, database and clock. It joins packages that do not know each other."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from datetime import datetime

from harness.clock import Clock, RealClock, Refusal, SteppedClock, Wire, date_for_commands, library_folder
from harness.engine.crashes import Reporter
from harness.engine.evidence import nanoseconds
from harness.engine.metering import meter_for
from harness.engine.setup import Setup
from harness.errors import CouldNotTell, Failed, NotPassed
from harness.profile import fill
from harness.runtime import (
    SUCCESS,
    create_runtime,
    database_container,
    describe_status,
    is_crash,
    remove_scratch_folder,
    scratch_folder,
)
from harness.seeding import Database, Seeder, create_database
from harness.timeline import SECOND, LogLine
from harness.wire import Connection

_CLOCK_PORT = "harness_clock"
# A process closes its sockets a moment before its exit status can be had.
_DYING_SECONDS = 0.3
_OUTSIDE_SECONDS = 2
_STILL_DATE_SECONDS = 60  # longer than a seeding command takes, unless it waits for the date to move


class Server:
    _clock_type: type[SteppedClock] = SteppedClock

    def __init__(self, setup: Setup) -> None:
        """Seed the state and lay out the folder. Nothing runs until `boot`."""
        self.setup = setup
        self.up = False  # whether it should be running
        self.hung = False  # it stopped playing rounds, though it looks idle
        self._ready = False
        self._unread: list[LogLine] = []
        self._undated: list[tuple[str, str]] = []
        self._turn = setup.timings().turn
        self._log_turn_ends = 0
        with ExitStack() as cleanup:
            self._lay_out(cleanup)
            self._cleanup = cleanup.pop_all()

    def _lay_out(self, cleanup: ExitStack) -> None:
        setup, profile, settings = self.setup, self.setup.profile, self.setup.settings
        if setup.plan.date and not setup.stepped:
            raise CouldNotTell("Only the stepped clock can give a server another date.")
        self.workdir = scratch_folder()
        cleanup.callback(remove_scratch_folder, self.workdir)
        self.clock: Clock = RealClock()
        if setup.stepped:
            self.clock = self._clock_type(
                seed=settings.seed,
                workdir=self.workdir,
                watchdog_seconds=profile.server.watchdog_seconds,
                start_mid_second=profile.server.start_mid_second,
                one_cpu=profile.server.one_cpu,
                date=setup.plan.date,
            )
            self.clock.on_wait = self._while_waiting
        cleanup.callback(self.clock.close)

        url, server_url, network = settings.database, None, None
        if url is None and profile.database and profile.database.container:
            host = database_container(profile)
            url = host.url
            if settings.runtime == "container":
                server_url, network = host.server_url, host.network
        self.runtime = create_runtime(
            settings.runtime,
            profile,
            workdir=self.workdir,
            project=setup.project,
            mounts=[library_folder()] if setup.stepped else [],
            extra_ports=[_CLOCK_PORT] if setup.stepped else [],
            network=network,
        )
        self.reporter = Reporter(setup, self.runtime, self.clock, self._collect_log)
        # Registered twice: the server must be gone before its database is dropped.
        cleanup.callback(self.runtime.close)
        self.values = {**self.runtime.values, **setup.values()}
        self.meter = meter_for(self.runtime) if settings.line_coverage == "on" else None
        if url is None and profile.database and profile.database.url:
            url = fill(profile.database.url, self.values)
        setup.working_on = "seeding"
        self.database: Database | None = create_database(profile, setup.plan, workdir=self.workdir, url=url)
        if self.database:
            cleanup.callback(self.database.close)
            cleanup.callback(self.runtime.close)
            self.values |= self.database.values(path=self.runtime.path, server_url=server_url)
            setup.secrets.add(self.values.get("database_password", ""))
        setup.working_on = "start"
        self.runtime.prepare(self.values)
        setup.working_on = "seeding"
        self.seeder = self._new_seeder()
        self.seeder.copy_fixtures()
        self._seed()

    def _new_seeder(self) -> Seeder:
        return Seeder(
            self.setup.profile,
            self.setup.plan,
            database=self.database,
            workdir=self.workdir,
            values=self.values,
            date=self._date(),
            run=self._run_command,
        )

    def _seed(self) -> None:
        self.seeder.seed()

    def _date(self) -> datetime:
        return self.clock.date()

    def _run_command(self, command: Sequence[str], stdin: str) -> str:
        return self.runtime.run(command, self.values, stdin=stdin, env=self._command_environment())

    def _command_environment(self) -> dict[str, str]:
        still = min(_STILL_DATE_SECONDS, self.setup.profile.server.prepare_seconds / 2)
        return date_for_commands(self._date(), self.runtime.path, still) if self.setup.stepped else {}

    def own_words(self) -> list[str]:
        """What it may print that another server would not."""
        names = ("workdir", "database_name", "port")
        return [text for name, text in self.values.items() if text and name.partition(".")[0] in names]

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
        self.clock.connect(*self.runtime.address(_CLOCK_PORT))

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
            self.runtime.start(self.values, env={}, sidecar=[])
            return
        launch = self.clock.launch(
            path=self.runtime.path,
            host=self.values["host"],
            port=int(self.values[f"port.{_CLOCK_PORT}"]),
            game_port=int(self.values["port"]),
            awaited_ports=_database_ports(self.values),
        )
        launch.env.update(self.setup.server_env)
        self.runtime.start(self.values, env=launch.env, sidecar=launch.sidecar, launcher=launch.launcher)

    def _is_ready(self) -> bool:
        self._collect_log()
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
        self._collect_log()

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

    def new_log_lines(self) -> list[LogLine]:
        self._collect_log()
        if self.clock.now >= self._log_turn_ends:
            self.runtime.new_turn()
            self._log_turn_ends = self.clock.now + self._turn
        lines, self._unread = self._unread, []
        return lines

    def _collect_log(self) -> None:
        read, self._undated = self._undated + self.runtime.read_log(), []
        if read:
            now = self.clock.now
            lines = [LogLine(now, source, text) for source, text in read]
            self._unread += lines
            self.reporter.note(lines)

    def _while_waiting(self) -> None:
        if self.up and not self._ready:
            self._undated += self.runtime.read_log()  # The clock may have moved, and not yet said so.
            self.check_alive()
        else:
            self.runtime.check_log_size()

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

    def require_database(self, failure: Failed) -> None:
        """A game that has lost its database server is not to blame for what it did next."""
        if self.database and self.database.port is not None:
            try:
                self.database.query("SELECT 1")
            except CouldNotTell:
                raise CouldNotTell(
                    f"The database went away during the scenario, which may be why it failed:\n\n{failure}"
                ) from None

    def close(self) -> None:
        self.up = False
        self._cleanup.close()


def _database_ports(values: Mapping[str, str]) -> list[int]:
    port = values.get("database_port", "")
    return [int(port)] if port.isdigit() else []
