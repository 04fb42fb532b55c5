"""One scenario's server, clock and clients. It moves game time, and tells the evidence what came."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Concatenate, ParamSpec, TypeVar

from harness.coverage import Coverage
from harness.engine.check_log import CheckLog
from harness.engine.client import Client
from harness.engine.evidence import Evidence, Sought, nanoseconds
from harness.engine.evidence.commands import Proof
from harness.engine.evidence.players import OUTSTANDING
from harness.engine.invariants import Invariants
from harness.engine.log import Log
from harness.engine.provider import ServerLease
from harness.engine.server import Server
from harness.engine.setup import Setup
from harness.engine.time_keeper import Request, TimeKeeper
from harness.engine.wanted import Wanted
from harness.errors import CouldNotTell, Failed, NotPassed
from harness.seeding import Database
from harness.timeline import SECOND, Timeline, Visit
from harness.values import Value
from harness.wire import Connection

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_BIND_PATIENCE = 5 * SECOND
_LONGEST_REAL_WAIT = SECOND // 10  # between two looks at the log and the processes
_EXCERPT = 600


class World:
    # Set by the first start, as a seeding step may change the length of a turn.
    server: Server
    evidence: Evidence
    _time: TimeKeeper

    def __init__(self, setup: Setup, lease: ServerLease | None = None) -> None:
        profile = setup.profile
        self.setup = setup
        self.lease = lease or ServerLease()
        self.timeline = Timeline(
            settings=setup.settings.as_text(),
            screen=(profile.connection.columns, profile.connection.rows),
            explained=sorted({cause.vital for cause in profile.log.causes.values()}),
            coverage=Coverage() if setup.settings.line_coverage == "on" else None,
        )
        self.checks = CheckLog(self.timeline)
        self.log = Log(profile.log, lambda text: self.server.reporter.heads.is_head(text))
        self.invariants = Invariants(profile, lambda sql: self.database.query(sql))
        self.clients: list[Client] = []  # those that are open
        self.remembered: dict[str, str] = {}
        self.to_remember: set[str] = set()  # the names that the scenario's steps give
        self.started = False
        self.before_time_moves: Callable[[], None] | None = None  # `debug` holds the game in it
        self.crash_allowed = False
        self.crash: str | None = None  # how the server died, where a step expects it to

    def perform(
        self,
        work: Callable[Concatenate["World", Arguments], Result],
        *arguments: Arguments.args,
        **keywords: Arguments.kwargs,
    ) -> Result:
        """The API's one way into the engine. A failure gets to say which commands were outstanding."""
        earlier = self.evidence.outstanding() if self.started else []
        try:
            return work(self, *arguments, **keywords)
        except NotPassed as error:
            note = (
                self.evidence.describe(dict.fromkeys(earlier + self.evidence.outstanding()))
                if self.started
                else ""
            )
            text = str(error)
            if note and self.server.up and not self.server.hung:
                text += self.server.reporter.of_silence(text, self.timings.patience + self.timings.turn)
            error.args = (self.setup.secrets.mask(text if OUTSTANDING in text else text + note),)
            raise

    # What the API asks, to check the order of steps

    @property
    def running(self) -> bool:
        return self.started and self.server.up

    def wanted(self, value: Wanted | Value) -> Wanted:
        return Wanted.of(value)

    def has_entered(self, client: Client) -> bool:
        return client.record.turns.entered

    def has_acted(self, client: Client) -> bool:
        return client.record.count.looks_at_the_present

    def is_connected(self, client: Client) -> bool:
        self.wait_until(self.evidence.replied_by)  # The last command may be about to close it.
        return client.open

    # The server

    def start(self) -> None:
        if not self.started:
            self.server = self.lease.take(self.setup)
            self._time = TimeKeeper(self.server, self._ask_clock)
            self.setup.secrets, self.timings = self.server.setup.secrets, self.server.setup.timings()
            self.evidence, self.started = Evidence(self.setup.profile, self.timings), True
        self.server.reporter.last_command = None
        try:
            self.server.boot()
        except NotPassed:
            self._read_log()
            raise
        self.settle()
        self.pass_time(nanoseconds(self.setup.settings.phase))

    def stop(self, *, kill: bool) -> None:
        self.evidence.on_action(self.now)
        for client in self.clients:
            client.left = client.record.leaving = True
        try:
            self.server.kill() if kill else self.server.stop(self._wires)
        finally:
            self._read_log(while_stopping=True)
        self.settle()
        self.hang_up_all()

    @property
    def database(self) -> Database:
        if self.server.database is None:
            raise CouldNotTell("The profile has no [database] to look in.")
        return self.server.database

    def check_excuses(self, failure: Failed) -> None:
        """Raises `CouldNotTell` if the game failed for want of its database."""
        if self.started:
            self.server.require_database(failure)

    def close(self) -> None:
        if self.started:
            try:
                if self.server.meter:  # Before the players leave, which the server would see at its own pace.
                    self.timeline.coverage = self.server.meter.take()
                self.hang_up_all()
                self.hide_secrets()
            finally:
                self.started = False
                self.lease.give_back(self.timeline)

    # Clients

    def connect(self, player: str, values: dict[str, str]) -> Client:
        connection, visit = self._open_connection(), Visit(player)
        client = Client(connection, self.evidence.connected(visit, self.now), self.server.values | values)
        self.timeline.visits.append(visit)
        self.clients.append(client)
        self.settle()
        return client

    def _open_connection(self) -> Connection:
        limit = self.now + _BIND_PATIENCE
        while True:
            try:
                return self.server.connect()
            except ConnectionRefusedError as error:
                # Some servers print their ready line just before they bind.
                if self.now >= limit:
                    host, port = self.server.runtime.address()
                    raise CouldNotTell(
                        f"Cannot connect to {host}:{port}: {error.strerror or error}. "
                        f"Does the server listen on {{port}}?{self.server.last_lines()}"
                    ) from None
            self.pass_time(SECOND // 50)

    def send(self, client: Client, command: str, proof: Proof | None = None) -> None:
        """A player's line. `proof` is what answers it, if not what the profile says."""
        self._take_in(client, flush=True)
        for wire in self._wires:
            wire.allow_renewals()
        self._write(client, command)
        self.server.reporter.note_command(client.name, command, self._when())
        self.evidence.on_command(client.record, command, self.now, proof)
        client.record.turns.current.add_command(command, self.setup.secrets.mask)
        self.settle()

    def send_own(self, client: Client, command: str) -> None:
        self._write(client, command)
        self.evidence.on_sent(client.record, self.now)

    def _write(self, client: Client, command: str) -> None:
        assert client.connection is not None
        self._time.catch_up()
        client.connection.send_line(command)

    def hang_up(self, client: Client, *, reset: bool = False) -> None:
        client.hung_up = client.hung_up or client.open
        if client.connection and client.record.open:
            self._time.catch_up()
            client.connection.close(reset=reset)
            self.evidence.on_closed(client.record, self.now, by_server=not client.hung_up)
        client.record.open = False
        self.clients = [other for other in self.clients if other is not client]

    def hang_up_all(self) -> None:
        for client in self.clients:
            self.hang_up(client)

    @property
    def _wires(self) -> list[Connection]:
        return [client.connection for client in self.clients if client.connection and client.open]

    # Time

    @property
    def now(self) -> int:
        return self.server.clock.now

    def settle(self) -> None:
        """Let the server finish what it is doing, with no game time passing."""
        self._step(None)

    def pass_time(self, span: int) -> None:
        with self.only_waiting():
            self.run_until(lambda: False, span)

    @contextmanager
    def only_waiting(self) -> Iterator[None]:
        """No player acts in it, so turns in which the server has no timer can end without asking it."""
        outer, self._time.may_run_ahead = self._time.may_run_ahead, self.before_time_moves is None
        try:
            yield
        finally:
            self._time.may_run_ahead, was_ahead = outer, self._time.catch_up()
        if was_ahead:
            self._look_until_quiet()

    def wait_until(self, moment: Callable[[], int]) -> None:
        """The moment may change with what comes meanwhile."""
        while self.server.up and (until := moment()) > self.now:
            self._step(until)

    def run_until(self, done: Callable[[], object], patience: int) -> bool:
        limit = self.now + patience
        while not done():
            if self.now >= limit:
                self.notice_death()
                return bool(done())
            self._step(limit)
        return True

    def notice_death(self) -> None:
        """One process of several can end without closing any connection."""
        if self.server.has_died():
            self._look()

    def _step(self, until: int | None) -> None:
        if until is not None:
            if self.before_time_moves:
                self.before_time_moves()
            for client in self.clients:
                held = client.held_since
                due = client.record.due if held is None else held + self.timings.reply
                until = until if due is None else min(until, due)
            until = until if self.timings.stepped else min(until, self.now + _LONGEST_REAL_WAIT)
        self._move_clock(until)
        self._look_until_quiet()

    def _look_until_quiet(self) -> None:
        while self._look():
            self._move_clock(None)

    def _move_clock(self, until: int | None) -> None:
        if self.server.up or not self.server.clock.stepped:
            self._time.move(until)
        elif until is not None:
            why = f"{self.crash}{self._when()}, before the step that expects it" if self.crash else ""
            raise CouldNotTell(f"No game time can pass: the server {why or 'is not running'}.")
        else:
            for wire in self._wires:
                wire.drain()

    def _ask_clock(self, request: Request) -> None:
        try:
            request(self._wires)
        except NotPassed as error:
            self._read_log()
            if how := self.server.death(suspected=True):
                raise self.server.crash_error(how, self._when()) from None
            raise type(error)(self.server.reporter.explain(error)) from None

    def _look(self) -> bool:
        """File what came, and raise what went wrong. Returns whether a command had to be sent."""
        when, now, clients = self._when(), self.now, self.clients
        death = self.server.death(suspected=any(not c.open and not c.record.leaving for c in clients))
        if death:
            self._time.catch_up()  # Only that shows the connections as closed.
        self._read_log()
        if self.log.has_new_finding:  # Its end may be on its way, and then the server's.
            is_fatal = self.server.reporter.await_finding()
            death = death or self.server.death(suspected=is_fatal)
            self._read_log()
        for client in clients:
            self._take_in(client, now=now)
        self.evidence.on_time(now)
        due = []
        for client in clients:
            if not client.open:
                self.hang_up(client)
            elif client.held_since is None and (request := client.record.on_time(now)):
                due.append((client, request.command.text))
                self.evidence.on_sent(client.record, now)
        try:
            self._judge(clients, death, when)
        finally:  # Only now, so that an invariant's query finds the server at rest.
            for client, command in due:
                self._time.catch_up()
                if client.open:
                    self._write(client, command)
        return bool(due)

    def _judge(self, clients: list[Client], death: str | None, when: str) -> None:
        if death and self.crash_allowed:
            self.crash = death
            self.log.excuse_fatal_finding()
            self.server.kill()
        elif death:
            raise self.server.crash_error(death, when)
        if self.log.has_new_errors:
            self.require_no_error(when)
        for client in clients:
            self._check_ended_turns(client)

    def _take_in(self, client: Client, *, now: int | None = None, flush: bool = False) -> None:
        now = self.now if now is None else now
        quiet = client.held_since is not None and now >= client.held_since + self.timings.reply
        events, at = client.take(now, flush=flush or quiet)
        if events:
            self.evidence.on_events(client.record, events, at)

    def _check_ended_turns(self, client: Client) -> None:
        turns = client.record.turns
        while turns.ended and client.connection:
            turn = turns.ended.pop(0)
            client.connection.new_turn()
            self.evidence.on_turn_ended(client.record)
            self.invariants.check_turn(turn, client.name, lambda: turns.why_unread(turn.number))  # noqa: B023

    # The log

    def _read_log(self, *, while_stopping: bool = False) -> None:
        if lines := self.server.new_log_lines():
            self.log.add(lines, while_stopping=while_stopping)
            mask = self.setup.secrets.mask
            shown = [
                line if (text := mask(line.text)) == line.text else replace(line, text=text) for line in lines
            ]
            self.timeline.log += shown
            for client in self.clients:
                turn = client.record.turns.current
                turn.log += shown
                turn.changes += self.log.changes(lines, client.values["character"])

    def require_no_error(self, when: str = "", *, unfinished: bool = False) -> None:
        """With `unfinished`, a line with no end is judged too."""
        if self.log.has_new_errors and not self.timings.stepped:
            self.server.clock.advance(self.now + self.timings.jitter // 4, [])  # The rest may be on its way.
            self._read_log()
        if error := self.log.unexcused_error(self.server.unfinished_log() if unfinished else ()):
            raise self.server.reporter.logged_error(error, self.log.since(error), when, self._aftermath)

    def _aftermath(self) -> str | None:
        """A warning is often the first sign of a crash, so look a little further where that is free."""
        clock = self.server.clock
        if clock.stepped and self.server.up:
            limit = clock.now + self.timings.turn + self.timings.slack
            try:
                while clock.now < limit and not self.server.death():
                    clock.advance(limit, self._wires)
            except NotPassed:
                pass  # The error that is being reported came first.
        how = self.server.death(suspected=any(not client.open for client in self.clients))
        self._read_log()
        return how

    # For people

    def sought(self, text: str | re.Pattern[str]) -> Sought:
        return Sought(text, self.setup.profile.connection.columns, self.lease.aliases)

    def excerpt(self, text: str) -> str:
        """A paragraph that shows the end of `text`."""
        shown = self.setup.secrets.mask(text)[-_EXCERPT * 4 :]
        lines = [" ".join(line.split()) for line in shown.splitlines()]
        printable = "\n".join(f"  {''.join(filter(str.isprintable, line))}" for line in lines if line)
        if not printable:
            return "\n\nThe server sent no text."
        return f"\n\nThe server sent:\n{'  ...' * (len(printable) > _EXCERPT)}{printable[-_EXCERPT:]}"

    def hide_secrets(self) -> None:
        for visit in self.timeline.visits:
            for turn in visit.turns:
                self.setup.secrets.hide_in(turn)

    def _when(self) -> str:
        playing = [client.record.turns for client in self.clients if client.record.turns.entering]
        return f" on turn {playing[0].current.number}" if playing else ""
