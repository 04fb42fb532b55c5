"""Decides which scenarios share a server, by rehearsing their seeding steps."""

from collections.abc import Hashable, Iterable, Mapping
from pathlib import Path
from typing import Any

from harness.engine.sharing import Loan, SharedServer
from harness.errors import NotPassed
from harness.game import Game
from harness.game.game import world_of
from harness.suite.attempt import new_game
from harness.suite.matching import Steps
from harness.suite.rehearsal import rehearse

OWN_SERVER = "own-server"


class SharedServers:
    def __init__(self) -> None:
        self._servers: list[SharedServer] = []
        self._loans: dict[tuple[str, int], Loan] = {}

    def reserve(
        self, scenarios: Iterable[Any], settings: Mapping[str, str], project: Path, steps: Steps
    ) -> None:
        by_world: dict[Hashable, SharedServer] = {}
        for scenario in scenarios:
            try:
                game = new_game(settings, project)
            except NotPassed:
                return  # Each scenario reports it when it runs.
            setup = world_of(game).setup
            if not setup.profile.server.shared or setup.settings.runtime == "attach":
                return
            if _can_share(scenario, game, steps):
                world = setup.world()
                if world not in by_world:
                    by_world[world] = SharedServer(setup)
                    self._servers.append(by_world[world])
                self._loans[scenario.filename, scenario.line] = by_world[world].join(setup)

    def take(self, scenario: Any) -> Loan | None:
        """Each loan serves once: after that its characters are no longer fresh."""
        return self._loans.pop((scenario.filename, scenario.line), None)

    def close(self) -> None:
        while self._servers:
            self._servers.pop().close()


def _can_share(scenario: Any, game: Game, steps: Steps) -> bool:
    entries = (steps.meaning(step).entry for step in scenario.all_steps)
    if OWN_SERVER in scenario.effective_tags or any(entry and entry.own_server for entry in entries):
        return False
    # Raw rows can refer to characters and to each other, in ways that renaming would break.
    return rehearse(scenario.all_steps, game, steps.meaning) and not world_of(game).setup.plan.rows
