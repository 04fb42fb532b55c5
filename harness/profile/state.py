"""The sections on the state that a scenario starts from."""

from dataclasses import dataclass

from harness.profile.server import DatabaseContainer


@dataclass(frozen=True)
class Database:
    url: str | None = None
    container: DatabaseContainer | None = None


@dataclass(frozen=True)
class Seeding:
    character_name: str = "{name}"  # what the game calls the character that is added as {name}
