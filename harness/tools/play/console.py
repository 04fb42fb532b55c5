"""Reads lines from the keyboard: the game's commands, and a few of the harness's that begin with a slash."""

import sys
from collections.abc import Callable
from contextlib import suppress

from harness.engine.vital_checks import find_vital
from harness.errors import CouldNotTell, Failed, NotPassed, did_you_mean
from harness.gherkin.grammar import count
from harness.report.text import table
from harness.report.words import label, one_line
from harness.tools.play.actions import Actions
from harness.tools.play.saving import Saver
from harness.tools.play.script import Script
from harness.tools.play.view import View

_HELP = """\
Time is frozen. Whatever you type goes to the game, except:
  /turn [N]       let N turns pass (default 1); / alone does the same
  /table [VITAL]  every turn so far, with the cause of each change
  /screen         the game's screen
  /log [N]        the server's last N lines (default 20)
  /see TEXT       make the scenario check that TEXT has come
  /save NAME      save what you did as a scenario, in a new file
  /help           this list
  /quit           leave; Ctrl-D does the same
  //TEXT          send /TEXT to the game"""


class Console:
    def __init__(self, actions: Actions, script: Script, saver: Saver) -> None:
        self.failed = False  # whether the game crashed, hung or logged an error
        self._actions, self._script, self._saver = actions, script, saver
        self._timeline = actions.game.timeline
        self._view = View(self._timeline, actions.visit, actions.vitals[0], colour=sys.stdout.isatty())
        self._saved_steps = len(script)
        self._playing = True
        self._commands: dict[str, Callable[[str], str | None]] = {
            "/turn": lambda text: actions.wait(count(text or "1")),
            "/table": self._table,
            "/screen": lambda _: self._view.screen(),
            "/log": self._log,
            "/see": self._see,
            "/save": self._save,
            "/help": lambda _: _HELP,
            "/quit": self._quit,
        }

    def run(self) -> None:
        with suppress(ImportError):
            import readline  # noqa: F401  (gives input() its history and line editing)
        print(f"{self._view.update()}\n\nTime is frozen. /turn moves it, and /help lists the rest.")
        try:
            while self._playing:
                self._obey(input(self._prompt()))
        except EOFError:
            print()
        finally:
            if len(self._script) > self._saved_steps:
                print(f"\nThis was not saved:\n\n{self._script.scenario('Played by hand')}", end="")

    def _prompt(self) -> str:
        vital = self._actions.vitals[0]
        value = one_line(self._actions.latest.get(vital, "unknown"))
        return f"[turn {self._actions.last_turn}, {label(vital)} {value}] "

    def _obey(self, line: str) -> None:
        try:
            answer = self._dispatch(line)
        except NotPassed as error:
            self.failed = self.failed or isinstance(error, Failed)
            answer = str(error)
        if output := "\n".join(filter(None, [self._view.update(), answer])):
            print(output)

    def _dispatch(self, line: str) -> str | None:
        if not line.startswith("/") or line.startswith("//"):
            self._actions.type(line.removeprefix("/"))
            return None
        word, _, rest = line.partition(" ")
        word = "/turn" if word == "/" else word.lower()
        if word not in self._commands:
            hint = did_you_mean(word, self._commands)
            raise CouldNotTell(f"There is no command {word}.{hint} To send it to the game, type /{line}")
        return self._commands[word](rest.strip())

    def _table(self, name: str) -> str:
        vitals = self._actions.vitals
        return table(self._actions.visit, find_vital(name or vitals[0], vitals), self._timeline.explained)

    def _log(self, text: str) -> str:
        log = self._timeline.log
        lines = log[max(0, len(log) - count(text or "20")) :]
        return "\n".join(one_line(line.text) for line in lines) if log else "The server has printed nothing."

    def _see(self, text: str) -> str:
        if not text:
            raise CouldNotTell("Say what to check, as in: /see worn off")
        self._actions.see(text)
        return "The scenario will check that."

    def _save(self, wish: str) -> str:
        answer = self._saver.save(self._script, wish)
        self._saved_steps = len(self._script)
        return answer

    def _quit(self, _: str) -> None:
        self._playing = False
