"""The actions of effects that change HP, stamina, mana or the character's condition."""

from refserver import log, professions
from refserver.character import Character
from refserver.effects.model import Effect

OLD_AGE, YOUNG_AGE = 60, 20


def balm(character: Character, effect: Effect) -> None:
    if character.dead:
        effect.stop(character)
        return
    portion = effect.amount // 2
    if "Contagion" in character.effects:
        portion //= 4
    effect.amount -= portion
    if character.hits + portion >= character.max_hits or effect.duration <= 0 or effect.amount <= 0:
        character.set_hits(character.max_hits, "balm")
        effect.stop(character)
    else:
        character.heal(portion, "balm")


def balm_catch_up(character: Character, effect: Effect) -> None:
    character.heal(effect.amount, "balm catch-up")


def acid(character: Character, effect: Effect) -> None:
    if not character.dead:
        character.tell("You have been hit by acid splash!")
        character.hurt(effect.amount + 1, "acid")
    effect.amount //= 2


def venom(character: Character, effect: Effect) -> None:
    character.hurt(effect.amount, "venom")
    effect.amount -= 1
    if effect.amount <= 0:
        effect.stop(character)


def poison(character: Character, effect: Effect) -> None:
    character.poison = effect.amount


def end_poison(character: Character, _effect: Effect) -> None:
    character.poison = 0


def raise_hits(character: Character, effect: Effect) -> None:
    if not character.dead:
        character.set_hits(character.hits + effect.amount, "hits")


def lower_hits(character: Character, effect: Effect) -> None:
    if not character.dead:
        character.set_hits(character.hits - effect.amount, "hits wearing off")


def raise_max_hits(character: Character, effect: Effect) -> None:
    character.base_max_hits += effect.amount


def lower_max_hits(character: Character, effect: Effect) -> None:
    character.base_max_hits -= effect.amount
    character.set_hits(min(character.hits, character.max_hits), "lower maximum")


def raise_max_stamina(character: Character, effect: Effect) -> None:
    character.max_stamina += effect.amount


def lower_max_stamina(character: Character, effect: Effect) -> None:
    character.max_stamina -= effect.amount
    character.stamina = min(character.stamina, character.max_stamina)


def coffee(character: Character, effect: Effect) -> None:
    character.stamina += effect.amount


def fill_mana(character: Character, _effect: Effect) -> None:
    character.mana = character.max_mana


def fill_stamina(character: Character, _effect: Effect) -> None:
    character.stamina = character.max_stamina


def drake_potion(character: Character, effect: Effect) -> None:
    limit = professions.named(character.profession).stamina_per_level * character.level
    character.max_stamina = raised(character.max_stamina, effect.amount, limit)
    character.base_max_hits += effect.amount
    character.heal(character.max_hits - character.hits, "drake potion")
    fill_stamina(character, effect)
    fill_mana(character, effect)


def permanent_mana(character: Character, effect: Effect) -> None:
    limit = professions.named(character.profession).mana_per_level * character.level
    character.max_mana = raised(character.max_mana, effect.amount, limit)
    fill_mana(character, effect)


def wizard_eye(character: Character, _effect: Effect) -> None:
    character.base_max_hits = 3
    character.hits_adjustment = character.hits_doctored = character.mana = character.max_mana = 0
    if not character.dead:
        character.set_hits(3, "wizard eye")


def orc_balm(character: Character, effect: Effect) -> None:
    import random

    character.stunned = random.randint(1, max(effect.amount, 1))


def youth_potion(character: Character, _effect: Effect) -> None:
    if character.age >= OLD_AGE:
        character.age = YOUNG_AGE
        character.tell("You feel young again!")
    else:
        character.tell("The fluid is extremely bitter.")


def cure_blindness(character: Character, _effect: Effect) -> None:
    if blindness := character.effects.get("Blind"):
        blindness.stop(character)
        character.tell("Your blindness has been cured!")


def burp(character: Character, _effect: Effect) -> None:
    character.show("burps.")


def miss_caster(character: Character, effect: Effect) -> None:
    log.error(f"{effect.kind.name} on {character.name} needs a caster and has none.")


def raised(value: int, amount: int, limit: int) -> int:
    """A limit stops growth. It does not cut a value that is already above it."""
    return min(value + amount, max(value, limit))
