"""A server that is frozen during its boot or when it is ready, and then is one copy at a time."""

import time
from collections.abc import Collection, Sequence
from datetime import datetime

from harness.clock.snapshot import CameToSeededData, NoCopy, TemplateClock
from harness.engine.setup import Setup
from harness.engine.snapshots.observed import ObservedServer
from harness.engine.snapshots.outside import Inputs
from harness.errors import NotPassed
from harness.runtime import describe_status
from harness.runtime.folder_state import SavedFolder, WatchedFolder, versions_under
from harness.runtime.layout import OWN_FOLDER


class SeededTooLate(NoCopy):
    def __init__(self, paths: set[str]) -> None:
        super().__init__(f"its boot reads {min(paths)}, which is seeded, in a way that cannot be stopped")
        self.paths = paths


class NotFrozen(NoCopy):
    def __init__(self, reason: str, inputs: Inputs) -> None:
        super().__init__(reason)
        self.inputs = inputs  # It is no use to try again until they change.


class CommandNotFrozen(NoCopy):
    """A template that runs the seeding command afresh may do."""


class Template(ObservedServer):
    clock: TemplateClock
    _clock_type = TemplateClock

    def __init__(self, setup: Setup, seeded: Collection[str] | None, *, with_command: bool) -> None:
        """Frozen before it uses a `seeded` path. With None it is seeded first, and frozen when ready."""
        self._seeds_each_copy = seeded is not None
        self._with_command = with_command and self._seeds_each_copy and bool(setup.profile.seeding.command)
        self._is_seeding = False
        self.stops_before = set(seeded or ())
        self.copies = 0
        self.is_lost = False
        super().__init__(setup)
        try:
            self._freeze(seeded)
        except BaseException:
            self.close()
            raise

    def _seed(self) -> None:
        if not self._seeds_each_copy:
            self.seeder.seed()

    def _freeze(self, seeded: Collection[str] | None) -> None:
        if self.database and not self.database.can_be_renewed():
            raise NoCopy("its database is outside the scratch folder, under one name for every scenario")
        started, runtime, root = time.time_ns(), self.runtime, self.runtime.path(self.workdir)
        self._fixtures, sources = self._fixture_versions(), runtime.sources(self.values)
        stops = None if seeded is None else [f"{root}/{path}" for path in [*seeded, runtime.COMMAND_INPUT]]
        self.clock.plan_freeze(stops)
        (self.workdir / OWN_FOLDER).mkdir(exist_ok=True)
        watched = WatchedFolder(self.workdir)
        self.launch()
        if self._with_command:
            env = self._command_environment() | self.clock.freezing("command", runtime.path)
            runtime.start_command(self.seeder.command(), self.values, env=env)
        try:
            self.boot()
        except CameToSeededData:
            self._log.collect()
        try:
            self.clock.freeze_server()
        except NoCopy as error:
            inputs = Inputs.of(self._local(self.clock.new_uses()), sources, since=started)
            raise NotFrozen(str(error), inputs) from None
        if self._with_command:
            self._freeze_command()
        uses = self.clock.new_uses()
        self.inputs = Inputs.of(self._local(uses), sources, since=started)
        if effect := self._effect_among(uses):
            raise NotFrozen(effect, self.inputs)
        self._save(self._local(uses), watched.used() - runtime.log_folders())

    def _local(self, uses: set[tuple[str, str]]) -> list[tuple[str, str]]:
        return [(use, path) for use, seen in uses if (path := self.runtime.local_path(seen))]

    def _freeze_command(self) -> None:
        deadline = time.monotonic() + self.setup.profile.server.prepare_seconds
        try:
            while not self.clock.freeze_command():
                if self.runtime.command_has_ended() or time.monotonic() > deadline:
                    raise NoCopy("the seeding command never came to seeded data")
        except NoCopy as error:
            raise CommandNotFrozen(str(error)) from None

    def _save(self, uses: list[tuple[str, str]], also_used: set[str]) -> None:
        self._used = also_used | {path for _, path in uses} | {f"{p}/" for use, p in uses if use == "listed"}
        written = {path for use, path in uses if use == "open to write"}
        open_files = written | {path for use, path in uses if use == "open"}
        store = self.workdir / ".clock" / "saved"
        self._saved = SavedFolder(self.workdir, store, open_files=open_files, written=written)
        self._rewind_runtime = self.runtime.bookmark()
        self._when_frozen = (
            self._ready,
            self._log.bookmark(),
            self.reporter.bookmark(),
            self.clock.watchdog_seconds,
        )

    def _fixture_versions(self) -> object:
        return versions_under({fixture.path.parent for fixture in self.setup.plan.fixtures})

    def has_old_inputs(self) -> bool:
        return self.inputs.have_changed(self.runtime.sources(self.values))

    def has_old_fixtures(self) -> bool:
        return self._fixtures != self._fixture_versions()

    def copy(self, setup: Setup) -> None:
        """It then is that scenario's server, up and perhaps not yet ready. After an error it is lost."""
        self.is_lost = True
        if self.copies:
            self._saved.restore()
        self._rewind_runtime()
        self.clock.rewind()
        if self.meter:
            self.meter.rewind()
        self._ready, rewind_log, rewind_reporter, self.clock.watchdog_seconds = self._when_frozen
        rewind_reporter(setup)
        rewind_log()
        self.hung = False
        if self._seeds_each_copy:
            self._seed_copy(setup)
        self.clock.copy()
        self.copies += 1
        self.is_lost = False

    def _seed_copy(self, setup: Setup) -> None:
        setup.secrets.add(self.values.get("database_password", ""))
        self.setup = setup
        if self.database and self.copies:
            self.database.renew()
        self._is_seeding = True
        try:
            self.seeder = self._new_seeder()
            self.seeder.seed()
        finally:
            self._is_seeding = False
        if too_late := self._seeded_among(self._saved.changes() & self._used):
            raise SeededTooLate(too_late)
        if effect := self.outside_effect():
            raise NotFrozen(effect, self.inputs)

    def _run_command(self, command: Sequence[str], stdin: str) -> str:
        if not (self._is_seeding and self._with_command):
            return super()._run_command(command, stdin)
        try:
            return self.runtime.run_by(self._run_frozen_command, command, stdin=stdin)
        except NotPassed as error:
            raise CommandNotFrozen(f"a copy of the seeding command failed. {error}") from None

    def _run_frozen_command(self) -> str:
        deadline = time.monotonic() + self.setup.profile.server.prepare_seconds
        while (status := self.clock.run_command()) is None:
            if time.monotonic() > deadline:
                return "did not end"
        return describe_status(status)

    def _date(self) -> datetime:
        """Seeding comes before the boot, though game time may have passed before the freeze."""
        return self.clock.start if self._is_seeding else super()._date()

    def _connect_clock(self) -> None:
        if not self.copies or self.is_lost:
            super()._connect_clock()

    def kill(self) -> None:
        self.is_lost = True
        super().kill()

    def discard(self) -> None:
        """Ends the copy. NoCopy if there can be no further one."""
        was_lost, self.is_lost = self.is_lost, True
        if was_lost or self.runtime.death():
            raise NoCopy("one of its processes ended")
        self.clock.discard()
        self.is_lost = False
