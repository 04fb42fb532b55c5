import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from harness.engine import menus, sightings, text_checks, vital_checks
from harness.engine.dialogue import Dialogue
from harness.engine.seat import Seat
from harness.engine.text_checks import Sought
from harness.engine.timings import nanoseconds
from harness.engine.wanted import Wanted
from harness.errors import CouldNotTell, Failed, did_you_mean
from harness.report.text import label
from harness.timeline import Value

if TYPE_CHECKING:
    from harness.game.game import Game

Text = str | re.Pattern[str]


class Player:
    """One person at a keyboard. Get one from `Game.player` or `Game.log_on`.

    A method that waits moves game time for every player. Those named `expect_...` raise `Failed` if the game
    did something else, and `CouldNotTell` if that cannot be known.
    """

    def __init__(self, game: "Game", name: str) -> None:
        self.name = name
        self._game = game
        self._seats: list[Seat] = []
        self._never: list[Sought] = []
        self._values: dict[str, str] = {}

    @property
    def connected(self) -> bool:
        return bool(self._seats) and self._seats[-1].session.open

    @property
    def turn(self) -> int:
        """The turn that this player's last wait reached, counted from entering the game."""
        return self._seat.turn

    @property
    def text(self) -> str:
        """What has come since the last command, without escape codes."""
        return self._seat.session.reply.text

    def connect(self) -> None:
        """Open a connection and answer nothing, to try the login dialogue by hand."""
        if self.connected:
            raise CouldNotTell(f'"{self.name}" is already connected. Log off first.')
        stage = self._game._stage_for("connect")
        name = self._game._known_as(self.name)
        character = stage.setup.character_name(name)
        self._values = {**stage.server.values, "name": name, "character": character}
        self._seats.append(Seat(stage, stage.connect(self.name, character), self._game._world.checks))

    def log_on(self, password: str | None = None) -> None:
        self.connect()
        if password is not None:
            self._values["password"] = password
            self._seat.stage.setup.secrets.add(password)
        self._dialogue("log_on").play(enters=not self._entering_takes_an_answer())

    def create_account(self, character: str) -> None:
        """Connect and play the profile's `login.create`, which ends where `login.log_on` does."""
        if not self._game._world.setup.profile.login.create:
            raise CouldNotTell("The profile has no login.create dialogue.")
        self.connect()
        self._values["character"] = self._seat.session.character = character
        self._dialogue("create").play(enters=not self._entering_takes_an_answer())

    def enter_game(self) -> None:
        """Play `login.enter_game`, and wait for the first reading: turn 0."""
        seat = self._seat
        session, profile = seat.session, seat.stage.setup.profile
        if session.unmatched is None:
            raise CouldNotTell(f'"{self.name}" is already in the game.')
        dialogue = self._dialogue("enter_game")
        dialogue.play(enters=self._entering_takes_an_answer())
        session.turns.entering = True

        def entered() -> bool:
            if not session.turns.entered:
                dialogue.check_refusals()
            return session.turns.entered

        if profile.vitals.poll is not None and not seat.run_until(entered, seat.stage.timings.reply):
            seat.type(profile.vitals.poll, aside=True)
        if not seat.run_until(entered, nanoseconds(profile.login.timeout_seconds)):
            seat.require_open()
            raise CouldNotTell(
                f"No reading came within {profile.login.timeout_seconds:g} s of game time after entering the "
                f"game. Check the profile's [vitals].{session.excerpt()}"
            )
        session.unmatched = None

    def log_off(self) -> None:
        """Play the profile's `login.log_off`, if it has one, and hang up."""
        seat = self._seat
        seat.require_open()
        seat.session.leaving = True
        if seat.session.turns.entered and seat.stage.setup.profile.login.log_off:
            seat.session.unmatched = ""
            self._dialogue("log_off").play()
            seat.run_until(lambda: False, seat.stage.timings.reply)
        self._hang_up(reset=False)

    def drop_connection(self) -> None:
        """Reset the connection without a word, as a failing network does."""
        self._seat.require_open()
        self._hang_up(reset=True)

    def type(self, command: str) -> None:
        self._seat.type(self._game._with_known_names(command))

    def choose(self, *labels: str) -> None:
        """Answer the menu on show with the key of each labelled row."""
        menus.choose(self._seat, [self._game._with_known_names(text) for text in labels])

    def wait(self, turns: int = 1) -> None:
        """Count on from this player's last wait. Time moves only if it has not come that far already."""
        if self.connected and not self._seat.session.turns.entering:
            self._game.wait(turns)
        else:
            self._seat.wait(turns)

    def vital(self, name: str) -> Value:
        """Its value on the turn that the last wait reached, or at present if the player has acted since."""
        return vital_checks.read(self._seat, name, present=False)[1]

    def expect_vital(self, name: str, wanted: Wanted | Value) -> None:
        """Check `vital(name)`, once."""
        vital_checks.expect(self._seat, name, Wanted.of(wanted), present=False)

    def expect_vital_now(self, name: str, wanted: Wanted | Value) -> None:
        """Check the present value, even if time has moved past the last wait."""
        vital_checks.expect(self._seat, name, Wanted.of(wanted), present=True)

    def expect_vital_within(self, turns: int, name: str, wanted: Wanted | Value) -> None:
        """Wait for the first turn that ends with that value."""
        vital_checks.expect_within(self._seat, name, Wanted.of(wanted), turns)

    def expect_change(self, name: str, change: Wanted | Value, *, turns: int) -> None:
        vital_checks.expect_change(self._seat, name, Wanted.of(change), turns)

    def expect_unchanged(self, name: str, *, turns: int) -> None:
        vital_checks.expect_unchanged(self._seat, name, turns)

    def expect_timeline(self, rows: Iterable[tuple[int, Mapping[str, Wanted | Value]]]) -> None:
        """Check pairs of a turn's number and its vitals, and report every mismatch at once."""
        wanted = [(turn, {name: Wanted.of(value) for name, value in cells.items()}) for turn, cells in rows]
        vital_checks.expect_timeline(self._seat, wanted)

    def expect_text(self, text: Text) -> None:
        """Wait for it in the output since the last command."""
        text_checks.expect_seen(self._seat, self._game._sought(text))

    def expect_no_text(self, text: Text) -> None:
        """Wait for the last command's reply, then check the output since that command."""
        text_checks.expect_not_seen(self._seat, self._game._sought(text))

    def expect_text_within(self, turns: int, text: Text) -> None:
        text_checks.expect_seen_within(self._seat, self._game._sought(text), turns)

    def expect_text_on_turn(self, turn: int, text: Text, *, seen: bool = True) -> None:
        text_checks.expect_on_turn(self._seat, self._game._sought(text), turn, seen=seen)

    def expect_never(self, text: Text) -> None:
        """Check all that this player has been sent, now and again when the game finishes."""
        self._never.append(self._game._sought(text))
        self._game._world.checks.count()
        self._check_never()

    def expect_greyed(self, row: str, *, greyed: bool = True) -> None:
        menus.expect_greyed(self._seat, self._game._with_known_names(row), greyed=greyed)

    def expect_creature(self, creature: str, name: str, wanted: Wanted | Value) -> None:
        """Check a number of one of the profile's [creatures]."""
        actual = sightings.creature_value(self._seat, creature, name)
        self._game._world.checks.compare(
            f"The {creature}'s {label(name)}", wanted, actual, self._seat.session.excerpt()
        )

    def expect_gmcp(self, path: str, wanted: Wanted | Value) -> None:
        """Check the last value that came for a path such as "Char.Vitals.hp"."""
        self._game._world.checks.compare(
            f"The GMCP value {path}", wanted, sightings.gmcp_value(self._seat, path)
        )

    def expect_disconnected(self) -> None:
        seat = self._seat
        seat.judge.count()
        if not seat.run_until(lambda: not seat.session.open, seat.stage.timings.patience):
            raise Failed(f'"{self.name}" is still connected.{seat.session.excerpt()}')

    @property
    def _seat(self) -> Seat:
        if not self._seats:
            raise CouldNotTell(
                f'"{self.name}" has not logged on.{self._nearest_players()} '
                f'Add the step: I log on as "{self.name}"'
            )
        return self._seats[-1]

    def _dialogue(self, name: str) -> Dialogue:
        return Dialogue(self._seat.stage, self._seat.session, name, self._values)

    def _entering_takes_an_answer(self) -> bool:
        return any(line.send is not None for line in self._game._world.setup.profile.login.enter_game)

    def _hang_up(self, *, reset: bool) -> None:
        stage = self._seat.stage
        self._seat.session.close(reset=reset)
        stage.settle()
        if stage.server.up:
            stage.pass_time(stage.timings.reply)  # A server that polls notices, and saves, only now.

    def _finish(self) -> None:
        if not self._never:
            return
        if not self._seats:
            raise CouldNotTell(
                f'"{self.name}" never connected, so there is no text to check.{self._nearest_players()}'
            )
        self._seat.await_others()
        self._check_never()

    def _nearest_players(self) -> str:
        return did_you_mean(self.name, [name for name, other in self._game._players.items() if other._seats])

    def _check_never(self) -> None:
        for sought in self._never:
            for seat in self._seats:
                if seat is self._seat and seat.session.open:
                    seat.await_reply()
                text_checks.expect_never_seen(seat, sought)
