from dataclasses import dataclass, field
from pathlib import Path

from harness.profile.census import Census
from harness.profile.play import Creature, Login, Menu, Turn
from harness.profile.server import Attach, Container, Server
from harness.profile.state import Database, Seeding
from harness.profile.watch import Invariant, Log
from harness.profile.wire import Connection, Vitals


@dataclass(frozen=True)
class Profile:
    login: Login
    vitals: Vitals
    turn: Turn
    server: Server = field(default_factory=Server)
    container: Container = field(default_factory=Container)
    attach: Attach = field(default_factory=Attach)
    connection: Connection = field(default_factory=Connection)
    database: Database | None = None
    seeding: Seeding = field(default_factory=Seeding)
    effects: dict[str, int | str] = field(default_factory=dict)  # name: what the game stores for it
    menu: Menu = field(default_factory=Menu)
    creatures: dict[str, Creature] = field(default_factory=dict)
    log: Log = field(default_factory=Log)
    invariants: dict[str, Invariant] = field(default_factory=dict)
    census: Census = field(default_factory=Census)

    # Set by the loader: this file and those it extends, and their folders by placeholder.
    files: list[Path] = field(default_factory=list, init=False)
    folders: dict[str, Path] = field(default_factory=dict, init=False)
