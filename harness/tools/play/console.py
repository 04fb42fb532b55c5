"""Obeys the keyboard and a client that has joined: the game's commands, and the harness's, with a slash."""

import math
import os
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass

from harness import names
from harness.engine.client import Client
from harness.engine.vital_checks import find_vital
from harness.errors import CouldNotTell, Failed, NotPassed, did_you_mean
from harness.game import Player
from harness.game.game import world_of
from harness.gherkin.grammar import count
from harness.report.text import table
from harness.report.words import label, one_line, printable
from harness.steps import Context
from harness.timeline import SECOND
from harness.tools.play.actions import Actions
from harness.tools.play.joining import ClientPort, TelnetClient
from harness.tools.play.keyboard import Keyboard
from harness.tools.play.saving import Saver
from harness.tools.play.script import Script
from harness.tools.play.view import View

HELP = """\
Whatever you type goes to the game, except:
  /turn [N]       let N turns pass (default 1); / alone does the same
  /speed X        let time run at X times its real speed; 0 freezes it
  /table [VITAL]  every turn so far, with the cause of each change
  /screen         the game's screen
  /log [N]        the server's last N lines (default 20)
  /player NAME    play as another who is in the game
  /see TEXT       make the scenario check that TEXT has come
  /save NAME      save what you did as a scenario, in a new file
  /help           this list
  /quit           leave; Ctrl-D does the same
  //TEXT          send /TEXT to the game"""
_FASTEST = 1000
_PACE_SECONDS = 0.05  # between two moves of running time


@dataclass(frozen=True)
class Joining:
    port: int = 0  # 0: any that is free
    speed: float = 0  # from when a client joins


def speed_of(text: str) -> float:
    try:
        speed = float(text)
    except ValueError:
        speed = math.nan
    if not 0 <= speed <= _FASTEST:
        raise CouldNotTell(
            f'A speed is a number from 0 (frozen) to {_FASTEST}, and 1 is real time. Not "{text}".'
        )
    return speed


