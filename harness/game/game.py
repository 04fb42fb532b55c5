import random
import re
import string
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import TracebackType
from typing import Self

from harness.engine import log_checks, rows
from harness.engine.seat import require_turn_count
from harness.engine.settings import Settings
from harness.engine.setup import Setup
from harness.engine.stage import Stage
from harness.engine.text_checks import Sought
from harness.engine.timings import nanoseconds
from harness.engine.wanted import Wanted, as_value
from harness.engine.world import World
from harness.errors import CouldNotTell, Failed
from harness.game.player import Player, Text
from harness.profile.building import Invalid
from harness.profile.watch import Invariant
from harness.seeding import Plan
from harness.timeline import Value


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
        self._random = random.Random(world.setup.settings.seed)
        self._players: dict[str, Player] = {}
        self._never_logged: list[Text] = []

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
        self, effect: str, amount: int, turns: int | None, *, character: str | None = None
    ) -> None:
        """With `turns=None` the effect is permanent."""
        self._plan().add_effect(self._character(character), effect, amount, turns)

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
        if self._world.stage is None:
            server = self._world.lease.take(self._world.setup)
            self._world.setup.secrets = server.setup.secrets
            self._world.stage = Stage(server, self.timeline, self._world.watch)
        elif self._world.stage.server.up:
            raise CouldNotTell("The server has already been started.")
        self._world.stage.server.boot()
        self._world.stage.settle()
        self._world.stage.pass_time(nanoseconds(self._world.setup.settings.phase))

    def stop(self) -> None:
        """Send SIGTERM, and wait for the server to exit."""
        stage = self._stage_to_end("stop the server")
        stage.server.stop(stage.wires)
        self._after_ending(stage)

    def kill(self) -> None:
        stage = self._stage_to_end("kill the server")
        stage.server.kill()
        self._after_ending(stage)

    def restart(self) -> None:
        self.stop()
        self.start()

    def wait(self, turns: int = 1) -> None:
        """Let that many turns' time pass, whoever is logged on."""
        require_turn_count(turns)
        stage = self._stage_for("wait")
        stage.pass_time(turns * stage.timings.turn)

    def player(self, name: str | None = None) -> Player:
        """The player of that name, logged on or not. Without a name, that of the character added last."""
        name = self._character(name)
        if name not in self._players:
            self._players[name] = Player(self, name)
        return self._players[name]

    def log_on(self, name: str | None = None, password: str | None = None) -> Player:
        player = self.player(name)
        player.log_on(password)
        return player

    # The log

    def expect_log(self, text: Text) -> None:
        """Wait for a line of the server's output or log files that holds it."""
        self._world.checks.count()
        log_checks.expect_logged(self._stage_for("read the log"), self._sought(text))

    def expect_no_log(self, text: Text) -> None:
        self._world.checks.count()
        log_checks.expect_not_logged(self._stage_for("read the log"), self._sought(text))

    def expect_never_logged(self, text: Text) -> None:
        """Check the log now, and again when the game finishes."""
        self._never_logged.append(text)
        self._world.checks.count()
        if self._world.stage:
            self.expect_no_log(text)

    def expect_error(self, text: str) -> None:
        """As `expect_log`, for a line that the profile calls an error. See `allow_error`."""
        self._world.checks.count()
        log_checks.expect_error(self._stage_for("read the log"), self._sought(text))

    def allow_error(self, text: str) -> None:
        """From now on, a logged error that holds this text does not fail the scenario."""
        self._world.watch.allowed_errors.append(str(self._sought(text).what))

    def allow_crash(self) -> None:
        """From now on, a crash does not fail the scenario by itself."""
        self._world.watch.crash_allowed = True

    def expect_crash(self) -> None:
        self._world.checks.count()
        log_checks.expect_crash(self._stage_for("watch for a crash"))

    def add_invariant(self, *, vitals: str | None = None, no_rows: str | None = None) -> None:
        """On every turn from now on, check a comparison ("hp <= max_hp") or that a query finds nothing."""
        try:
            self._world.watch.add(Invariant(vitals, no_rows))
        except Invalid as error:
            raise CouldNotTell(f"An invariant {error}") from None
        self._world.checks.count()

    # The database

    def query(self, sql: str) -> list[dict[str, object]]:
        return self._catch_up("query the database").database.query(self._with_known_names(sql))

    def expect_query(self, sql: str, expected: Sequence[rows.Row]) -> None:
        """Exactly these rows, in any order, judged by the columns that they name."""
        self._world.checks.count()
        rows.require_same_rows("The query's result", self.query(sql), expected)

    def expect_query_value(self, sql: str, wanted: Wanted | Value) -> None:
        found = self.query(sql)
        if len(found) != 1 or len(found[0]) != 1:
            raise Failed(f"The query did not return one value:\n\n{rows.show_rows(found)}")
        self._world.checks.compare("The query's result", wanted, as_value(rows.cell_text(*found[0].values())))

    def expect_rows(self, table: str, expected: Sequence[rows.Row]) -> None:
        """As `expect_query`, for a whole table."""
        self._world.checks.count()
        rows.require_same_rows(
            f"The table {table}", self._catch_up("read a table").database.rows(table), expected
        )

    def expect_saved(self, field: str, wanted: Wanted | Value, *, character: str | None = None) -> None:
        """Check a mapped field as the database has it now."""
        name = self._character(character)
        value = self._catch_up("read a field").database.saved_field(self._known_as(name), field)
        self._world.checks.compare(f'The saved {field} of "{name}"', wanted, as_value(rows.cell_text(value)))

    # The end

    def finish(self) -> None:
        """Make the checks that last to the scenario's end."""
        if self._world.stage:
            self._catch_up("finish").notice_death()
        for player in self._players.values():
            player._finish()
        for text in self._never_logged:
            self.expect_no_log(text)
        if self._world.stage:
            self._world.watch.check_end()

    def close(self) -> None:
        self._world.close()

    def _plan(self) -> Plan:
        if self._world.stage:
            raise CouldNotTell(
                "This step seeds the game, and the server has already been started. "
                'Move it above "the server is started".'
            )
        if self._world.setup.settings.runtime == "attach":
            raise CouldNotTell("A server that is already running cannot be seeded. Use another runtime.")
        self._world.checks.note_seeding()
        return self._world.setup.plan

    def _character(self, name: str | None) -> str:
        known = (
            [*self._world.setup.plan.characters]
            or [*self._players]
            or [*filter(None, [self._world.setup.name])]
        )
        if name is None and not known:
            raise CouldNotTell('There is no character yet. Add the step: I add player and character "NAME"')
        return known[-1] if name is None else name

    def _stage_for(self, purpose: str) -> Stage:
        if self._world.stage is None:
            raise CouldNotTell(
                f"Cannot {purpose} before the server runs. Add the step: the server is started"
            )
        return self._world.stage

    def _stage_to_end(self, purpose: str) -> Stage:
        stage = self._stage_for(purpose)
        if self._world.setup.settings.runtime == "attach":
            raise CouldNotTell(f"Cannot {purpose}: the harness did not start it.")
        if not stage.server.up:
            raise CouldNotTell(f"Cannot {purpose}: it is not running.")
        return self._catch_up(purpose)

    def _after_ending(self, stage: Stage) -> None:
        stage.settle()
        stage.hang_up()

    def _catch_up(self, purpose: str) -> Stage:
        stage = self._stage_for(purpose)
        stage.catch_up()
        return stage

    def _sought(self, text: Text) -> Sought:
        rename = self._with_known_names
        what = rename(text) if isinstance(text, str) else re.compile(rename(text.pattern), text.flags)
        return Sought(what, self._world.setup.secrets.mask)

    def _known_as(self, name: str) -> str:
        """On a shared server a character may go by another name, as its own is taken."""
        return self._world.lease.aliases.get(name, name) if self._world.lease else name

    def _with_known_names(self, text: str) -> str:
        if not self._world.lease or not self._world.lease.aliases:
            return text
        choices = "|".join(map(re.escape, self._world.lease.aliases))
        return re.sub(rf"(?<![^\W_])(?:{choices})(?![^\W_])", lambda match: self._known_as(match[0]), text)


def game_in(world: World) -> Game:
    """For the harness's own runs and tools, which keep hold of the world."""
    game = Game.__new__(Game)
    game._play_in(world)
    return game


def world_of(game: Game) -> World:
    return game._world
