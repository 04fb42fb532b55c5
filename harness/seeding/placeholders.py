"""The placeholders that describe one character, whichever way it is seeded."""

import hashlib
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime

from harness.profile import Profile, fill
from harness.profile.state import Stored
from harness.seeding.plan import Character
from harness.values import Value

Values = dict[str, object]


def scenario_values(values: Mapping[str, str], date: datetime) -> Values:
    utc = date.astimezone(UTC)
    result: Values = {
        **values,
        "date": utc.strftime("%Y-%m-%d %H:%M:%S"),
        "date.day": utc.strftime("%Y-%m-%d"),
        "date.iso": utc.isoformat(timespec="seconds"),
        "date.epoch": int(utc.timestamp()),
        "date.epoch_ms": int(utc.timestamp() * 1000),
    }
    password = values["password"].encode(errors="surrogateescape")
    for algorithm in ("md5", "sha1", "sha256", "sha512"):
        digest = hashlib.new(algorithm, password, usedforsecurity=False).hexdigest()
        result[f"password.{algorithm}"] = digest
        result[f"password.{algorithm}.upper"] = digest.upper()
    return result


def name_in_game(profile: Profile, name: str) -> str:
    return fill(profile.seeding.character_name, {"name": name})


def character_values(profile: Profile, character: Character, scenario: Values) -> Values:
    result = dict(scenario)
    for key, name in (("name", character.name), ("character", name_in_game(profile, character.name))):
        result[key] = name
        result[f"{key}.lower"] = name.lower()
        result[f"{key}.upper"] = name.upper()
        result[f"{key}.capitalized"] = name.capitalize()
        result[f"{key}.initial"] = name[:1]
        result[f"{key}.initial.lower"] = name[:1].lower()
        result[f"{key}.initial.upper"] = name[:1].upper()
    return result


def stored_values(stored: Stored) -> Values:
    return dict(stored) if isinstance(stored, dict) else {"id": stored}


def stored_item(profile: Profile, item: str) -> Values:
    return stored_values(profile.items.get(item, int(item) if item.isdecimal() else item))


def _owned(kind: str, slot: int, name: str, stored: Values) -> Values:
    more = {f"{kind}.{key}": value for key, value in stored.items()}
    return {"slot": slot, kind: name, f"{kind}_id": stored["id"], **more}


def item_values(profile: Profile, character: Character) -> Iterator[Values]:
    for slot, item in enumerate(character.items, start=1):
        yield _owned("item", slot, item, stored_item(profile, item))


def effect_values(profile: Profile, character: Character) -> Iterator[Values]:
    for slot, effect in enumerate(character.effects, start=1):
        yield _owned("effect", slot, effect.name, stored_values(profile.effects[effect.name])) | {
            "amount": effect.amount,
            "duration": profile.seeding.permanent if effect.duration is None else effect.duration,
        }


def fields_with_defaults(profile: Profile, character: Character) -> dict[str, Value]:
    return {**profile.seeding.defaults, **character.fields}
