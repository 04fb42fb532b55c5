"""A fresh boot that notes what seeding writes, and what the server does outside its scratch folder."""

import os
import time
from collections.abc import Collection

from harness.clock.snapshot import ObservingClock
from harness.engine.server import Server
from harness.engine.setup import Setup
from harness.engine.snapshots.outside import outside_effect
from harness.runtime import ManagedRuntime
from harness.runtime.folder_state import FolderState
from harness.runtime.layout import OWN_FOLDER


class ObservedServer(Server):
    clock: ObservingClock
    runtime: ManagedRuntime
    seeded: set[str]  # relative to the scratch folder
    _clock_type: type[ObservingClock] = ObservingClock

    def __init__(self, setup: Setup) -> None:
        self._since = time.time_ns()
        super().__init__(setup)

    def _seed(self) -> None:
        (self.workdir / OWN_FOLDER).mkdir(exist_ok=True)
        before = FolderState(self.workdir)
        self.seeder.seed()
        self.seeded = self._seeded_among(before.changes())

    def _seeded_among(self, changes: set[str]) -> set[str]:
        paths = {path.removeprefix(f"{self.workdir}/") for path in changes}
        return {path for path in paths if path.partition(os.sep)[0] != OWN_FOLDER}

    def _command_environment(self) -> dict[str, str]:
        return super()._command_environment() | self.clock.observing(self.runtime.path)

    def outside_effect(self) -> str:
        """Since the last call. It completes "The server cannot be copied, because"."""
        return self._effect_among(self.clock.new_uses())

    def _effect_among(self, uses: Collection[tuple[str, str]]) -> str:
        since, self._since = self._since, time.time_ns()
        ports = [text for name, text in self.values.items() if name.partition(".")[0].endswith("port")]
        return outside_effect(uses, self.runtime.local_path, ports, since)
