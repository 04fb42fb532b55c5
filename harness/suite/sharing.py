"""Decides which scenarios share a server, by rehearsing their seeding steps."""

from collections.abc import Hashable, Iterable, Mapping
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from harness.errors import NotPassed
from harness.game import Game
from harness.game.sharing import Loan, SharedServer, world_of
from harness.suite.attempt import new_game
from harness.suite.matching import Steps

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
            setup = game._setup
            if not setup.profile.server.shared or setup.settings.runtime == "attach":
                return
            if OWN_SERVER not in scenario.effective_tags and _rehearse(scenario, game, steps):
                world = world_of(setup)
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


def _rehearse(scenario: Any, game: Game, steps: Steps) -> bool:
    """Only the library's steps are rehearsed: a project's own may do things that must not happen twice."""
    for step in scenario.all_steps:
        meaning = steps.meaning(step)
        if meaning.problem or (meaning.entry and meaning.entry.own_server):
            return False
        if meaning.entry and meaning.entry.seeds:
            try:
                meaning.match.func(SimpleNamespace(game=game, table=step.table), **meaning.values)
            except NotPassed:
                return False
    # Raw rows can refer to characters and to each other, in ways that renaming would break.
    return not game._setup.plan.rows
