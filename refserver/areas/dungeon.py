"""The dungeon: a new random level at each stair, and a hive on two of them."""

import random

from refserver import log, meadow
from refserver.character import Character

SIZE = 110
HIVE_DEPTHS = (15, 19)
MONSTERS_PER_HIVE = 40
ROCK_BELOW = 32  # Of a random byte for each cell, so one cell in eight is rock.
HIVE, MONSTER = "H ", "m "

Place = tuple[int, int]


def on_map(x: int, y: int) -> bool:
    return 0 <= x < SIZE and 0 <= y < SIZE


def monster_fits(x: int, y: int) -> bool:
    return on_map(x, y)


class Level:
    def __init__(self, depth: int) -> None:
        self._ground = bytearray(random.randbytes(SIZE * SIZE))
        self.stairs = _random_place()
        self._dig(*self.stairs)
        self.hive = _random_place() if depth in HIVE_DEPTHS else None
        self.monsters = _swarm(self.hive, radius=depth) if self.hive else set()

    def tile(self, x: int, y: int) -> str:
        if not on_map(x, y):
            return meadow.WALL
        if (x, y) == self.hive:
            return HIVE
        if (x, y) in self.monsters:
            return MONSTER
        return meadow.WALL if self._ground[_index(x, y)] < ROCK_BELOW else meadow.FLOOR

    def stir_monsters(self) -> None:
        """They keep to their posts, and gnaw away the rock that they stand in."""
        for x, y in self.monsters:
            self._dig(x, y)

    def _dig(self, x: int, y: int) -> None:
        self._ground[_index(x, y)] = ROCK_BELOW


def go_to(character: Character, depth: int) -> None:
    character.depth = depth
    if depth == 0:
        character.dungeon = None
        character.x, character.y = meadow.START
        character.tell("You are back in the meadow.")
        return
    level = character.dungeon = Level(depth)
    character.x, character.y = level.stairs
    character.tell(f"You are on dungeon level {depth}.")
    if level.hive:
        x, y = level.hive
        character.tell("You hear the hum of a hive.")
        log.write("Dungeon", f"Level {depth} has a hive at {x}, {y} with {len(level.monsters)} monsters.")


def _index(x: int, y: int) -> int:
    if not on_map(x, y):
        raise IndexError(f"{x}, {y} is outside the {SIZE} x {SIZE} map")
    return y * SIZE + x


def _random_place() -> Place:
    return random.randrange(SIZE), random.randrange(SIZE)


def _swarm(hive: Place, radius: int) -> set[Place]:
    span = range(-radius, radius + 1)
    around = [
        (hive[0] + right, hive[1] + down)
        for right in span
        for down in span
        if 0 < right * right + down * down <= radius * radius
    ]
    return {place for place in random.sample(around, MONSTERS_PER_HIVE) if monster_fits(*place)}
