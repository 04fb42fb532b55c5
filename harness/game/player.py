import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from harness import limits, names
from harness.engine import (
    actions,
    counting,
    login,
    menus,
    readings,
    repeats,
    sightings,
    text_checks,
    vital_checks,
    waiting,
)
from harness.engine.client import Client
from harness.engine.evidence import Sought, aliases
from harness.engine.spans import Span, span_of
from harness.engine.terminal import PlayerTerminal
from harness.engine.wanted import Wanted
from harness.engine.world import World
from harness.errors import CouldNotTell, did_you_mean
from harness.game.order import OutOfOrder
from harness.profile.units import TURN
from harness.values import Number, Value

if TYPE_CHECKING:
    from pexpect.spawnbase import SpawnBase

Text = str | re.Pattern[str]


class Player:
    """One person at a keyboard. Get one from `Game.player` or `Game.log_on`.

    A method that waits moves game time for every player. Those named `expect_...` raise `Failed` if the game
    did something else, and `CouldNotTell` if that cannot be known.
    """

    def __init__(self, world: World, name: str, everybody: Mapping[str, "Player"]) -> None:
        self.name = name
        self._world = world
        self._everybody = everybody
        self._clients: list[Client] = []
        self._never: list[Sought] = []
        self._terminal: PlayerTerminal | None = None

    @property
    def connected(self) -> bool:
        return bool(self._clients) and self._clients[-1].open

    @property
    def turn(self) -> int:
        """The turn that this player's count has reached, from entering the game."""
        return self._client.record.count.turn

    @property
    def text(self) -> str:
        """What has come since the last command, without escape codes."""
        return aliases.to_scenario(self._client.record.text, self._world.lease.aliases)[0]

    @property
    def terminal(self) -> "SpawnBase[str]":
        """A pexpect object on `text`. Its waits move game time, and its `sendline` is `type`."""
        self._terminal = self._terminal or PlayerTerminal(self._world, self._client, self.type)
        return self._terminal

    def connect(self) -> None:
        """Open a connection and answer nothing, to try the login dialogue by hand."""
        require_started(self._world, "connect")
        if not self._world.running:
            raise OutOfOrder(f'"{self.name}" cannot connect: the server is not running.')
        if self.connected and self._world.is_connected(self._client):
            raise OutOfOrder(f'"{self.name}" is already connected. Log off first.')
        self._clients.append(self._world.perform(login.connect, self.name))
        self._terminal = None

    def log_on(self, password: str | None = None) -> None:
        self.connect()
        if password is not None:
            self._client.values["password"] = password
            self._world.setup.secrets.add(password)
        self._world.perform(login.log_on, self._client)

    def create_account(self, character: str) -> None:
        """Connect and play the profile's `login.create`, which ends where `login.log_on` does."""
        if not self._world.setup.profile.login.create:
            raise CouldNotTell("The profile has no login.create dialogue.")
        self.connect()
        self._client.values["character"] = character
        self._world.perform(login.log_on, self._client, "create")

    def enter_game(self) -> None:
        """Play `login.enter_game`, and wait for the first reading: turn 0."""
        if self._present.in_game:
            raise OutOfOrder(f'"{self.name}" is already in the game.')
        self._world.perform(login.enter_game, self._client)
        self._client.in_game = True

    def log_off(self) -> None:
        """Wait for every command to run, play the profile's `login.log_off`, if it has one, and hang up."""
        self._world.perform(login.log_off, self._present)

    def drop_connection(self) -> None:
        """Reset the connection without a word, as a failing network does."""
        self._world.perform(login.drop_connection, self._present)

    def type(self, command: str) -> None:
        command = _one_line(command)
        self._world.perform(actions.type_command, self._present, command)

    def choose(self, *labels: str) -> None:
        """Answer the menu on show with the key of each labelled row."""
        self._world.perform(menus.choose, self._present, labels)

    def type_until(
        self, command: str, text: Text, *, tries: int | None = None, each: str | None = None
    ) -> int:
        """Type it until the text comes, and return how often. `each` is a unit to wait after every try."""
        tries = _tries(self._world.setup.profile.turn.tries if tries is None else tries)
        sought, (client, pace) = self._world.sought(text), self._paced(each)
        return self._world.perform(repeats.type_until, client, _one_line(command), sought, tries, pace)

    def wait(self, turns: Number = 1, unit: str = TURN) -> None:
        """Count on from this player's last wait, or from the last action. Time moves only if it must."""
        span = self._span(turns, unit)
        if self.connected and not self._client.record.turns.entering and not span.has_marker:
            self._world.perform(waiting.for_time, span.length)
        else:
            self._world.perform(counting.for_span, self._entered, span)

    def vital(self, name: str) -> Value:
        """Its value on the turn that the last wait reached, or at present if anybody has acted since."""
        vital = self._vital(name)
        return self._world.perform(readings.read, self._entered, vital)[1]

    def expect_vital(self, name: str, wanted: Wanted | Value) -> None:
        """Check `vital(name)`, once."""
        vital, wanted = self._vital(name), self._world.wanted(wanted)
        self._world.perform(vital_checks.expect, self._entered, vital, wanted)

    def expect_vital_now(self, name: str, wanted: Wanted | Value) -> None:
        """Check the present value, even if time has moved past the last wait."""
        vital, wanted = self._vital(name), self._world.wanted(wanted)
        self._world.perform(vital_checks.expect, self._entered, vital, wanted, "answer")

    def expect_vital_within(
        self, turns: Number, name: str, wanted: Wanted | Value, *, unit: str = TURN
    ) -> None:
        """Wait for the first turn that ends with that value."""
        vital, wanted = self._vital(name), Wanted.of(wanted)
        span = self._span(turns, unit)
        if wanted.unrecorded:
            raise CouldNotTell('"?" cannot be recorded for a range of turns. Use: after "N" turns')
        self._world.perform(vital_checks.expect_within, self._entered, vital, wanted, span)

    def expect_change(self, name: str, change: Wanted | Value, *, turns: Number, unit: str = TURN) -> None:
        vital, wanted = self._vital(name), self._world.wanted(change)
        span = self._span(turns, unit)
        if isinstance(wanted.exact, str):
            raise CouldNotTell(f'A change is a number, such as "+2" or "-5", not "{wanted.text}".')
        if turns == 0 and not self._world.has_acted(self._entered):
            raise OutOfOrder(f"Nothing can change in {span} with no command, so this step checks nothing.")
        self._world.perform(vital_checks.expect_change, self._entered, vital, wanted, span)

    def expect_unchanged(self, name: str, *, turns: Number, unit: str = TURN) -> None:
        vital, span = self._vital(name), self._span(turns, unit)
        if turns == 0:
            raise CouldNotTell(f"Nothing can change in {span}, so this step could never fail.")
        self._world.perform(vital_checks.expect_unchanged, self._entered, vital, span)

    def expect_timeline(
        self, rows: Iterable[tuple[Number, Mapping[str, Wanted | Value]]], *, unit: str = TURN
    ) -> None:
        """Check pairs of a turn's number and its vitals, and report every mismatch at once."""
        wanted = [
            (self._span(turn, unit), {name: self._world.wanted(cell) for name, cell in cells.items()})
            for turn, cells in rows
        ]
        if not any(cells for _, cells in wanted):
            raise CouldNotTell("The timeline has no expected values.")
        for _, cells in wanted:
            for name in cells:
                self._vital(name)
        self._world.perform(vital_checks.expect_timeline, self._entered, wanted)

    def expect_text(self, text: Text) -> None:
        """Wait for it in the output since the last command."""
        sought = self._world.sought(text)
        self._world.perform(text_checks.expect_seen, self._client, sought)

    def expect_no_text(self, text: Text) -> None:
        """Wait for every command to run, then check the output since this player's last one."""
        sought = self._world.sought(text)
        self._world.perform(text_checks.expect_not_seen, self._client, sought)

    def expect_text_within(self, turns: Number, text: Text, *, unit: str = TURN) -> None:
        sought, span = self._world.sought(text), self._span(turns, unit)
        self._world.perform(text_checks.expect_seen_within, self._entered, sought, span)

    def expect_text_on_turn(self, turn: int, text: Text, *, seen: bool = True, unit: str = TURN) -> None:
        sought, span = self._world.sought(text), self._span(turn, unit)
        if not isinstance(span.amount, int):
            raise CouldNotTell(f'"{turn}" is not a whole number.')
        self._world.perform(text_checks.expect_on_turn, self._entered, sought, span, seen=seen)

    def expect_text_times(self, text: Text, times: Wanted | Value) -> None:
        """Count it in the output since the last command, once every command has run."""
        sought, times = self._world.sought(text), self._times(times)
        self._world.perform(repeats.expect_times, self._client, sought, times)

    def expect_typing_shows(
        self, command: str, tries: int, text: Text, times: Wanted | Value, *, each: str | None = None
    ) -> None:
        """Type it that often, and count the text in all that came. `each` is as for `type_until`."""
        command, tries, sought = _one_line(command), _tries(tries), self._world.sought(text)
        times, (client, pace) = self._times(times), self._paced(each)
        self._world.perform(repeats.expect_typing_shows, client, command, tries, sought, times, pace)

    def remember(self, pattern: str | re.Pattern[str], name: str) -> str:
        """Wait for the pattern as `expect_text` does, and put what its group holds in `Game.remembered`."""
        pattern = re.compile(pattern, re.MULTILINE) if isinstance(pattern, str) else pattern
        if pattern.groups > 1:
            raise CouldNotTell(
                f'"{pattern.pattern}" has {pattern.groups} groups. Write all but one as (?:...).'
            )
        if not re.fullmatch(names.WORD, name):
            raise CouldNotTell(f'"{name}" cannot name a value. Use one word that begins with a letter.')
        return self._world.perform(repeats.remember, self._client, self._world.sought(pattern), name)

    def expect_never(self, text: Text) -> None:
        """Check all that this player has been sent, now and again when the game finishes."""
        self._never.append(self._world.sought(text))
        self._world.checks.count()
        if self._clients:
            self._world.perform(text_checks.expect_never_seen, self._clients, self._never[-1], last=False)

    def expect_greyed(self, row: str, *, greyed: bool = True) -> None:
        self._world.perform(menus.expect_greyed, self._client, row, greyed=greyed)

    def expect_creature(self, creature: str, name: str, wanted: Wanted | Value) -> None:
        """Check a number of one of the profile's [creatures]."""
        creatures = self._world.setup.profile.creatures
        creature, wanted = (
            names.find(creature, creatures, "creature in the profile called"),
            self._world.wanted(wanted),
        )
        vital = vital_checks.find_vital(name, list(creatures[creature].pattern.groupindex))
        self._world.perform(sightings.expect_creature, self._present, creature, vital, wanted)

    def expect_gmcp(self, path: str, wanted: Wanted | Value) -> None:
        """Check the last value that came for a path such as "Char.Vitals.hp"."""
        wanted = self._world.wanted(wanted)
        self._world.perform(sightings.expect_gmcp, self._client, path, wanted)

    def expect_disconnected(self) -> None:
        if self._client.hung_up:
            raise OutOfOrder(f'"{self.name}" hung up, so it cannot be known whether the server would have.')
        self._world.perform(actions.expect_disconnected, self._client)

    def _span(self, amount: Number, unit: str) -> Span:
        return span_of(self._world.setup, amount, unit)

    def _paced(self, each: str | None) -> tuple[Client, Span | None]:
        client, pace = self._present, None if each is None else self._span(1, each)
        return (self._entered if pace else client), pace

    def _times(self, times: Wanted | Value) -> Wanted:
        wanted = self._world.wanted(times)
        for bound in (wanted.exact, wanted.least, wanted.most):
            if bound is not None and (not isinstance(bound, int) or bound < 0):
                raise CouldNotTell(f'"{bound}" is not a number of times.')
        if wanted.least == 0 and wanted.most is None:
            raise CouldNotTell("Any text comes at least 0 times, so this step could never fail.")
        return wanted

    def _vital(self, name: str) -> str:
        return vital_checks.find_vital(name, self._world.setup.profile.vitals.names)

    @property
    def _client(self) -> Client:
        if not self._clients:
            raise OutOfOrder(
                f'"{self.name}" has not logged on.{self._nearest()} Add the step: I log on as "{self.name}"'
            )
        return self._clients[-1]

    @property
    def _present(self) -> Client:
        if self._client.left:
            raise OutOfOrder(f'"{self.name}" is no longer connected. Add the step: I log on as "{self.name}"')
        return self._client

    @property
    def _entered(self) -> Client:
        if not self._world.has_entered(self._client):
            raise OutOfOrder(f'"{self.name}" is not in the game yet. Add the step: I enter the game')
        return self._client

    def _nearest(self) -> str:
        return did_you_mean(self.name, [name for name, other in self._everybody.items() if other._clients])

    def _finish(self) -> None:
        if self._never and not self._clients:
            raise OutOfOrder(f'"{self.name}" never connected, so there is no text to check.{self._nearest()}')
        for sought in self._never:
            self._world.perform(text_checks.expect_never_seen, self._clients, sought, last=True)


def client_of(player: Player) -> Client:
    """For the harness's own tools."""
    return player._client


def require_started(world: World, purpose: str) -> None:
    if not world.started:
        raise OutOfOrder(f"Cannot {purpose} before the server runs. Add the step: the server is started")


def _one_line(command: str) -> str:
    if "\n" in command or "\r" in command:
        raise CouldNotTell("A command is one line. Type each line by itself.")
    return command


def _tries(tries: int) -> int:
    if not 1 <= tries <= limits.TRIES_PER_STEP:
        raise CouldNotTell(
            f"One step can type a command from 1 to {limits.TRIES_PER_STEP:,} times, not {tries:,}."
        )
    return tries
