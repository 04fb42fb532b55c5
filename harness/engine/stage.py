"""Moves game time for all the players of a scenario, and looks at what each instant brought."""

from collections.abc import Callable

from harness.engine.server import Server
from harness.engine.session import Session
from harness.engine.watch import Watch
from harness.errors import CouldNotTell, Failed, NotPassed
from harness.seeding import Database
from harness.timeline import SECOND, Timeline, Turn, Visit
from harness.wire import Connection

_BIND_PATIENCE = 5 * SECOND
_LONGEST_REAL_WAIT = SECOND // 10  # between two looks at the log and the processes


class Stage:
    def __init__(self, server: Server, timeline: Timeline, watch: Watch) -> None:
        self.server = server
        self.timeline = timeline
        self.watch = watch
        self.setup = server.setup
        self.timings = server.setup.timings()
        self.sessions: list[Session] = []
        self.crash: str | None = None  # how the server died, where a step expects it to

    @property
    def now(self) -> int:
        return self.server.clock.now

    @property
    def wires(self) -> list[Connection]:
        return [session.connection for session in self.sessions if session.open]

    @property
    def database(self) -> Database:
        if self.server.database is None:
            raise CouldNotTell("The profile has no [database] to look in.")
        return self.server.database

    def connect(self, player: str, character: str) -> Session:
        if not self.server.up:
            raise CouldNotTell(f'"{player}" cannot connect: the server is not running.')
        visit = Visit(player)
        session = Session(self._open_connection(), visit, character, self.setup, self.timings, self.now)
        self.timeline.visits.append(visit)
        self.sessions.append(session)
        self.settle()
        return session

    def _open_connection(self) -> Connection:
        host, port = self.server.runtime.address()
        limit = self.now + _BIND_PATIENCE
        while True:
            try:
                return Connection(host, port, self.setup.profile)
            except ConnectionRefusedError as error:
                # Some servers print their ready line just before they bind.
                if self.now >= limit:
                    raise CouldNotTell(
                        f"Cannot connect to {host}:{port}: {error.strerror or error}. "
                        f"Does the server listen on {{port}}?{self.server.last_lines()}"
                    ) from None
            self.pass_time(SECOND // 50)

    def send(self, session: Session, command: str, *, aside: bool = False) -> None:
        self._send(session, command, aside=aside)
        self.settle()

    def _send(self, session: Session, command: str, *, aside: bool) -> None:
        now = self.now
        session.send(command, now, aside=aside)
        for other in self.sessions:
            other.note_command(now, own=other is session)

    def settle(self) -> None:
        """Let the server finish what it is doing, with no game time passing."""
        self._step(None)

    def catch_up(self) -> None:
        """Give the server the time to act on every command, before a look at its log or database."""
        self.settle()
        for session in self.sessions:
            self.await_answer(session)

    def await_answer(self, session: Session) -> None:
        """Wait as long as a free command's reply may take, unless the last command has had one."""
        last = session.aside

        def answered() -> bool:
            heard = self.timings.stepped and last.last_text_at is not None
            return last.command is None or last.prompted or heard or not session.open or not self.server.up

        self.run_until(answered, last.sent_at + self.timings.reply - self.now)

    def notice_death(self) -> None:
        """One process of several can end without closing any connection."""
        if self.server.has_died():
            self._look()

    def pass_time(self, span: int) -> None:
        self.run_until(lambda: False, span)

    def run_until(self, done: Callable[[], object], patience: int) -> bool:
        limit = self.now + patience
        while not done():
            if self.now >= limit:
                self.notice_death()
                return bool(done())
            self._step(min([limit, *(due for session in self.sessions if (due := session.due) is not None)]))
        return True

    def _step(self, until: int | None) -> None:
        if until is not None and not self.timings.stepped:
            until = min(until, self.now + _LONGEST_REAL_WAIT)
        self._move_clock(until)
        while self._look():
            self._move_clock(None)

    def _move_clock(self, until: int | None) -> None:
        clock = self.server.clock
        if clock.stepped and not self.server.up:
            if until is not None:
                raise CouldNotTell("No game time can pass: the server is not running.")
            for wire in self.wires:
                wire.drain()
            return
        try:
            if until is None:
                clock.settle(self.wires)
            else:
                clock.advance(max(until, clock.now), self.wires)
        except NotPassed as error:
            self._file_log()
            if how := self.server.death(suspected=True):
                raise self.server.obituary(how, self._when()) from None
            raise type(error)(f"{error}{self.server.last_lines()}") from None

    def _look(self) -> bool:
        """File what came, and raise what went wrong. Returns whether a command had to be sent."""
        when, now = self._when(), self.now
        dropped = any(not session.open and not session.leaving for session in self.sessions)
        death = self.server.death(suspected=dropped)
        error = self._file_log()
        sent = False
        ended: list[Turn] = []
        for session in self.sessions:
            session.take_in(now)
            command = session.on_time(now) if session.open else None
            if command is not None:
                self._send(session, command, aside=True)
                sent = True
            ended += session.ended_turns
            session.ended_turns.clear()
            if not session.open:
                session.close()
        self.sessions = [session for session in self.sessions if session.open]
        if death and self.watch.crash_allowed:
            self.crash = death
            self.server.kill()
        elif death:
            raise self.server.obituary(death, when)
        if error:
            raise Failed(f"The server logged an error{when}:\n\n  {error}{self._aftermath()}")
        for turn in ended:
            self.watch.check_turn(turn, lambda sql: self.database.query(sql))
        return sent

    def _file_log(self) -> str | None:
        lines = self.server.new_log_lines()
        if not lines:
            return None
        self.timeline.log += lines
        for session in self.sessions:
            self.watch.place(lines, session)
        error = self.watch.first_error(lines)
        return error.text if error else None

    def _aftermath(self) -> str:
        """A warning is often the first sign of a crash, so look a little further where that is free."""
        clock = self.server.clock
        if clock.stepped and self.server.up:
            limit = clock.now + self.timings.turn + self.timings.slack
            try:
                while clock.now < limit and not self.server.death():
                    clock.advance(limit, self.wires)
            except NotPassed:
                pass  # The error that is being reported came first.
        closed = any(not session.open for session in self.sessions)
        how = self.server.death(suspected=closed)
        self._file_log()
        return (f"\n\nWithin a turn of that, it {how}." if how else "") + self.server.last_lines()

    def _when(self) -> str:
        playing = [session for session in self.sessions if session.turns.entering]
        return f" on turn {playing[0].turns.current.number}" if playing else ""

    def hang_up(self) -> None:
        for session in self.sessions:
            session.close()
