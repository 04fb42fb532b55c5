import re
from dataclasses import dataclass, field
from pathlib import Path

from harness.profile.building import Invalid
from harness.profile.census import Census
from harness.profile.explore import Explore
from harness.profile.play import Admin, Creature, Login, Menu, Timer, Turn
from harness.profile.server import Attach, Container, Server
from harness.profile.state import Database, Seeding, Stored
from harness.profile.units import as_timer, check_timers
from harness.profile.watch import Invariant, Log
from harness.profile.wire import Connection, Vitals


@dataclass(frozen=True)
class Profile:
    login: Login
    turn: Turn
    vitals: Vitals = field(default_factory=Vitals)
    timers: dict[str, float | Timer] = field(default_factory=dict)
    server: Server = field(default_factory=Server)
    container: Container = field(default_factory=Container)
    attach: Attach = field(default_factory=Attach)
    connection: Connection = field(default_factory=Connection)
    database: Database | None = None
    seeding: Seeding = field(default_factory=Seeding)
    # Each by its name in steps.
    effects: dict[str, Stored] = field(default_factory=dict)
    items: dict[str, Stored] = field(default_factory=dict)
    rooms: dict[str, int | str] = field(default_factory=dict)
    admin: Admin | None = None
    phrases: dict[str, tuple[str, ...]] = field(default_factory=dict)  # the steps that each stands for
    menu: Menu = field(default_factory=Menu)
    creatures: dict[str, Creature] = field(default_factory=dict)
    log: Log = field(default_factory=Log)
    invariants: dict[str, Invariant] = field(default_factory=dict)
    census: Census = field(default_factory=Census)
    explore: Explore = field(default_factory=Explore)

    # Set by the loader: this file and those it extends, and their folders by placeholder.
    files: list[Path] = field(default_factory=list, init=False)
    folders: dict[str, Path] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        check_timers(self.timers, self.seeding.effect_timer)
        for section in ("effects", "items"):
            for name, stored in getattr(self, section).items():
                if isinstance(stored, dict) and "id" not in stored:
                    raise Invalid("needs an id among its values.", section, name)
        for phrase, steps in self.phrases.items():
            if not steps:
                raise Invalid("has no steps, so it would pass whatever the game did.", "phrases", phrase)

    @property
    def markers(self) -> dict[str, re.Pattern[str]]:
        """By timer, for those that have one."""
        return {name: marker for name, timer in self.timers.items() if (marker := as_timer(timer).marker)}

    @property
    def fields(self) -> list[str]:
        """Those that a character can be seeded with."""
        seeding, mapped = self.seeding, self.database.characters if self.database else None
        by_line = [name for file in seeding.files.values() for name in file.lines]
        return [*(mapped.fields if mapped else ()), *seeding.fields, *seeding.defaults, *by_line]
