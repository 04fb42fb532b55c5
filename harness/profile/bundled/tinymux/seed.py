"""Adds the characters that come as JSON on standard input to a TinyMUX flatfile."""

import base64
import hashlib
import json
import sys
from datetime import datetime
from pathlib import Path
from typing import Any

from .flatfile import COLUMNS, LIMBO, NOTHING, PLAYER, ROOM, THING, WIZARD, Flatfile, Object, quoted


def hashed(password: str) -> str:
    salt = "harnessSalt0"
    return f"$SHA1${salt}${base64.b64encode(hashlib.sha1((salt + password).encode()).digest()).decode()}"


def add_character(database: Flatfile, wanted: dict[str, Any], date: datetime) -> int:
    name, fields = wanted["character"], dict(wanted["fields"])
    if database.named(PLAYER, name):
        raise SystemExit(f'{database.path} already has a player "{name}".')
    if wanted["effects"]:
        raise SystemExit("TinyMUX has no effects.")
    pennies = fields.pop("pennies", 0)
    if not isinstance(pennies, int):
        raise SystemExit(f'Pennies are a whole number, not "{pennies}".')
    room = LIMBO if wanted["room"] is None else database.find(ROOM, "room", wanted["room"])
    # With today's date as the last visit, logging on brings no daily pay.
    fields |= {"password": hashed(wanted["password"]), "last": f"{date:%a %b %d %H:%M:%S %Y}"}
    attributes = "".join(f">{database.define_attribute(f)}\n{quoted(value)}\n" for f, value in fields.items())
    numbers = dict.fromkeys(COLUMNS, NOTHING) | dict.fromkeys(("flags2", "flags3", "powers", "powers2"), 0)
    numbers |= {"owner": database.next_number(), "flags": PLAYER | WIZARD * wanted["admin"]}
    numbers |= {"link": room, "pennies": pennies}
    return database.add(Object(quoted(name), numbers, attributes), room)


def main() -> None:
    document = json.load(sys.stdin)
    database = Flatfile(Path(sys.argv[1]))
    given: set[int] = set()
    for wanted in document["characters"]:
        player = add_character(database, wanted, datetime.fromisoformat(document["date"]))
        for item in wanted["items"]:
            # The thing itself, as a copy would have another number and so open no lock.
            thing = database.find(THING, "thing", item["id"])
            if thing in given:
                raise SystemExit(f'The world has one "{item["name"]}", so it cannot be carried twice.')
            given.add(thing)
            database.move(thing, player)
    database.save()


main()