class Console:
    _help = HELP

    def __init__(
        self, context: Context, script: Script, saver: Saver, port: ClientPort, speed: float
    ) -> None:
        self.failed = False  # whether the game crashed, hung or logged an error
        self._context, self._script, self._saver, self._port = context, script, saver, port
        self._world = world_of(context.game)
        self._vitals = list(self._world.setup.profile.vitals.names)
        self._keyboard = Keyboard()
        self._actions: Actions | None = None  # once the person has taken over
        self._chosen: str | None = None  # the player, if not "I"
        self._view: View | None = None
        self._saved_steps = len(script)
        self._reading = False
        self._typist: TelnetClient | None = None  # None: the keyboard
        self._joining_speed, self._speed, self._ran_at = speed, 0.0, 0.0
        self._commands: dict[str, Callable[[str], str | None]] = {
            "/turn": lambda text: self._turn(count(text or "1")),
            "/speed": lambda text: self._set_speed(speed_of(text)),
            "/table": self._table,
            "/screen": lambda _: self._require_view().screen(),
            "/log": self._log,
            "/player": self._choose,
            "/see": self._see,
            "/save": self._save,
            "/help": lambda _: self._help,
            "/quit": self._quit,
        }

    def play(self) -> None:
        self._take_over()
        self._saved_steps = len(self._script)
        self._tell(f"\n{self._invitation()}\nTime is frozen. /turn moves it, and /help lists the rest.")
        try:
            self._read_commands()
        finally:
            self.show_unsaved()

    def show_unsaved(self) -> None:
        if self._actions and len(self._script) > self._saved_steps:
            steps = self._world.setup.secrets.mask(self._script.scenario("Played by hand"))
            print(f"\nThis was not saved:\n\n{steps}", end="")

    def _invitation(self) -> str:
        return f"To play in your own client: telnet {self._port.address}"

    def _take_over(self) -> Actions:
        self._actions = self._actions or Actions(self._context, self._script, self._chosen)
        return self._actions

    def _read_commands(self) -> None:
        self._reading = True
        try:
            while self._reading:
                line = self._keyboard.read(self._prompt(), self._port.sockets, self._patience())
                if line is None:
                    self._serve_client()
                else:
                    self._obey(line, None)
                if self._reading and self._speed and not self._patience():
                    self._try(self._run)
        except EOFError:
            print()

    def _patience(self) -> float | None:
        if self._port.client and (self._port.client.lines or not self._port.client.open):
            return 0
        return max(0, self._ran_at + _PACE_SECONDS - time.monotonic()) if self._speed else None

    def _serve_client(self) -> None:
        port = self._port
        if client := port.client:
            client.receive()
            if client.lines:
                line = client.lines.popleft()
                self._keyboard.say(f"client> {one_line(self._world.setup.secrets.mask(line))}")
                self._obey(line, client)
                return
            if not client.open:
                port.client, self._speed = None, 0
                self._keyboard.say("The client has left, and may join again. Time is frozen.")
        if client := port.admit(self._world.setup.profile.connection.encoding):
            self._keyboard.say("A client has joined.")
            who = (
                f"You are {self._view.client.name}, logged on already."
                if self._view
                else "Nobody is logged on."
            )
            client.say(
                f"mud-harness: {who} /turn moves time, /speed 1 lets it run, and /help lists the rest."
            )
            client.show(self._view.recent() if self._view else "")
            if self._joining_speed:
                self._typist = client
                self._try(lambda: self._set_speed(self._joining_speed))

    def _obey(self, line: str, typist: TelnetClient | None) -> None:
        self._typist = typist
        self._try(lambda: self._dispatch(line))

    def _try(self, work: Callable[[], str | None]) -> None:
        try:
            answer = work()
        except NotPassed as error:
            self.failed = self.failed or isinstance(error, Failed)
            answer = str(error)
            if self._speed and (isinstance(error, Failed) or work == self._run):
                self._speed, self._typist = 0, self._port.client
                answer += "\nTime is frozen."
        self._tell(answer)

    def _tell(self, answer: str | None) -> None:
        """What the game has sent, and then the answer."""
        mask, client, news = self._world.setup.secrets.mask, self._port.client, ""
        if (playing := self._playing()) and not (self._view and self._view.client is playing):
            self._view = View(self._world.timeline, playing, self._vitals, mask, sys.stdout.isatty())
        if self._view:
            news, raw = self._view.update()
            if client:
                client.show(raw)
        if output := "\n".join(filter(None, [news, mask(answer or "")])):
            self._keyboard.say(output)
        if answer and self._typist:
            self._typist.say(mask(answer))

    def _playing(self) -> Client | None:
        """The chosen player's connection, or "my" own, or else the first."""
        clients = self._world.clients
        own = [client for client in clients if client.name == (self._chosen or self._own_name())]
        return self._actions.client if self._actions else next(iter(own or clients), None)

    def _me(self) -> Player:
        return self._context.player

    def _own_name(self) -> str | None:
        """Asking "I" would settle who that is, before the scenario has."""
        me, setup = self._me(), self._world.setup
        return me.name if isinstance(me, Player) else next(reversed(setup.plan.characters), setup.name)

    def _require_view(self) -> View:
        if self._view is None:
            raise CouldNotTell("Nobody has logged on yet.")
        return self._view

    def _prompt(self) -> str:
        turns = self._view.client.record.turns if self._view else None
        if not (turns and turns.entered):
            return "[not in the game] "
        latest = turns.latest.vitals if turns.latest else {}
        values = (f", {label(vital)} {one_line(latest.get(vital, 'unknown'))}" for vital in self._vitals[:1])
        return f"[turn {turns.current.number - 1}{''.join(values)}] "

    def _dispatch(self, line: str) -> str | None:
        if not line.startswith("/") or line.startswith("//"):
            self._take_over().type(line.removeprefix("/"))
            return None
        word, _, rest = line.partition(" ")
        word = "/turn" if word == "/" else word.lower()
        if word not in self._commands:
            hint = did_you_mean(word, self._commands)
            raise CouldNotTell(f"There is no command {word}.{hint} To send it to the game, type /{line}")
        return self._commands[word](rest.strip())

    def _turn(self, turns: int) -> None:
        self._take_over().wait(turns)
        if self._typist:  # A turn may pass without a word from the game.
            self._tell(None)
            self._typist.say(self._prompt())

    def _set_speed(self, speed: float) -> str:
        if speed:
            self._take_over().require_open()
        self._speed, self._ran_at = speed, time.monotonic()
        return (
            f"Time runs at {speed:g} times its real speed. /speed 0 freezes it."
            if speed
            else "Time is frozen."
        )

    def _run(self) -> None:
        actions, now = self._take_over(), time.monotonic()
        # Time that was spent at a breakpoint, or on a line at the keyboard, is not made up for.
        seconds, self._ran_at = min(now - self._ran_at, 4 * _PACE_SECONDS), now
        actions.run(round(seconds * self._speed * SECOND))

    def _table(self, name: str) -> str:
        if not self._vitals:
            raise CouldNotTell("The profile has no [vitals].")
        visit, vital = (
            self._require_view().client.record.visit,
            find_vital(name or self._vitals[0], self._vitals),
        )
        return table(visit, vital, self._world.timeline.explained)

    def _log(self, text: str) -> str:
        log = self._world.timeline.log
        lines = log[max(0, len(log) - count(text or "20")) :]
        return "\n".join(one_line(line.text) for line in lines) if log else "The server has printed nothing."

    def _choose(self, name: str) -> str:
        self._chosen = names.find(name, [each.name for each in self._world.clients if each.in_game], "player")
        if self._actions:
            self._actions.note_time()
            self._actions = None
            self._take_over()
        return printable(f"You are {self._chosen}.")

    def _see(self, text: str) -> str:
        if not text:
            raise CouldNotTell("Say what to check, as in: /see worn off")
        self._take_over().see(text)
        return "The scenario will check that."

    def _save(self, wish: str) -> str:
        if self._typist and "/" in wish:  # Any user of this machine can join.
            raise CouldNotTell("Give only a name here. A path can be given in the harness's own terminal.")
        password = self._world.setup.password
        if password and password in os.environ.values() and password in self._script.scenario(""):
            raise CouldNotTell("Not saved: a step holds the password that the environment gives.")
        if self._actions:
            self._actions.note_time()
        answer = self._saver.save(self._script, wish)
        self._saved_steps = len(self._script)
        return answer

    def _quit(self, _: str) -> None:
        if self._typist:
            self._typist.close("You have left. The game waits for you.")
        else:
            self._reading = False
