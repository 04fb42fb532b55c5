"""Adds the characters that come as JSON on standard input, through the game's own creation hooks."""
# mypy: disable-error-code="import-not-found, import-untyped"

import json
import os
import random
import sys
from pkgutil import resolve_name
from typing import Any

from django.conf import settings
from django.db import transaction
from harness_support.offline import loaded_game


def create_character(name: str, password: str) -> Any:
    from evennia.utils.utils import class_from_module  # needs the loaded game

    account, errors = class_from_module(settings.BASE_ACCOUNT_TYPECLASS).create(
        username=name, password=password
    )
    if account and not errors and not account.characters.all():
        _, errors = account.create_character()
    if errors:
        raise SystemExit(f'Evennia refused to create "{name}": {" ".join(map(str, errors))}')
    return account.characters.all()[0]


def add_effect(character: Any, effect: dict[str, Any]) -> None:
    function = os.environ.get("HARNESS_ADD_EFFECT")
    if not function:
        raise SystemExit(
            "Evennia has no effects of its own. In the profile's server.env, set HARNESS_ADD_EFFECT to "
            '"module:function", a function that takes the character, the effect\'s id, amount and duration.'
        )
    resolve_name(function)(character, effect["id"], effect["amount"], effect["duration"])


def take_off_the_grid(character: Any) -> None:
    """As after logging off. Otherwise it would stand in the room of every other scenario's player."""
    character.db.prelogout_location = character.location
    character.location = None


with loaded_game(), transaction.atomic():
    random.seed(sys.argv[1])
    for wanted in json.load(sys.stdin)["characters"]:
        created = create_character(wanted["name"], wanted["password"])
        for field, value in wanted["fields"].items():
            created.attributes.add(field, value)
        for wanted_effect in wanted["effects"]:
            add_effect(created, wanted_effect)
        take_off_the_grid(created)
