"""What a person can do in the game. Each action is also written down as the steps that repeat it."""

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
from harness.tools.play.opening import ENTER, given
from harness.tools.play.script import Script
from harness.values import Value

_MOST_CHECKED_TURNS = 20  # of one wait; a longer one is checked at its end


class Actions:
    def __init__(self, context: Any, script: Script) -> None:
        """Does whatever the opening left to do, to get into the game."""
        self._context, self._script = context, script
        self.game: Game = context.game
        self._world = world_of(self.game)
        if not self._world.setup.stepped:
            raise CouldNotTell("`play` freezes time, so it needs the stepped clock.")
        if not self._world.started:
            self._perform("Given", "the server is started")
        if not context.player.connected:
            self._perform("When", "I log on")
        self._player: Player = self.game.player(context.player.name)
        self._client = client_of(self._player)
        self._record = self._client.record
        if not self._record.turns.entered:
            self._perform("When", ENTER)
        self.visit = self._record.visit
        self.vitals = list(self._world.setup.profile.vitals.names)
        self._checked = dict(self.visit.turns[self._player.turn].vitals)
        if not self._record.turns.current.commands:
            self._check_turn(0)

    @property
    def last_turn(self) -> int:
        """The last that ended."""
        return self._record.turns.current.number - 1

    @property
    def latest(self) -> dict[str, Value]:
        sample = self._record.turns.latest
        return sample.vitals if sample else {}

    def type(self, command: str) -> None:
        text = f'I type "{command}"'
        self._require_writable(text, command)
        waiting.require_open(self._world, self._client)
        self._perform("When", text)
        waiting.for_replies(self._world)
        if self._record.unread_since is None and self._client.open and not self._record.commands.outstanding:
            for vital in self._changed(self.latest):
                self._check("I have", vital, self._player.vital(vital))

    def wait(self, turns: int) -> None:
        span_of(self._world.setup, turns)
        waiting.require_open(self._world, self._client)
        # Answering commands takes a little game time, so turns may have ended since the last wait.
        end = max(self.last_turn, self._player.turn) + turns
        while (left := end - self._player.turn) > 0:
            stride = left if left > _MOST_CHECKED_TURNS else 1
            try:
                self._player.wait(stride)
            except NotPassed:
                self._script.add("When", f'I wait "{stride}" turns')  # The steps must lead to the crash.
                raise
            self._check_turn(stride)

    def see(self, text: str) -> None:
        step = f'I see "{text}"'
        self._require_writable(step, text)
        if text not in self._player.text:
            raise CouldNotTell(f'"{text}" has not come since your last command.')
        self._perform("Then", step)

    def _check_turn(self, turns: int) -> None:
        """The first vital on every turn, and the others when they change."""
        vitals = self.visit.turns[self._player.turn].vitals
        first = [vital for vital in self.vitals[:1] if _is_writable(vitals.get(vital))]
        for vital in dict.fromkeys(first + self._changed(vitals)):
            self._check(f'after "{turns}" turns I have', vital, vitals[vital])
            turns = 0
        if turns:
            self._script.add("When", f'I wait "{turns}" turns')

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
        if meaning.problem or list(meaning.values.values()) != [value]:
            raise CouldNotTell("No step can hold that: it has a stray quote or a control character.")


def _is_writable(value: Value | None) -> bool:
    return (
        value is not None and one_line(value) == str(value) and not any(mark in str(value) for mark in QUOTES)
    )
