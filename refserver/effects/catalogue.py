"""What each kind of effect does. One not named here only wears off, or is a flag that rules check."""

from __future__ import annotations

from refserver.character import ATTRIBUTES
from refserver.effects import vitals
from refserver.effects.model import KINDS, nothing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from refserver.character import Character
    from refserver.effects.model import Action, Effect

HIGHEST_ATTRIBUTE = 25
HIGHEST_SHIELDING = 20
ROUNDS_OF_SIDE_EFFECT = 3
NEED_A_CASTER = ("Peek", "Dog_Follow", "Charm_Animal", "Command_Undead")
SILENT = (
    *("Drake_Potion", "Mana_Restore", "Stamina_Restore", "Hide_in_Shadows", "Image", "Hello_Immobility"),
    *("Peek", "Charm_Animal", "Command_Undead"),
)
PROTECTIONS = {
    "Protection_from_Fire": ("fire",),
    "Protection_from_Cold": ("cold",),
    "Protection_from_Poison": ("poison",),
    "Protection_from_Fire_and_Ice": ("fire", "cold"),
    "Protection_from_Stun_and_Death": ("stun", "death"),
    "Protection_from_Acid": ("acid",),
    "Protection_from_Lightning": ("lightning",),
}
RESISTANCES = {
    "Protection_from_Blind_and_Fear": ("blind", "fear"),
    "Resist_Fear": ("fear",),
    "Resist_Blind": ("blind",),
    "Resist_Stun": ("stun",),
    "Resist_Lightning": ("lightning",),
    "Resist_Death": ("death",),
}


def define_kinds() -> None:
    _define_vitals()
    _define_attributes()
    _define_defences()
    for name in NEED_A_CASTER:
        _define(name, once=vitals.miss_caster)
    for name in SILENT:
        KINDS[name].silent = True


def _define_vitals() -> None:
    _define("Balm", twice=vitals.balm, tick=vitals.balm, stop=vitals.balm_catch_up)
    _define("Acid", tick=vitals.acid)
    _define("Venom", tick=vitals.venom)
    _define("Naphtha", once=vitals.poison)
    _define("Poison", once=vitals.poison, stop=vitals.end_poison)
    _define("Hits", twice=vitals.raise_hits, stop=vitals.lower_hits)
    _define("HitsMax", twice=vitals.raise_max_hits, stop=vitals.lower_max_hits)
    _define("Stamina", twice=vitals.raise_max_stamina, stop=vitals.lower_max_stamina)
    _define("Coffee", twice=vitals.coffee)
    _define("Mana_Restore", once=vitals.fill_mana)
    _define("Stamina_Restore", once=vitals.fill_stamina)
    _define("Drake_Potion", twice=_both(vitals.drake_potion, _toughen))
    _define("Permanent_Mana", twice=vitals.permanent_mana)
    _define("Wizard_Eye", once=vitals.wizard_eye)
    _define("OrcBalm", once=vitals.orc_balm)
    _define("Youth_Potion", once=vitals.youth_potion)
    _define("Blindness_Cure", once=vitals.cure_blindness)
    _define("Ale", once=vitals.burp)
    _define("Beer", once=vitals.burp)


def _define_attributes() -> None:
    for attribute in ATTRIBUTES:
        name, temporary = attribute.capitalize(), f"temporary {attribute}"
        _define(f"Temporary_{name}", once=_by_amount(+1, temporary), stop=_by_amount(-1, temporary))
        _define(f"Permanent_{name}", twice=_by_amount_up_to(HIGHEST_ATTRIBUTE, attribute))
    KINDS["Permanent_Strength"].create_once = _stun
    blessed = ("shielding", "hits regeneration", "stamina regeneration", "mana regeneration")
    _define(
        "Bless",
        twice=_by_amount(+1, *blessed),
        once=_by_amount(+1, "temporary strength", "temporary dexterity", "temporary constitution"),
        stop=_by_amount(-1, *blessed, "temporary dexterity", "temporary constitution"),
    )


def _define_defences() -> None:
    _define(
        "Shield", twice=_by_amount_up_to(HIGHEST_SHIELDING, "shielding"), stop=_by_amount(-1, "shielding")
    )
    for name, sign in (("Barkskin", -1), ("Stoneskin", -1), ("Cynosure", +1)):
        _define(name, once=_by_amount(sign, "armour class"), stop=_by_amount(-sign, "armour class"))
    for name, harms in PROTECTIONS.items():
        resistances = [f"{harm} resistance" for harm in harms]
        protections = [f"{harm} protection" for harm in harms]
        resist, protect = _by_one(+1, *resistances), _by_amount(+1, *protections)
        undo = _both(_by_one(-1, *resistances), _by_amount(-1, *protections))
        if name == "Protection_from_Acid":
            _define(name, once=resist, twice=protect, stop=undo)
        else:
            _define(name, twice=_both(resist, protect), stop=undo)
    for name, harms in RESISTANCES.items():
        resistances = [f"{harm} resistance" for harm in harms]
        _define(name, twice=_by_one(+1, *resistances), stop=_by_one(-1, *resistances))
    KINDS["Resist_Death"].stop = _by_one(-1, "death protection")  # The original's slip, kept.


def _define(
    name: str,
    *,
    twice: Action = nothing,
    once: Action = nothing,
    tick: Action = nothing,
    stop: Action = nothing,
) -> None:
    kind = KINDS[name]
    kind.create, kind.create_once, kind.tick, kind.stop = twice, once, tick, stop


def _stun(character: Character, _effect: Effect) -> None:
    character.stunned = max(character.stunned, ROUNDS_OF_SIDE_EFFECT)


def _toughen(character: Character, _effect: Effect) -> None:
    character.stats["constitution"] = vitals.raised(character.stats["constitution"], 1, HIGHEST_ATTRIBUTE)


def _by_amount(sign: int, *stats: str) -> Action:
    return lambda character, effect: character.stats.update(dict.fromkeys(stats, sign * effect.amount))


def _by_one(sign: int, *stats: str) -> Action:
    return lambda character, _effect: character.stats.update(dict.fromkeys(stats, sign))


def _by_amount_up_to(limit: int, stat: str) -> Action:
    def action(character: Character, effect: Effect) -> None:
        character.stats[stat] = vitals.raised(character.stats[stat], effect.amount, limit)

    return action


def _both(first: Action, second: Action) -> Action:
    def action(character: Character, effect: Effect) -> None:
        first(character, effect)
        second(character, effect)

    return action
