"""The sections on the state that a scenario starts from."""

import re
from dataclasses import dataclass, field
from pathlib import PurePath

from harness.profile.building import Invalid, require_positive
from harness.profile.server import DatabaseContainer

Value = bool | int | float | str
Stored = int | str | dict[str, Value]  # what the game keeps for an effect or an item: an id, or that and more


@dataclass(frozen=True)
class Accounts:
    table: str
    id: str | None = None  # the column behind {account_id}
    values: dict[str, Value] = field(default_factory=dict)  # by column


@dataclass(frozen=True)
class Characters:
    table: str
    name: str  # the column that holds {character}
    id: str | None = None  # the column behind {character_id}
    values: dict[str, Value] = field(default_factory=dict)
    fields: dict[str, str] = field(default_factory=dict)  # what a step calls it: its column


@dataclass(frozen=True)
class OwnedRows:
    """A row for each of a character's effects, or items."""

    table: str
    values: dict[str, Value]


@dataclass(frozen=True)
class Database:
    url: str | None = None
    container: DatabaseContainer | None = None
    file: str = "game.sqlite3"  # in the scenario's scratch folder
    prepared: bool = False  # the server's own preparation makes that file
    overwrite_existing: bool = False  # use, and wipe, the very database that the URL names
    fixture: str | None = None  # for scenarios that name none
    connect_seconds: float = 30
    query_seconds: float = 30
    accounts: Accounts | None = None
    characters: Characters | None = None
    effects: OwnedRows | None = None
    items: OwnedRows | None = None

    def __post_init__(self) -> None:
        require_positive(self, "connect_seconds", "query_seconds")
        if not self.file or PurePath(self.file).is_absolute() or ".." in PurePath(self.file).parts:
            raise Invalid("must be a path inside the scratch folder, relative to it.", "file")
        if self.prepared and (self.url or self.container):
            raise Invalid("is for a SQLite file, so it cannot go with url or container.", "prepared")
        for name in ("accounts", "effects", "items"):
            if getattr(self, name) and not self.characters:
                raise Invalid("needs [database.characters] beside it.", name)


@dataclass(frozen=True)
class PlayerFile:
    """A file for each character."""

    path: str
    template: str | None = None  # a file
    text: str | None = None
    effect_line: str | None = None  # {effects} is one of these for each effect
    item_line: str | None = None  # {items} is the same for items
    skip_if_empty: bool = False  # a character with neither gets no such file
    lines: dict[str, str] = field(default_factory=dict)  # by field: for a character who has it
    saved: dict[str, re.Pattern[str]] = field(default_factory=dict)  # by field, if not as it is seeded
    omitted: dict[str, Value] = field(default_factory=dict)  # by field: what no line at all means

    def __post_init__(self) -> None:
        if (self.template is None) == (self.text is None):
            raise Invalid("needs either template or text.")
        for name, pattern in self.saved.items():
            if pattern.groups != 1:
                raise Invalid(r"needs one group for the value, such as (\d+).", "saved", name)


@dataclass(frozen=True)
class IndexFile:
    """One file with a line for each character."""

    path: str
    line: str
    terminator: str | None = None


@dataclass(frozen=True)
class Seeding:
    character_name: str = "{name}"  # what the game calls the character that is added as {name}
    effect_slots: int | None = None
    permanent: int | str | None = None  # the duration that the game stores for a permanent effect
    effect_timer: str | None = None  # what the game counts an effect's duration in, if not turns
    builtin_fixtures: tuple[str, ...] = ()  # names for the state that the server has anyway

    # For files and the command.
    command: tuple[str, ...] = ()
    read_command: tuple[str, ...] = ()
    files: dict[str, PlayerFile] = field(default_factory=dict)
    indexes: dict[str, IndexFile] = field(default_factory=dict)
    fields: tuple[str, ...] = ()
    defaults: dict[str, int | float | str] = field(default_factory=dict)
    first_id: int = 1
    letter_ranges: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        require_positive(self, "effect_slots")
        for name in ("fields", "defaults"):
            if getattr(self, name) and not self.outside_sql:
                raise Invalid("is for files or a command. For SQL, use [database.characters].", name)
        for index, letters in enumerate(self.letter_ranges):
            if not re.fullmatch(r"\w-\w", letters):
                raise Invalid('must be a first and a last letter, like "A-E".', "letter_ranges", index)

    @property
    def outside_sql(self) -> bool:
        return bool(self.command or self.files or self.indexes)
