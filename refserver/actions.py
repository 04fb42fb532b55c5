"""What a character can do."""

from refserver import meadow
from refserver.character import Character
from refserver.effects import lifecycle

DIRECTIONS = {
    **dict.fromkeys(("n", "north"), (0, -1)),
    **dict.fromkeys(("s", "south"), (0, 1)),
    **dict.fromkeys(("e", "east"), (1, 0)),
    **dict.fromkeys(("w", "west"), (-1, 0)),
    **dict.fromkeys(("ne", "northeast"), (1, -1)),
    **dict.fromkeys(("nw", "northwest"), (-1, -1)),
    **dict.fromkeys(("se", "southeast"), (1, 1)),
    **dict.fromkeys(("sw", "southwest"), (-1, 1)),
}
# Effect -> amount and duration.
DRINKS = {"Balm": (20, 3), "Ale": (1, 3), "Beer": (1, 3), "Coffee": (4, 3), "Water": (1, 3), "Wine": (1, 3)}
ROUNDS_OF_WEAKNESS = 12


def say(character: Character, _verb: str, words: str) -> None:
    if "Silence" in character.effects:
        character.tell("You have been silenced and are unable to speak.")
    elif not words:
        character.tell("Say what?")
    else:
        character.tell(f"You say: {words}")
        for listener in character.onlookers():
            listener.tell(f"{character.name} says: {words}")


def drink(character: Character, _verb: str, name: str) -> None:
    effect = name.capitalize()
    if effect not in DRINKS:
        character.tell(f"You can drink: {', '.join(DRINKS).lower()}.")
        return
    character.tell(f"You drink a bottle of {effect.lower()}.")
    character.show(f"drinks a bottle of {effect.lower()}.")
    lifecycle.add(character, effect, *DRINKS[effect])


def rest(character: Character, verb: str, _rest: str) -> None:
    if character.dead:
        _resurrect(character)
    elif _held_fast(character):
        return
    elif "Contagion" in character.effects:
        character.tell(f"You are too ill to {verb}.")
    else:
        character.posture = "resting" if verb == "rest" else "meditating"
        character.tell(f"You are {character.posture}.")


def quit_game(character: Character, _verb: str, _rest: str) -> None:
    if character.recently_hurt and not character.dead:
        character.tell("You must wait three rounds after taking damage to quit.")
    else:
        character.session.quit_game(character)


def walk(character: Character, direction: str, _rest: str) -> None:
    if _held_fast(character):
        return
    right, down = DIRECTIONS[direction]
    tile = character.dungeon.tile if character.dungeon else meadow.tile
    if tile(character.x + right, character.y + down) == meadow.FLOOR:
        character.x += right
        character.y += down
    else:
        character.tell("Something blocks your way.")


def flee(character: Character) -> None:
    import random

    character.posture = ""
    walk(character, random.choice(list(DIRECTIONS)), "")


def take_stairs(character: Character, verb: str, _rest: str) -> None:
    from refserver.areas import dungeon

    if verb == "up" and character.depth <= 0:
        character.tell("There is only sky above you.")
    elif not _held_fast(character):
        dungeon.go_to(character, character.depth + (1 if verb == "down" else -1))


def _held_fast(character: Character) -> bool:
    if "Ensnare" in character.effects:
        character.tell("You are ensnared and cannot move!")
        return True
    return False


def _resurrect(character: Character) -> None:
    character.dead = False
    character.stamina = 1
    character.set_hits(1, "resurrection")
    character.tell("You've gained the attention of a passing Ghod!")
    for weakness in ("The_Withering", "Drudgery"):
        lifecycle.add(character, weakness, 1, ROUNDS_OF_WEAKNESS)
