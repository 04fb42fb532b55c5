from typing import Any

from harness.engine.setup import Setup
from harness.game import Game
from harness.game.order import OutOfOrder


class FirstPlayer:
    """ "I", until somebody logs on by name: the character that was added last when "I" first acted."""

    def __init__(self, game: Game, setup: Setup) -> None:
        self._game, self._setup = game, setup
        self._name: str | None = None

    def __getattr__(self, attribute: str) -> Any:
        if self._name is None:
            self._name = next(reversed(self._setup.plan.characters), self._setup.name)
            if self._name is None and attribute != "connect":
                raise OutOfOrder('Nobody has logged on. Add the step: I log on as "NAME"')
            self._name = self._name or "somebody"
        return getattr(self._game.player(self._name), attribute)
