"""Carries out a plan, in each of the ways that the profile has."""

import json
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from pathlib import Path

from harness.profile import Profile, fill
from harness.seeding.database import Database
from harness.seeding.files import copy_folder, write_characters
from harness.seeding.placeholders import (
    Values,
    character_values,
    effect_values,
    fields_with_defaults,
    scenario_values,
)
from harness.seeding.plan import Character, Plan


def seed(
    profile: Profile,
    plan: Plan,
    *,
    database: Database | None,
    workdir: Path,
    values: Mapping[str, str],
    date: datetime,
    run: Callable[[Sequence[str], str], None],
) -> None:
    """Call it once the scratch folder is laid out. `run` takes a command and its standard input."""
    for fixture in plan.fixtures:
        if fixture.kind == "folder":
            copy_folder(fixture.path, workdir)
    scenario = scenario_values({"password": profile.login.password, **values}, date)
    if database:
        database.insert_characters(plan, scenario)
    if plan.characters and profile.seeding.outside_sql:
        _seed_outside_sql(profile, plan, scenario, database.ids if database else {}, workdir, run)
    if database:
        database.insert_rows(plan)


def _seed_outside_sql(
    profile: Profile,
    plan: Plan,
    scenario: Values,
    ids: Mapping[str, Values],
    workdir: Path,
    run: Callable[[Sequence[str], str], None],
) -> None:
    characters = [
        (
            character,
            {"character_id": number, **character_values(profile, character, scenario), **ids.get(name, {})},
        )
        for number, (name, character) in enumerate(plan.characters.items(), start=profile.seeding.first_id)
    ]
    write_characters(profile, characters, workdir)
    if profile.seeding.command:
        document = {"characters": [_describe(profile, character, own) for character, own in characters]}
        run([fill(word, scenario) for word in profile.seeding.command], json.dumps(document))


def _describe(profile: Profile, character: Character, values: Values) -> Values:
    return {
        "name": character.name,
        "character": values["character"],
        "password": values["password"],
        "fields": fields_with_defaults(profile, character),
        "effects": [
            {"name": e["effect"], "id": e["effect_id"], "amount": e["amount"], "duration": e["duration"]}
            for e in effect_values(profile, character)
        ],
    }
