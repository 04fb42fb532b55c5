"""A server before it runs: its scratch folder, clock, runtime and database, laid out and seeded."""

from collections.abc import Sequence
from contextlib import ExitStack
from datetime import datetime

from harness.clock import Clock, RealClock, SteppedClock, date_for_commands, library_folder
from harness.engine.metering import meter_for
from harness.engine.setup import Setup
from harness.errors import CouldNotTell, Failed
from harness.profile import fill
from harness.runtime import create_runtime, database_container, remove_scratch_folder, scratch_folder
from harness.seeding import Database, Seeder, create_database

CLOCK_PORT = "harness_clock"
_STILL_DATE_SECONDS = 60  # longer than a seeding command takes, unless it waits for the date to move


class Installation:
    _clock_type: type[SteppedClock] = SteppedClock

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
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
            extra_ports=[CLOCK_PORT] if setup.stepped else [],
            network=network,
        )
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
        self._cleanup.close()
