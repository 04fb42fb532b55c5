"""The commands that only report: look and show."""

from refserver.character import ATTRIBUTES, Character
from refserver.effects.model import Effect
from refserver.settings import STANDARD_ROUND_SECONDS

EFFECT_LINES = 8  # With the heading and the total, all that a frame holds.


def look(character: Character, _verb: str, target: str) -> None:
    if "Blind" in character.effects:
        character.tell("You cannot see.")
    elif target.lower() in ("dummy", "at dummy"):
        character.world.yard.look(character)
    elif target:
        character.tell("You see no such thing.")
    else:
        place = f"on dungeon level {character.depth}" if character.dungeon else "in the meadow"
        character.tell(f"You are {place}, at {character.x}, {character.y}.")
        for other in character.onlookers():
            if "Hide_in_Shadows" not in other.effects:
                state = "dead" if other.dead else f"HP {other.hits}/{other.max_hits}"
                character.tell(f"{other.name} is here: {state}")


def show(character: Character, _verb: str, topic: str) -> None:
    if topic.lower() == "dummy":
        character.world.yard.look(character)
        return
    sheet = {"effects": _effects, "stats": _stats}.get(topic.lower())
    for line in sheet(character) if sheet else ["You can show effects, stats or dummy."]:
        character.tell(line)


def _effects(character: Character) -> list[str]:
    effects = sorted(character.effects.values(), key=lambda effect: effect.kind.title)
    entries = [
        f"{number}. {effect.kind.title} ({effect.amount}) [{_time_left(effect)}]"
        for number, effect in enumerate(effects, 1)
    ]
    per_line = 1 + max(len(entries) - 1, 0) // EFFECT_LINES
    lines = ["  ".join(entries[start : start + per_line]) for start in range(0, len(entries), per_line)]
    return ["Spell Effect (Amount) [Time Remaining]:", *lines, f"Total = {len(entries)}"]


def _time_left(effect: Effect) -> str:
    if effect.duration < 0:
        return "permanent"
    # In standard rounds, so that the text is the same when the server runs fast.
    seconds = effect.duration * STANDARD_ROUND_SECONDS
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"


def _stats(character: Character) -> list[str]:
    stats = character.stats
    attributes = [
        f"{name.capitalize()}: {stats[name]} ({stats['temporary ' + name]:+})" for name in ATTRIBUTES
    ]
    gold = character.world.database.query("SELECT gold FROM Player WHERE playerID = ?", character.id)[0][0]
    return [
        f"{character.name}, level {character.level} {character.profession}"
        f"  Age: {character.age}  Gold: {gold}",
        f"Max HP: {character.max_hits}  Max stamina: {character.max_stamina}  Max mana: {character.max_mana}",
        "  ".join(attributes[:3]),
        "  ".join(attributes[3:]),
        f"Armour class: {stats['armour class']}  Shielding: {stats['shielding']}  Poison: {character.poison}",
        f"Regeneration: {_modifiers(character, 'regeneration')}",
        f"Resistances: {_modifiers(character, 'resistance')}",
        f"Protections: {_modifiers(character, 'protection')}",
    ]


def _modifiers(character: Character, group: str) -> str:
    found = [
        f"{name.split()[0]} {value:+}"
        for name, value in sorted(character.stats.items())
        if value and name.endswith(group)
    ]
    return ", ".join(found) or "none"
