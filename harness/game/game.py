import random
import string
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from types import TracebackType
from typing import Self

from harness import names
from harness.engine import actions, database_checks, log_checks, rows, waiting
from harness.engine.evidence import Sought
from harness.engine.settings import Settings
from harness.engine.setup import Setup
from harness.engine.spans import effect_duration, span_of
from harness.engine.wanted import Wanted
from harness.engine.world import World
from harness.errors import CouldNotTell, Failed
from harness.game.order import OutOfOrder
from harness.game.player import Player, Text, client_of, require_started
from harness.profile import fill
from harness.profile.building import Invalid
from harness.profile.play import Admin
from harness.profile.units import TURN
from harness.profile.watch import Invariant
from harness.seeding import Plan
from harness.seeding.plan import ROOM, find_field
from harness.values import Number, Value


class Game:
    """One scenario: seed the state, start the server, play, and check.

    The arguments are the settings of docs/settings.md, and the folder that holds fixtures/. Use it in a
    `with` block, which makes the last checks and removes all that was started.
    """

    def __init__(
        self,
        profile: str | Path | None = None,
        *,
        runtime: str = "process",
        clock: str | None = None,
        seed: int = 1,
        phase: float = 0,
        database: str | None = None,
        project: str | Path = ".",
    ) -> None:
        settings = Settings(str(profile or Settings().profile), runtime, clock, seed, phase, database)
        self._play_in(World(Setup(settings, Path(project))))

    def _play_in(self, world: World) -> None:
        self._world = world
        self.timeline = world.timeline
        self.remembered = world.remembered
        self._random = random.Random(world.setup.settings.seed)
        self._players: dict[str, Player] = {}
        self._never_logged: list[Sought] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, error: object, trace: TracebackType | None) -> None:
        try:
            if kind is None:
                self.finish()
            elif isinstance(error, Failed):
                self._world.check_excuses(error)
        finally:
            self.close()

    # Seeding. Where `character` is left out, it is the one added last.

    def use_fixture(self, name: str) -> None:
        """Load fixtures/NAME.sql, on top of any loaded before."""
        self._plan().use_fixture(name)

    def add_character(self, name: str | None = None, fields: Mapping[str, Value] | None = None) -> str:
        """Add an account and its character. Without a name it gets one that the seed decides."""
        name = self.random_name() if name is None else name
        self._plan().add_character(name)
        for field, value in (fields or {}).items():
            self.set_field(field, value, character=name)
        return name

    def set_field(self, field: str, value: Value, *, character: str | None = None) -> None:
        self._plan().set_field(self._character(character), field, value)

    def add_effect(
        self,
        effect: str,
        amount: int,
        turns: Number | None,
        *,
        character: str | None = None,
        unit: str = TURN,
    ) -> None:
        """With `turns=None` the effect is permanent."""
        duration = None if turns is None else effect_duration(self._world.setup, turns, unit)
        self._plan().add_effect(self._character(character), effect, amount, duration)

    def set_room(self, room: str | int, *, character: str | None = None) -> None:
        self._plan().set_room(self._character(character), str(room))

    def add_item(self, item: str | int, *, character: str | None = None) -> None:
        self._plan().add_item(self._character(character), str(item))

    def add_admin(self) -> None:
        """Seed the profile's [admin], after the other characters. `admin` and `reload` need this."""
        setup = self._world.setup
        if self._admin.seeded and setup.settings.runtime != "attach" and not setup.plan.admin:
            self._plan().add_admin(self._admin)

    def set_date(self, date: datetime | str) -> None:
        """The date at which the server first starts."""
        self._plan()
        self._world.setup.set_date(date)

    def add_rows(self, table: str, new_rows: Sequence[Mapping[str, str | None]]) -> None:
        self._plan().add_rows(table, new_rows)

    def set_server_setting(self, name: str, value: Value) -> None:
        """Change one of the profile's `server.settings`."""
        self._plan()
        self._world.setup.change_setting(name, str(value))

    def random_name(self) -> str:
        return "Z" + "".join(self._random.choices(string.ascii_lowercase, k=8))

    # The server

    def start(self) -> None:
        """Start the server, or start it again after `stop` or `kill`."""
        if self._world.running:
            raise OutOfOrder("The server has already been started.")
        self._world.perform(World.start)

    def stop(self) -> None:
        """Send SIGTERM, and wait for the server to exit."""
        self._own_running_server("stop the server").perform(actions.stop_server, kill=False)

    def kill(self) -> None:
        self._own_running_server("kill the server").perform(actions.stop_server, kill=True)

    def restart(self) -> None:
        self.stop()
        self.start()

    def reload(self) -> None:
        """Have the admin type the profile's `admin.reload`, and wait until the game is back."""
        if self._admin.reload is None:
            raise CouldNotTell("The profile does not say how to reload the game: set admin.reload.")
        self._world.perform(actions.reload_server, client_of(self.admin()), self._admin.reload)

    def stay_down(self, amount: Number, unit: str) -> None:
        """Stop the server if it runs, let that time pass, and start it again."""
        length = span_of(self._world.setup, amount, unit, limited=False).length
        self._own_server("stop the server").perform(actions.stay_down, length)

    def wait(self, turns: Number = 1, unit: str = TURN) -> None:
        """Let that much time pass, whoever is logged on."""
        length = span_of(self._world.setup, turns, unit).length
        self._started("wait").perform(waiting.for_time, length)

    def player(self, name: str | None = None) -> Player:
        """The player of that name, logged on or not. Without a name, that of the character added last."""
        name = self._character(name)
        if name not in self._players:
            self._players[name] = Player(self._world, name, self._players)
        return self._players[name]

    def log_on(self, name: str | None = None, password: str | None = None) -> Player:
        player = self.player(name)
        player.log_on(password)
        return player

    def admin(self) -> Player:
        """The profile's [admin], who is logged on and in the game."""
        admin, setup = self._admin, self._started("use the admin").setup
        if admin.seeded and not setup.plan.admin and setup.settings.runtime != "attach":
            raise OutOfOrder(
                'The admin was not seeded. Add the step "the admin logs on" to the scenario itself or, '
                "in Python, call add_admin before the start."
            )
        player = self.player(admin.name)
        if not player._clients or player._clients[-1].left:
            player.log_on(admin.password and fill(admin.password, {}))
            player.enter_game()
            for command in admin.commands:
                player.type(command)
        return player

    # The log

    def expect_log(self, text: Text) -> None:
        """Wait for a line of the server's output or log files that holds it."""
        sought = self._world.sought(text)
        self._started("read the log").perform(log_checks.expect_logged, sought)

    def expect_no_log(self, text: Text) -> None:
        sought = self._world.sought(text)
        self._started("read the log").perform(log_checks.expect_not_logged, sought)

    def expect_never_logged(self, text: Text) -> None:
        """Check the log now, and again when the game finishes."""
        self._never_logged.append(self._world.sought(text))
        self._world.checks.count()
        if self._world.started:
            self._world.perform(log_checks.expect_not_logged, self._never_logged[-1], wait=False)

    def expect_error(self, text: str) -> None:
        """As `expect_log`, for what the profile calls an error. See `allow_error`."""
        sought = self._world.sought(text)
        self._started("read the log").perform(log_checks.expect_error, sought)

    def allow_error(self, text: str) -> None:
        """From now on, a logged error that holds this text does not fail the scenario."""
        self._world.log.allowed.append(self._world.sought(text))

    def allow_crash(self) -> None:
        """From now on, a crash does not fail the scenario by itself."""
        self._world.crash_allowed = True

    def expect_crash(self) -> None:
        self._started("watch for a crash").perform(log_checks.expect_crash)

    def add_invariant(self, *, vitals: str | None = None, no_rows: str | None = None) -> None:
        """On every turn from now on, check a comparison ("hp <= max_hp") or that a query finds nothing."""
        try:
            self._world.invariants.add(Invariant(vitals, no_rows))
        except Invalid as error:
            raise CouldNotTell(f"An invariant {error}") from None
        self._world.checks.count()

    # The database

    def query(self, sql: str) -> list[dict[str, object]]:
        return self._started("query the database").perform(database_checks.query, sql)

    def expect_query(self, sql: str, expected: Sequence[rows.Row]) -> None:
        """Exactly these rows, in any order, judged by the columns that they name."""
        self._started("query the database").perform(database_checks.expect_query, sql, expected)

    def expect_query_value(self, sql: str, wanted: Wanted | Value) -> None:
        wanted = self._world.wanted(wanted)
        self._started("query the database").perform(database_checks.expect_query_value, sql, wanted)

    def expect_rows(self, table: str, expected: Sequence[rows.Row]) -> None:
        """As `expect_query`, for a whole table."""
        self._started("read a table").perform(database_checks.expect_rows, table, expected)

    def expect_saved(self, field: str, wanted: Wanted | Value, *, character: str | None = None) -> None:
        """Check a mapped field as the game has saved it by now."""
        profile = self._world.setup.profile
        is_room = find_field(field, profile, saved=True) == ROOM
        wanted, name = self._world.wanted(wanted), self._character(character)
        rooms = {names.fold(room): stored for room, stored in profile.rooms.items()} if is_room else {}
        if isinstance(number := rooms.get(names.fold(wanted.text)), int):
            wanted = replace(wanted, exact=number, text=f"{wanted.text} ({number})")
        self._started("read a field").perform(database_checks.expect_saved, name, field, wanted)

    # The end

    def finish(self) -> None:
        """Wait for every command to run, and make the checks that last to the scenario's end."""
        for player in self._players.values():
            player._finish()
        for sought in self._never_logged:
            self._started("read the log").perform(log_checks.expect_not_logged, sought)
        if self._world.started:
            self._world.perform(actions.finish)

    def close(self) -> None:
        self._world.close()

    def _plan(self) -> Plan:
        if self._world.started:
            raise OutOfOrder(
                "This step seeds the game, and the server has already been started. "
                'Move it above "the server is started".'
            )
        if self._world.setup.settings.runtime == "attach":
            raise CouldNotTell("A server that is already running cannot be seeded. Use another runtime.")
        self._world.checks.note_seeding()
        return self._world.setup.plan

    @property
    def _admin(self) -> Admin:
        if (admin := self._world.setup.profile.admin) is None:
            raise CouldNotTell("The profile has no [admin].")
        return admin

    def _character(self, name: str | None) -> str:
        setup = self._world.setup
        admin = setup.profile.admin.name if setup.profile.admin else None
        known = (
            [*setup.plan.characters]
            or [n for n in self._players if n != admin]
            or [*filter(None, [setup.name])]
        )
        if name is None and not known:
            raise OutOfOrder('There is no character yet. Add the step: I add player and character "NAME"')
        return known[-1] if name is None else name

    def _started(self, purpose: str) -> World:
        require_started(self._world, purpose)
        return self._world

    def _own_server(self, purpose: str) -> World:
        if self._started(purpose).setup.settings.runtime == "attach":
            raise CouldNotTell(f"Cannot {purpose}: the harness did not start it.")
        return self._world

    def _own_running_server(self, purpose: str) -> World:
        if not self._own_server(purpose).running:
            raise OutOfOrder(f"Cannot {purpose}: it is not running.")
        return self._world


def game_in(world: World) -> Game:
    """For the harness's own runs and tools, which keep hold of the world."""
    game = Game.__new__(Game)
    game._play_in(world)
    return game


def world_of(game: Game) -> World:
    return game._world
