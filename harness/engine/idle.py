"""A world that does nothing, in which the real `Game` checks a scenario's names and order."""

from collections.abc import Callable
from typing import Any

from harness.engine import actions, log_checks, login, repeats
from harness.engine.check_log import RECORD_HINT
from harness.engine.client import Client
from harness.engine.evidence import Record
from harness.engine.wanted import Wanted
from harness.engine.world import World
from harness.errors import CouldNotTell
from harness.timeline import Visit
from harness.values import Value


class IdleWorld(World):
    """What a game would have done is unknown, so it objects only to what is wrong in every game."""

    _up = False
    _just_logged_on: Client | None = None  # and nothing has been done since

    def perform(self, work: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
        self._just_logged_on = arguments[0] if work in (login.log_on, login.enter_game) else None
        if work in (World.start, actions.stay_down, actions.stop_server, log_checks.expect_crash):
            self.started, self._up = True, work in (World.start, actions.stay_down)
            for client in self.clients:
                client.left = True
        elif work in (login.log_off, login.drop_connection):
            arguments[0].left = True
        elif work is repeats.remember:
            self.remembered[arguments[-1]] = "1"  # It serves as a text and as a number.
        elif work is login.connect:
            record = Record(Visit(arguments[0]), self.setup.profile, self.setup.timings(), 0)
            self.clients.append(Client(None, record, {}))
            return self.clients[-1]
        return None

    def wanted(self, value: Wanted | Value) -> Wanted:
        if (wanted := super().wanted(value)).unrecorded:
            raise CouldNotTell(f'The expected value is still "?". {RECORD_HINT}')
        return wanted

    @property
    def running(self) -> bool:
        return self._up

    def has_entered(self, client: Client) -> bool:
        return client.in_game or not login.entering_takes_an_answer(self.setup.profile)

    def has_acted(self, client: Client) -> bool:
        return client is not self._just_logged_on

    def is_connected(self, client: Client) -> bool:
        return client is self._just_logged_on
