"""How effects are loaded, added and ticked."""

from __future__ import annotations

from refserver import log
from refserver.effects import catalogue
from refserver.effects.model import BY_ORDINAL, KINDS, Effect

TYPE_CHECKING = False
if TYPE_CHECKING:
    from refserver.character import Character

EMPTY_SLOT = 0
SLOTS = range(1, 21)

catalogue.define_kinds()


def load(character: Character, rows: list[tuple[int, int, int, int]]) -> None:
    effects: dict[str, Effect] = {}
    for slot, ordinal, amount, duration in rows:
        if ordinal == EMPTY_SLOT:
            continue
        kind = BY_ORDINAL.get(ordinal)
        if kind is None:
            log.error(f"{character.name} has the unknown EffectID {ordinal} in slot {slot}.")
        elif kind.name in effects:
            effects[kind.name].replace_unless_weaker(amount, duration)
        else:
            effects[kind.name] = Effect(kind, slot, amount, duration)
    for effect in effects.values():
        _start(character, effect)
        if effect.duration != 0 and not effect.stopped:
            effect.kind.create(character, effect)
    # Added last, so that it cannot take the slot of a row that is still to be loaded.
    if "Permanent_Dexterity" in effects:
        add(character, "Blind", 1, catalogue.ROUNDS_OF_SIDE_EFFECT)


def add(character: Character, name: str, amount: int, duration: int) -> None:
    taken = {effect.slot for effect in character.effects.values()}
    free = [slot for slot in SLOTS if slot not in taken]
    if name in character.effects:
        character.effects[name].replace_unless_weaker(amount, duration)
    elif free:
        _start(character, Effect(KINDS[name], free[0], amount, duration))
    else:
        character.tell("You can bear no more effects.")


def tick_all(character: Character) -> None:
    for effect in sorted(character.effects.values(), key=lambda effect: effect.slot):
        if effect.kind.name not in character.effects:  # An earlier slot has just ended it.
            continue
        if effect.duration > 0:
            effect.duration -= 1
        if effect.duration == 0 and effect.kind.name != "Hide_in_Shadows":
            effect.stop(character)
        else:
            effect.kind.tick(character, effect)


def _start(character: Character, effect: Effect) -> None:
    if effect.duration != 0:
        character.effects[effect.kind.name] = effect
    effect.kind.create_once(character, effect)
    effect.kind.create(character, effect)
