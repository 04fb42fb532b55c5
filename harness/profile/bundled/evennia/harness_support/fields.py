"""Where a character keeps each field: in its permissions, in a trait, or else in an Attribute."""
# mypy: disable-error-code="import-not-found, import-untyped"

import os
from typing import Any

from harness_support.offline import unknown

# "life = hp, max_hp = hp.base" gives {"life": "hp", "max_hp": "hp.base"}.
_TRAITS = {
    entry.split("=")[0].strip(): entry.split("=")[-1].strip()
    for entry in os.environ.get("HARNESS_TRAITS", "").replace("\n", ",").split(",")
    if entry.strip()
}


def set_fields(account: Any, character: Any, fields: dict[str, Any]) -> None:
    # A trait's bounds come first, as they limit its current value.
    for field in sorted(fields, key=lambda field: "." not in _TRAITS.get(field, "")):
        if field == "permissions":
            for permission in str(fields[field]).split(","):
                # The account's count, and the character's while it quells.
                account.permissions.add(permission.strip())
                character.permissions.add(permission.strip())
        elif _is_trait(character, field):
            _set_trait(character, field, fields[field])
        else:
            character.attributes.add(field, fields[field])


def read_field(account: Any, character: Any, field: str) -> Any:
    if field == "room":
        room = character.location or character.db.prelogout_location
        return room and room.key
    if field == "permissions":
        return ", ".join(sorted(permission.capitalize() for permission in account.permissions.all()))
    if _is_trait(character, field):
        return getattr(*_trait_and_part(character, field))
    return character.attributes.get(field)


def _set_trait(character: Any, field: str, value: Any) -> None:
    trait, part = _trait_and_part(character, field)
    setattr(trait, part, value)
    # A trait drops or trims a value without a word. One with a rate also rounds it.
    kept = getattr(trait, part)
    if kept != value and (isinstance(value, str) or abs(kept - value) > 0.5):
        raise SystemExit(
            f'The trait "{_TRAITS.get(field, field)}" cannot be "{value}": Evennia made it {kept}.'
        )


def _trait_and_part(character: Any, field: str) -> tuple[Any, str]:
    name, _, part = _TRAITS.get(field, field).partition(".")
    traits = _traits(character)
    if name not in traits:
        raise unknown("trait", name, traits)
    trait = traits[name]
    parts = [part for part in ("current", "base", "value") if hasattr(trait, part)]
    if part and not hasattr(trait, part):
        raise SystemExit(f'The trait "{name}" has no part "{part}".')
    return trait, part or parts[0]


def _is_trait(character: Any, field: str) -> bool:
    return field in _TRAITS or (not character.attributes.has(field) and field in _traits(character))


def _traits(character: Any) -> dict[str, Any]:
    """Of each handler that is named as its Attribute is, such as `traits` and `skills`."""
    from evennia.contrib.rpg.traits import TraitHandler  # needs the loaded game

    stored = character.attributes.all(category="traits")
    handlers = [getattr(character, attribute.key, None) for attribute in stored]
    return {
        name: each.get(name) for each in handlers if isinstance(each, TraitHandler) for name in each.all()
    }
