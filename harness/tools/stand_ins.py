"""A game and players that only check names and order, so that lint can run the library's real step bodies."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from harness import names
from harness.engine.check_log import RECORD_HINT
from harness.engine.seat import require_turn_count
from harness.engine.vital_checks import find_vital
from harness.engine.wanted import Wanted
from harness.errors import CouldNotTell
from harness.game import Game
from harness.game.game import world_of
from harness.seeding.plan import find_field
from harness.timeline import Value

_SEEDING = {"use_fixture", "add_character", "set_field", "add_effect", "add_rows", "set_server_setting"}
_ABOUT_A_CHARACTER = {"set_field", "add_effect"}


class RehearsedGame:
    """Stands in for `Game`. Seeding goes to a real one, where it checks names and starts nothing."""

    def __init__(self, game: Game, note: Callable[[str], None]) -> None:
        self._world = world_of(game)
        self._setup = world_of(game).setup
        self.profile = world_of(game).setup.profile
        self.characters = world_of(game).setup.plan.characters
        self.note = note
        self.followed = True  # False once code that lint cannot see into may have done anything
        self._game = game
        self._started = False
        self._up = False
        self._players: dict[str, RehearsedPlayer] = {}

    def out_of_order(self, problem: str) -> None:
        """The caller goes on as if it were mended, so that one missing step is reported once."""
        if self.followed:
            self.note(problem)

    def __getattr__(self, method: str) -> Callable[..., Any]:
        def rehearse(*arguments: Any, **keywords: Any) -> Any:
            if method in _SEEDING:
                return self._seed(method, *arguments, **keywords)
            self.require_started()
            return self.check_values(arguments)

        return rehearse

    def _seed(self, method: str, *arguments: Any, **keywords: Any) -> Any:
        if self._started:
            self.out_of_order(
                'This step seeds a server that has started. Move it above "the server is started".'
            )
        if method in _ABOUT_A_CHARACTER and not self.characters:
            self.out_of_order('There is no character yet. Add the step: I add player and character "NAME"')
            self._game.add_character()
        return getattr(self._game, method)(*arguments, **keywords)

    def require_started(self, *, up: bool = False) -> None:
        if not self._started or (up and not self._up):
            self.out_of_order("The server is not running. Add the step: the server is started")
            self._started = self._up = True

    def check_values(self, values: Iterable[object]) -> None:
        if any(isinstance(value, Wanted) and value.unrecorded for value in values):
            self.note(f'The expected value is still "?". {RECORD_HINT}')

    def check_text(self, text: Any) -> None:
        self._game._sought(text)

    def start(self) -> None:
        if self._up:
            self.out_of_order("The server has already been started. Remove this step.")
        self._started = self._up = True

    def stop(self) -> None:
        self.require_started(up=True)
        self.expect_crash()

    kill = stop

    def restart(self) -> None:
        self.stop()
        self.start()

    def expect_crash(self) -> None:
        self.require_started()
        self._up = False

    def wait(self, turns: int) -> None:
        self.require_started()
        require_turn_count(turns)

    def random_name(self) -> str:
        return self._game.random_name()

    def add_invariant(self, **invariant: str) -> None:
        self._game.add_invariant(**invariant)

    def expect_log(self, text: Any) -> None:
        self.require_started()
        self.check_text(text)

    expect_no_log = expect_error = expect_log

    def expect_never_logged(self, text: Any) -> None:
        self.check_text(text)

    def expect_saved(self, field: str, wanted: Wanted, *, character: str | None = None) -> None:
        self.require_started()
        self.check_values([wanted])
        find_field(field, self.profile)

    def player(self, name: str) -> "RehearsedPlayer":
        return self._players.setdefault(name, RehearsedPlayer(self, name))

    def log_on(self, name: str, password: str | None = None) -> "RehearsedPlayer":
        self.player(name).log_on()
        return self.player(name)


class RehearsedPlayer:
    """Stands in for `Player`."""

    def __init__(self, game: RehearsedGame, name: str) -> None:
        self._game = game
        self._name = name
        self._seated = False  # has connected at some time
        self._entered = False

    def __getattr__(self, method: str) -> Callable[..., None]:
        def rehearse(*arguments: object, **keywords: object) -> None:
            self._require_seat()
            self._game.check_values(arguments)

        return rehearse

    def connect(self) -> None:
        self._game.require_started(up=True)
        self._seated, self._entered = True, False

    def log_on(self) -> None:
        self.connect()
        # Where entering takes no answer, logging on leads straight into the game.
        self._entered = all(line.send is None for line in self._game.profile.login.enter_game)

    def create_account(self, character: str) -> None:
        self.log_on()

    def enter_game(self) -> None:
        self._require_seat()
        self._entered = True

    def wait(self, turns: int) -> None:
        self._require_seat()
        require_turn_count(turns)

    def expect_text(self, text: Any) -> None:
        self._require_seat()
        self._game.check_text(text)

    expect_no_text = expect_text

    def expect_never(self, text: Any) -> None:
        self._game.check_text(text)

    def expect_text_within(self, turns: int, text: Any) -> None:
        self._require_turns(turns)
        self._game.check_text(text)

    def expect_text_on_turn(self, turn: int, text: Any, *, seen: bool = True) -> None:
        self.expect_text_within(turn, text)

    def expect_vital(self, name: str, wanted: Wanted | Value) -> None:
        self._require_turns(0)
        self._game.check_values([Wanted.of(wanted)])
        find_vital(name, self._game.profile.vitals.names)

    expect_vital_now = expect_vital

    def expect_vital_within(self, turns: int, name: str, wanted: Wanted) -> None:
        self._require_turns(turns)
        self.expect_vital(name, wanted)

    def expect_change(self, name: str, change: Wanted | Value, *, turns: int) -> None:
        wanted = Wanted.of(change)
        self.expect_vital_within(turns, name, wanted)
        if isinstance(wanted.exact, str):
            raise CouldNotTell(f'A change is a whole number, such as "+2" or "-5", not "{wanted.text}".')

    def expect_unchanged(self, name: str, *, turns: int) -> None:
        self.expect_vital_within(turns, name, Wanted.of(0))
        if turns == 0:
            raise CouldNotTell("Nothing can change in 0 turns, so this step could never fail. Give more.")

    def expect_timeline(self, rows: Iterable[tuple[int, Mapping[str, Wanted]]]) -> None:
        cells = [(turn, *cell) for turn, row in rows for cell in row.items()]
        if not cells:
            raise CouldNotTell("The timeline has no expected values. Add some.")
        for turn, name, wanted in cells:
            self.expect_vital_within(turn, name, wanted)

    def expect_creature(self, creature: str, name: str, wanted: Wanted) -> None:
        self._require_seat()
        self._game.check_values([wanted])
        known = self._game.profile.creatures
        pattern = known[names.find(creature, known, "creature in the profile called")].pattern
        find_vital(name, list(pattern.groupindex))

    def _require_seat(self) -> None:
        if not self._seated:
            self._game.require_started()
            self._game.out_of_order(
                f'This player has not logged on. Add the step: I log on as "{self._name}"'
            )
            self._seated = self._entered = True

    def _require_turns(self, turns: int) -> None:
        self._require_seat()
        if not self._entered:
            self._game.out_of_order("This player is not in the game yet. Add the step: I enter the game")
            self._entered = True
        require_turn_count(turns)
