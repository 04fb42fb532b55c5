"""Carries out a plan in each of the ways that the profile has, and reads fields back."""

import json
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from pathlib import Path

from harness.profile import Profile, fill
from harness.seeding.database import Database
from harness.seeding.files import copy_folder, file_values, write_characters
from harness.seeding.placeholders import (
    Values,
    character_values,
    effect_values,
    fields_with_defaults,
    scenario_values,
    stored_item,
    stored_values,
)
from harness.seeding.plan import Character, Plan, find_field
from harness.seeding.saved import saved_outside_sql


class Seeder:
    def __init__(
        self,
        profile: Profile,
        plan: Plan,
        *,
        database: Database | None,
        workdir: Path,
        values: Mapping[str, str],
        date: datetime,
        run: Callable[[Sequence[str], str], str],
    ) -> None:
        """`run` takes a command and its standard input, and returns its output."""
        self._profile, self._plan, self._database = profile, plan, database
        self._workdir, self._run = workdir, run
        self._scenario = scenario_values({"password": profile.login.password, **values}, date)

    def copy_fixtures(self) -> None:
        """Call it once the scratch folder is laid out, and then `seed`."""
        for fixture in self._plan.fixtures:
            if fixture.kind == "folder":
                copy_folder(fixture.path, self._workdir)

    def command(self) -> list[str]:
        return [fill(word, self._scenario) for word in self._profile.seeding.command]

    def seed(self) -> None:
        plan, database = self._plan, self._database
        if database:
            database.insert_characters(plan, self._scenario)
        if plan.everybody and self._profile.seeding.outside_sql:
            self._seed_outside_sql()
        if database:
            database.insert_rows(plan)

    def saved_field(self, name: str, field: str) -> object:
        profile, field = self._profile, find_field(field, self._profile, saved=True)
        mapped = profile.database.characters if profile.database else None
        if self._database and mapped and field in mapped.fields:
            return self._database.saved_field(name, field)
        character = self._plan.everybody.get(name) or Character(name)  # It may have been made in the game.
        values = file_values(profile, character, self._values(character))
        return saved_outside_sql(profile, field, values, self._workdir, self._run)

    def _values(self, character: Character) -> Values:
        numbers = {name: n for n, name in enumerate(self._plan.everybody, self._profile.seeding.first_id)}
        values = character_values(self._profile, character, self._scenario)
        if character.name in numbers:
            values["character_id"] = numbers[character.name]
        return values | dict(self._database.ids.get(character.name, {}) if self._database else {})

    def _seed_outside_sql(self) -> None:
        characters = [(character, self._values(character)) for character in self._plan.everybody.values()]
        write_characters(self._profile, characters, self._workdir)
        if command := self.command():
            described = [_describe(self._profile, character, own) for character, own in characters]
            document = {"date": self._scenario["date.iso"], "characters": described}
            self._run(command, json.dumps(document))


def _describe(profile: Profile, character: Character, values: Values) -> Values:
    def owned(name: str, stored: Values) -> Values:
        return {"name": name, "id": stored["id"], "values": stored}

    return {
        "name": character.name,
        "character": values["character"],
        "password": values["password"],
        "admin": character.admin,
        "fields": fields_with_defaults(profile, character),
        "room": character.room,
        "items": [owned(item, stored_item(profile, item)) for item in character.items],
        "effects": [
            owned(effect.name, stored_values(profile.effects[effect.name]))
            | {"amount": effect.amount, "duration": stored["duration"]}
            for effect, stored in zip(character.effects, effect_values(profile, character), strict=True)
        ],
    }
