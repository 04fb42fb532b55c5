"""When things happen: the round, and the order of a character's turn within it."""

from __future__ import annotations

from refserver import commands, regeneration
from refserver.effects import lifecycle

TYPE_CHECKING = False
if TYPE_CHECKING:
    from refserver.character import Character
    from refserver.timers import Timer
    from refserver.world import World


class Rounds:
    """One timer for everything. It runs only while somebody plays, so the first in gets a whole round."""

    def __init__(self, world: World) -> None:
        self.world = world
        self._timer: Timer | None = None

    def loaded(self, character: Character) -> None:
        """Nothing is timed before the character enters the game."""

    def entered(self, character: Character) -> None:
        if self._timer is None:
            self._timer = self.world.timers.every(self.world.round_ns, self.play)

    def left(self, character: Character) -> None:
        if self._timer and not self.world.players:
            self.world.timers.cancel(self._timer)
            self._timer = None

    def play(self) -> None:
        self.world.round += 1
        for character in tuple(self.world.players):
            character.turn += 1
            if character.dungeon:
                character.dungeon.stir_monsters()
            commands.run_queued(character)
            if character.in_game:
                self.after_command(character)
        # Frames come last, so that each shows what every character did in this round.
        for character in self.world.players:
            character.session.draw()

    def after_command(self, character: Character) -> None:
        lifecycle.tick_all(character)
        regeneration.rest(character)
        if regeneration.is_third_round(character.turn):
            regeneration.third_round(character)
