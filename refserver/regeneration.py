"""Resting, and the event of every third round."""

from refserver.character import Character

FIRST_THIRD_ROUND = 2


def is_third_round(turn: int) -> bool:
    return turn % 3 == FIRST_THIRD_ROUND % 3


def third_round(character: Character) -> None:
    if character.dead:
        return
    if "Contagion" not in character.effects:
        character.heal(_rate(character, "hits"), "third round")
        if character.hits >= character.max_hits:
            _restore_stamina(character, _rate(character, "stamina"))
        _restore_mana(character, _rate(character, "mana"))
    if character.poison > 0:
        _suffer_poison(character)


def rest(character: Character) -> None:
    cause = "juvenis" if "Juvenis" in character.effects else character.posture
    if not cause or character.dead or character.recently_hurt or "Contagion" in character.effects:
        return
    factor = 1 if cause == "resting" else 2
    character.heal(factor * _rate(character, "hits"), cause)
    _restore_stamina(character, factor * _rate(character, "stamina"))
    _restore_mana(character, factor * _rate(character, "mana"))


def _rate(character: Character, vital: str) -> int:
    return max(1 + character.stats[f"{vital} regeneration"], 0)


def _restore_stamina(character: Character, amount: int) -> None:
    if character.stamina < character.max_stamina:
        character.stamina = min(character.stamina + amount, character.max_stamina)


def _restore_mana(character: Character, amount: int) -> None:
    if character.mana < character.max_mana:
        character.mana = min(character.mana + amount, character.max_mana)


def _suffer_poison(character: Character) -> None:
    level = character.poison
    character.poison -= 1
    if character.poison:
        character.tell("An involuntary tremor runs up and down your spine.")
    else:
        character.tell("You shiver as the poison runs its course.")
    character.hurt(level, "poison")
