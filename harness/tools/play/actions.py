"""What a person can do in the game. Each action is also written down as the steps that repeat it."""

import math
from decimal import Decimal
from typing import Any

from harness.engine import waiting
from harness.engine.spans import span_of
from harness.errors import CouldNotTell, NotPassed
from harness.game import Game, Player
from harness.game.game import world_of
from harness.game.player import client_of
from harness.gherkin.grammar import QUOTES
from harness.gherkin.matching import meaning_of
from harness.report.words import label, one_line
from harness.timeline import SECOND
from harness.tools.play.opening import ENTER, given
from harness.tools.play.script import Script
from harness.values import Value

_MOST_CHECKED_TURNS = 20  # of one wait; a longer one is checked at its end
_MILLISECOND = SECOND // 1000


class Actions:
    def __init__(self, context: Any, script: Script, name: str | None = None) -> None:
        """Does whatever is left to do to get into the game. Without a `name`, the player is "I"."""
        self._context, self._script, self._name = context, script, name
        game: Game = context.game
        self._world = world_of(game)
        if not self._world.setup.stepped:
            raise CouldNotTell("`play` freezes time, so it needs the stepped clock.")
        if not self._world.started:
            self._perform("Given", "the server is started")
        if name is None and not context.player.connected:
            self._perform("When", "I log on")
        self._player: Player = game.player(name or context.player.name)
        self.client = client_of(self._player)
        self._record = self.client.record
        if not self._record.turns.entered:
            self._perform("When", self._said(ENTER))
        self._visit = self._record.visit
        self._vitals = list(self._world.setup.profile.vitals.names)
        self._checked = dict(self._visit.turns[self._player.turn].vitals)
        self._has_run = False  # whether time has run that no step accounts for
        # After anybody's action, "after 0 turns" looks at the present.
        is_unchanged = self._player.turn == self.last_turn and self.latest == self._checked
        if is_unchanged and not self._record.turns.current.commands and not self._record.count.point:
            self._check_turn(0)

    @property
    def last_turn(self) -> int:
        """The last that ended."""
        return self._record.turns.current.number - 1

    @property
    def latest(self) -> dict[str, Value]:
        sample = self._record.turns.latest
        return sample.vitals if sample else {}

    def require_open(self) -> None:
        """A game may send a player away, as after "quit". That is no failure."""
        if not self.client.open:
            raise CouldNotTell("The game has closed the player's connection.")

    def type(self, command: str) -> None:
        text = self._said("I type") + f' "{command}"'
        self._require_writable(text, command)
        self.require_open()
        self.note_time()
        self._perform("When", text)
        waiting.for_replies(self._world)
        if self._record.unread_since is None and self.client.open and not self._record.commands.outstanding:
            for vital in self._changed(self.latest):
                self._check(self._said("I have"), vital, self._player.vital(vital))

    def wait(self, turns: int) -> None:
        span_of(self._world.setup, turns)
        self.require_open()
        # Answering commands takes a little game time, so turns may have ended since the last wait.
        self._count_to(max(self.last_turn, self._player.turn) + turns)
        self._note_closing()

    def run(self, span: int) -> None:
        """Lets that much time pass. A turn that ends in it is checked, as if it had been waited for."""
        self.require_open()
        limit = self._world.now + span
        while self._world.now < limit and self.client.open:
            self._has_run = True
            try:
                self._run_to_turns_end(limit)
            except NotPassed:
                self._has_run = False
                self._note_wait(1)  # The steps must lead to the crash.
                raise
            self._count_to(self.last_turn)
        self._note_closing()

    def _run_to_turns_end(self, limit: int) -> bool:
        turn, span = self.last_turn, limit - self._world.now
        return self._world.perform(waiting.while_open, self.client, lambda: self.last_turn > turn, span)

    def _is_closed_before(self, end: int) -> bool:
        """Lets time run to the end of that turn. The player's own wait would fail if the game hung up."""
        patience = self._world.timings.patience + self._world.timings.turn
        while self.last_turn < end and self._run_to_turns_end(self._world.now + patience):
            pass
        return self.last_turn < end and not self.client.open

    def _note_closing(self) -> None:
        if not self.client.open:
            self._script.add("Then", f'"{self._name}" is disconnected' if self._name else "I am disconnected")
        self.require_open()

    def note_time(self) -> None:
        """Writes down the time that has run since the last step, so that the next comes at this instant."""
        count = self._record.count
        milliseconds = math.ceil((self._world.now - count.time) / _MILLISECOND)
        if self._has_run and milliseconds > 0 and self.client.open:
            self._perform("When", f'{self._said("I wait")} "{Decimal(milliseconds) / 1000}" seconds')
        self._has_run = False

    def _count_to(self, end: int) -> None:
        while (left := end - self._player.turn) > 0:
            stride = left if left > _MOST_CHECKED_TURNS else 1
            try:
                if self._is_closed_before(self._player.turn + stride):
                    end = self.last_turn
                    continue
                self._player.wait(stride)
            except NotPassed:
                self._note_wait(stride)  # The steps must lead to the crash.
                raise
            self._check_turn(stride)

    def see(self, text: str) -> None:
        step = self._said("I see") + f' "{text}"'
        self._require_writable(step, text)
        if text not in self._player.text:
            raise CouldNotTell(f'"{text}" has not come since your last command.')
        self.note_time()
        self._perform("Then", step)

    def _check_turn(self, turns: int) -> None:
        """The first vital on every turn, and the others when they change."""
        vitals = self._visit.turns[self._player.turn].vitals
        first = [vital for vital in self._vitals[:1] if _is_writable(vitals.get(vital))]
        for vital in dict.fromkeys(first + self._changed(vitals)):
            self._check(f'after "{turns}" turns {self._said("I have")}', vital, vitals[vital])
            turns = 0
        if turns:
            self._note_wait(turns)

    def _note_wait(self, turns: int) -> None:
        self._script.add("When", f'{self._said("I wait")} "{turns}" turns')

    def _said(self, words: str) -> str:
        return said_of(self._name, words)

    def _changed(self, vitals: dict[str, Value]) -> list[str]:
        return [
            name for name, value in vitals.items() if value != self._checked.get(name) and _is_writable(value)
        ]

    def _check(self, opening: str, vital: str, value: Value) -> None:
        self._checked[vital] = value
        self._script.add(
            "Then", f'{opening} a {label(vital)} of "{value}"'.replace(" a HP ", " a current HP ", 1)
        )

    def _perform(self, keyword: str, text: str) -> None:
        self._script.add(keyword, text)
        meaning_of(given(text)).call(self._context)

    def _require_writable(self, step: str, value: str) -> None:
        meaning = meaning_of(given(step))
        if meaning.problem or list(meaning.values.values()) != [*filter(None, [self._name]), value]:
            raise CouldNotTell("No step can hold that: it has a stray quote or a control character.")


def said_of(name: str | None, words: str) -> str:
    """Words that begin with "I" and a verb, of the player with that name."""
    _, verb, *rest = words.split()
    return " ".join([f'"{name}"', "has" if verb == "have" else f"{verb}s", *rest]) if name else words


def _is_writable(value: Value | None) -> bool:
    return (
        value is not None and one_line(value) == str(value) and not any(mark in str(value) for mark in QUOTES)
    )
