"""What all sessions share."""

from __future__ import annotations

import time
from functools import cached_property

from refserver.rounds import Rounds
from refserver.timers import Timers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from refserver.areas.healer import Healer
    from refserver.areas.yard import Yard
    from refserver.character import Character
    from refserver.database import Database
    from refserver.session import Session


class World:
    def __init__(self, database: Database, round_ns: int) -> None:
        self.database = database
        self.round_ns = round_ns
        self.started = time.gmtime()
        self.round = 0
        self.timers = Timers()
        self.rounds = Rounds(self)
        self.sessions: list[Session] = []
        self.players: list[Character] = []

    @cached_property
    def healer(self) -> Healer:
        from refserver.areas.healer import Healer

        return Healer(self.database)

    @cached_property
    def yard(self) -> Yard:
        from refserver.areas.yard import Yard

        return Yard(self.database)

    def enter(self, character: Character) -> None:
        character.in_game = True
        character.turn = 0
        character.last_hurt_turn = None
        self.players.append(character)
        if character.depth > 0 and character.dungeon is None:
            from refserver.areas import dungeon

            dungeon.go_to(character, character.depth)
        if "Ensnare" in character.effects:
            character.tell("You are ensnared and cannot move!")
        self.rounds.entered(character)

    def leave(self, character: Character) -> None:
        character.in_game = False
        character.posture = ""
        character.queue.clear()
        character.messages.clear()
        self.players.remove(character)
        self.rounds.left(character)
