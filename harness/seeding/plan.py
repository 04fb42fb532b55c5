"""What the Given steps asked for. Names are checked at once, so that the right step gets the blame."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from harness.errors import CouldNotTell
from harness.names import find, fold
from harness.profile import Profile
from harness.profile.play import Admin
from harness.seeding.fixtures import Fixture, find_fixture
from harness.values import Value

ROOM = "room"


@dataclass(frozen=True)
class Effect:
    name: str  # as the profile spells it
    amount: int
    duration: int | None  # None: permanent


@dataclass
class Character:
    name: str
    fields: dict[str, Value] = field(default_factory=dict)
    effects: list[Effect] = field(default_factory=list)
    room: int | str | None = None  # as the game stores it
    items: list[str] = field(default_factory=list)  # as the profile spells them, if it lists them
    admin: bool = False


@dataclass(frozen=True)
class Rows:
    table: str
    rows: list[dict[str, str | None]]


class Plan:
    def __init__(self, profile: Profile, fixtures: Path) -> None:
        self._profile = profile
        self._folder = fixtures
        self._chosen: list[Fixture] = []
        self.characters: dict[str, Character] = {}
        self.admin: Character | None = None  # apart, as that is never "the character"
        self.rows: list[Rows] = []
        self.date: datetime | None = None

    @property
    def everybody(self) -> dict[str, Character]:
        return self.characters | ({self.admin.name: self.admin} if self.admin else {})

    @property
    def fixtures(self) -> list[Fixture]:
        """Those that steps named, or else the profile's default."""
        database = self._profile.database
        if not self._chosen and database and database.fixture:
            return [find_fixture(database.fixture, self._folder, self._profile)]
        return self._chosen

    def use_fixture(self, name: str) -> None:
        fixture = find_fixture(name, self._folder, self._profile)
        if fixture not in self._chosen:  # A Background and its scenario may both name it.
            self._chosen.append(fixture)

    def add_character(self, name: str) -> None:
        self._require_new(name)
        self.characters[name] = Character(name)

    def add_admin(self, admin: Admin) -> None:
        if admin.seeded and self.admin is None:
            self._require_new(admin.name)
            fields = {find_field(name, self._profile): value for name, value in admin.fields.items()}
            self.admin = Character(admin.name, fields, admin=True)

    def _require_new(self, name: str) -> None:
        database = self._profile.database
        if not (database and database.characters) and not self._profile.seeding.outside_sql:
            raise CouldNotTell(
                f'The profile has no way to add "{name}". '
                "It needs [database.characters], [seeding.files] or seeding.command."
            )
        if not name.strip():
            raise CouldNotTell("A character needs a name, and this one is empty.")
        for other in self.everybody.values():
            if other.name.casefold() == name.casefold():
                role = ", as the admin" * other.admin
                raise CouldNotTell(f'The character "{other.name}" has been added already{role}.')

    def set_field(self, character: str, field: str, value: Value) -> None:
        self._character(character).fields[find_field(field, self._profile)] = value

    def set_room(self, character: str, room: str) -> None:
        profile, seeded = self._profile, self._character(character)
        if ROOM not in profile.fields and not profile.seeding.command:
            raise CouldNotTell(
                'The profile has no way to put a character in a room. It needs a field called "room", '
                "or seeding.command."
            )
        name = self._listed(room, profile.rooms, "room")
        seeded.room = profile.rooms.get(name, int(name) if name.isdecimal() else name)
        if ROOM in profile.fields:
            seeded.fields[ROOM] = seeded.room

    def add_item(self, character: str, item: str) -> None:
        database, seeding = self._profile.database, self._profile.seeding
        in_files = any(file.item_line for file in seeding.files.values())
        if not (in_files or (database and database.items) or seeding.command):
            raise CouldNotTell(
                "The profile has no way to give an item. "
                "It needs [database.items], an item_line in [seeding.files], or seeding.command."
            )
        self._character(character).items.append(self._listed(item, self._profile.items, "item"))

    def _listed(self, name: str, table: Mapping[str, object], kind: str) -> str:
        """A number is the game's own, and so is any name that only a seeding command can check."""
        if name.isdecimal() or (name.strip() and not table and self._profile.seeding.command):
            return name
        if not table:
            raise CouldNotTell(f'There is no {kind} "{name}": the profile lists none under [{kind}s].')
        return find(name, table, kind)

    def add_effect(self, character: str, effect: str, amount: int, duration: int | None) -> None:
        effects = self._character(character).effects
        database, seeding = self._profile.database, self._profile.seeding
        in_files = any(file.effect_line for file in seeding.files.values())
        stored_by_us = in_files or (database and database.effects)
        if not stored_by_us and not seeding.command:
            raise CouldNotTell(
                "The profile has no way to give an effect. "
                "It needs [database.effects], an effect_line in [seeding.files], or seeding.command."
            )
        if not self._profile.effects:
            raise CouldNotTell(f'There is no effect "{effect}": the profile lists none under [effects].')
        name = find(effect, self._profile.effects, "effect")
        if duration is None and stored_by_us and seeding.permanent is None:
            raise CouldNotTell(
                "The profile does not say how to store a permanent effect: set seeding.permanent."
            )
        if seeding.effect_slots is not None and len(effects) >= seeding.effect_slots:
            raise CouldNotTell(
                f'"{character}" has no room for "{name}": a character holds at most '
                f"{seeding.effect_slots} effects (seeding.effect_slots)."
            )
        effects.append(Effect(name, amount, duration))

    def add_rows(self, table: str, rows: Sequence[Mapping[str, str | None]]) -> None:
        if self._profile.database is None:
            raise CouldNotTell(f'Rows cannot be added to "{table}": the profile has no [database].')
        if not rows:
            raise CouldNotTell(f'There are no rows to add to "{table}". Put them under the column names.')
        self.rows.append(Rows(table, [dict(row) for row in rows]))

    def _character(self, name: str) -> Character:
        if not self.characters:
            raise CouldNotTell("No character has been added yet. Add one in an earlier step.")
        return self.characters[find(name, self.characters, "character")]


def find_field(name: str, profile: Profile, *, saved: bool = False) -> str:
    """The profile's name for a field. "Current HP" is "hp" unless the profile has a "current_hp"."""
    known, seeding = profile.fields, profile.seeding
    if saved:
        known += [name for file in seeding.files.values() for name in file.saved]
        known += [ROOM] if seeding.read_command else []
    if not known:
        raise CouldNotTell(
            f'There is no field "{name}": the profile has none '
            "in database.characters.fields, seeding.fields or seeding.defaults."
        )
    if name in known:
        return name
    by_folded = {fold(field): field for field in known}
    for spelling in (fold(name), fold(name).removeprefix("current_")):
        if spelling in by_folded:
            return by_folded[spelling]
    return find(name, dict.fromkeys(known), "field")
