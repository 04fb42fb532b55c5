"""Adds the characters that come as JSON on standard input, through the game's own creation hooks."""
# mypy: disable-error-code="import-not-found, import-untyped"

import json
import os
import random
import sys
from pkgutil import resolve_name
from typing import Any

import evennia
from django.conf import settings
from django.db import transaction
from harness_support.fields import set_fields
from harness_support.offline import loaded_game, unknown


def create_account(name: str, password: str) -> Any:
    from evennia.utils.utils import class_from_module  # needs the loaded game

    account, errors = class_from_module(settings.BASE_ACCOUNT_TYPECLASS).create(
        username=name, password=password
    )
    if account and not errors and not account.characters.all():
        _, errors = account.create_character()
    if errors:
        raise SystemExit(f'Evennia refused to create "{name}": {" ".join(map(str, errors))}')
    return account


def add_effect(character: Any, effect: dict[str, Any]) -> None:
    function = os.environ.get("HARNESS_ADD_EFFECT")
    if not function:
        raise SystemExit(
            "Evennia has no effects of its own. In the profile's server.env, set HARNESS_ADD_EFFECT to "
            '"module:function", a function that takes the character, the effect\'s id, amount and duration.'
        )
    resolve_name(function)(character, effect["id"], effect["amount"], effect["duration"])


def give_item(character: Any, item: dict[str, Any]) -> None:
    from evennia.prototypes.prototypes import search_prototype
    from evennia.prototypes.spawner import spawn

    # Evennia's own search would take a part of a key.
    key, known = str(item["id"]).lower(), [found["prototype_key"].lower() for found in search_prototype()]
    if key not in known:
        raise unknown("prototype", key, known)
    (spawned,) = spawn(key)
    for name, value in item["values"].items():
        if name != "id":
            spawned.attributes.add(name, value)
    spawned.location = character


def find_room(name: str | int) -> Any:
    """By its key, an alias or its number."""
    rooms = [obj for obj in evennia.ObjectDB.objects.filter(db_location=None) if "room" in obj._content_types]
    wanted = f"#{name}" if isinstance(name, int) else name.lower()
    found = [room for room in rooms if wanted in (room.key.lower(), room.dbref)]
    found = found or [room for room in rooms if wanted in room.aliases.all()]
    if not found:
        raise unknown("room", wanted if isinstance(name, int) else name, (room.key for room in rooms))
    if len(found) > 1:
        numbers = ", ".join(room.dbref for room in found)
        raise SystemExit(f'Several rooms are called "{name}": {numbers}. Name one by an alias or its number.')
    return found[0]


def make_superuser(account: Any) -> None:
    account.is_superuser = True
    account.save()
    account.permissions.add("Developer")


def leave_off_the_grid(character: Any, room: Any) -> None:
    """As after logging off there. Otherwise it would stand in the room of every other scenario's player."""
    character.db.prelogout_location = room
    character.location = None


with loaded_game(), transaction.atomic():
    random.seed(sys.argv[1])
    for wanted in json.load(sys.stdin)["characters"]:
        account = create_account(wanted["name"], wanted["password"])
        created = account.characters.all()[0]
        if wanted["admin"]:
            make_superuser(account)
        set_fields(account, created, wanted["fields"])
        for wanted_item in wanted["items"]:
            give_item(created, wanted_item)
        for wanted_effect in wanted["effects"]:
            add_effect(created, wanted_effect)
        leave_off_the_grid(created, created.location if wanted["room"] is None else find_room(wanted["room"]))
