"""A loaded character, and the only ways in which its HP changes."""

from __future__ import annotations

from collections import Counter

from refserver import log

TYPE_CHECKING = False
if TYPE_CHECKING:
    from refserver.areas.dungeon import Level
    from refserver.effects.model import Effect
    from refserver.session import Session

ATTRIBUTES = ("strength", "dexterity", "intelligence", "wisdom", "constitution", "charisma")
BASE_ARMOUR_CLASS = 10
ROUNDS_TO_RECOVER = 3
SIGHT = 3
MESSAGES_PER_FRAME = 10


class Character:
    # Filled from the Player row.
    id: int
    name: str
    profession: str
    level: int
    experience: int
    hits: int
    base_max_hits: int
    hits_adjustment: int
    hits_doctored: int
    stamina: int
    max_stamina: int
    mana: int
    max_mana: int
    dead: bool
    stunned: int
    poison: int
    age: int
    x: int
    y: int
    depth: int

    def __init__(self, session: Session) -> None:
        self.session = session
        self.world = session.world
        self.stats = Counter({"armour class": BASE_ARMOUR_CLASS})
        self.effects: dict[str, Effect] = {}
        self.in_game = False
        self.turn = 0
        self.last_hurt_turn: int | None = None
        self.posture = ""  # Or "resting", or "meditating".
        self.queue: list[str] = []
        self.messages: list[str] = []
        self.dungeon: Level | None = None

    @property
    def max_hits(self) -> int:
        return self.base_max_hits + self.hits_adjustment + self.hits_doctored

    @property
    def recently_hurt(self) -> bool:
        return self.last_hurt_turn is not None and self.turn - self.last_hurt_turn <= ROUNDS_TO_RECOVER

    def tell(self, message: str) -> None:
        if self.in_game:
            self.messages.append(message)
            del self.messages[:-MESSAGES_PER_FRAME]
        else:
            self.session.say(message)

    def onlookers(self) -> list[Character]:
        return [other for other in self.world.players if other is not self and other.is_near(self)]

    def is_near(self, other: Character) -> bool:
        on_the_surface = self.depth == other.depth == 0  # Each character has a dungeon of its own.
        return on_the_surface and max(abs(self.x - other.x), abs(self.y - other.y)) <= SIGHT

    def show(self, action: str) -> None:
        for onlooker in self.onlookers():
            if "Blind" not in onlooker.effects:
                onlooker.tell(f"{self.name} {action}")

    def set_hits(self, hits: int, cause: str) -> None:
        if change := hits - self.hits:
            self.hits = hits
            log.write("Hits", f"round {self.world.round}: {self.name} {cause} {change:+} = {hits}")

    def heal(self, amount: int, cause: str) -> None:
        if amount > 0 and self.hits < self.max_hits and not self.dead:
            self.set_hits(min(self.hits + amount, self.max_hits), cause)

    def hurt(self, amount: int, cause: str) -> None:
        if amount <= 0 or self.dead:
            return
        self.set_hits(max(self.hits - amount, 0), cause)
        self.last_hurt_turn = self.turn
        self.posture = ""
        if self.hits == 0:
            self._die(cause)

    def _die(self, cause: str) -> None:
        self.dead = True
        self.stamina = self.poison = self.stunned = 0
        self.effects.pop("Balm", None)
        self.tell(f"You have died from {cause}.")
        self.tell("You have been slain!")
        self.show("falls dead.")
