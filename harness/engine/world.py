"""One scenario's server, clock and clients."""

from harness.engine.check_log import CheckLog
from harness.engine.provider import ServerLease
from harness.engine.setup import Setup
from harness.engine.stage import Stage
from harness.engine.watch import Watch
from harness.errors import Failed
from harness.timeline import Timeline


class World:
    def __init__(self, setup: Setup, lease: ServerLease | None = None) -> None:
        self.setup = setup
        self.lease = lease or ServerLease()
        profile = setup.profile
        self.timeline = Timeline(
            settings=setup.settings.as_text(),
            screen=(profile.connection.columns, profile.connection.rows),
            explained=sorted({cause.vital for cause in profile.log.causes.values()}),
        )
        self.checks = CheckLog(self.timeline)
        self.watch = Watch(profile)
        self.stage: Stage | None = None

    def check_excuses(self, failure: Failed) -> None:
        """Raises `CouldNotTell` if the game failed for want of its database."""
        if self.stage:
            self.stage.server.require_database(failure)

    def hide_secrets(self) -> None:
        for visit in self.timeline.visits:
            for turn in visit.turns:
                self.setup.secrets.hide_in(turn)

    def close(self) -> None:
        stage, self.stage = self.stage, None
        if stage is None:
            return
        try:
            stage.hang_up()
            self.hide_secrets()
        finally:
            self.lease.give_back(self.timeline)
