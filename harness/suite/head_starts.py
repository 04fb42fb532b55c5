"""Boots the next scenario's server while this one plays, where the profile has `server.start_ahead`."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

from harness.engine.head_start import HeadStart
from harness.errors import NotPassed
from harness.game.game import world_of
from harness.suite.attempt import new_game
from harness.suite.matching import Steps
from harness.suite.rehearsal import rehearse


class HeadStarts:
    def __init__(
        self, scenarios: Sequence[Any], settings: Mapping[str, str], project: Path, steps: Steps
    ) -> None:
        self._following = {id(this): following for this, following in pairwise(scenarios)}
        self._settings, self._project, self._steps = settings, project, steps
        self._started: dict[int, HeadStart] = {}
        self._current: HeadStart | None = None

    def take(self, scenario: Any) -> HeadStart | None:
        """The scenario's own server, if it has been started. Starts the next one's."""
        if self._current:
            self._current.close()  # Its scenario may have failed before it got to use it.
        self._current = self._started.pop(id(scenario), None)
        following = self._following.get(id(scenario))
        # A project's own step could change what the next server will read.
        if following is not None and self._is_plain(scenario) and self._is_plain(following):
            try:
                self._current = self._current or self._start(scenario)
                if started := self._current and self._start(following):
                    self._started[id(following)] = started
            except (NotPassed, OSError):
                self._following.clear()  # Each scenario meets the problem by itself, and reports it.
        return self._current

    def close(self) -> None:
        for started in filter(None, [self._current, *self._started.values()]):
            started.close()

    def _is_plain(self, scenario: Any) -> bool:
        return all(self._steps.meaning(step).entry for step in scenario.all_steps)

    def _start(self, scenario: Any) -> HeadStart | None:
        game = new_game(self._settings, self._project)
        setup, server = world_of(game).setup, world_of(game).setup.profile.server
        allowed = (
            server.start_ahead and not server.shared and setup.stepped and setup.settings.runtime == "process"
        )
        one_database = setup.profile.database and setup.profile.database.overwrite_existing
        if not allowed or one_database:
            self._following.clear()
            return None
        return HeadStart(setup) if rehearse(scenario.all_steps, game, self._steps.meaning) else None
