"""Holds a scenario between two steps, or within one where game time is about to move.

The scenario's own steps move the game, so it does what it does without a debugger. That lasts until the
person types a command or lets time run, which leaves the scenario for good.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from typing import TextIO

from harness.clock import SteppedClock
from harness.engine.client import Client
from harness.engine.spans import span_of
from harness.errors import CouldNotTell, describe_error
from harness.game import Player
from harness.game.game import world_of
from harness.gherkin.scenarios import Scenario, StepText
from harness.report.words import one_line, printable
from harness.steps import Context
from harness.tools.debug.attaching import SERVER_ENV, Debuggers
from harness.tools.play.actions import Actions, said_of
from harness.tools.play.console import HELP, Console
from harness.tools.play.joining import ClientPort
from harness.tools.play.saving import Saver
from harness.tools.play.script import Script

_HELP = """\
These go on with the scenario's own steps:
  /turn [N]       until N turns have ended (default 1); / alone does the same
  /step           until the next step
  /go             to its verdict
  /attach         say again how to attach a debugger
A command for the game, /speed or /see leaves the scenario, and you play on by hand.

"""
_BRIEF_SECONDS = 0.5  # A debugger stops the server for a moment at each of the clock's signals.


@dataclass(frozen=True)
class Place:
    """Where to hold next. With no fields, nowhere."""

    step: int | None = None  # before this one, counted as in the timeline
    turn: int | None = None  # once this one has ended
    client: Client | None = None  # whose turn. Another's entry into the game then holds too


class Left(Exception):
    """Ends the scenario's own steps."""


class HoldingConsole(Console):
    _help = _HELP + HELP

    def __init__(
        self,
        context: Context,
        script: Script,
        saver: Saver,
        port: ClientPort,
        speed: float,
        scenario: Scenario,
        place: Place,
        terminal: TextIO,
    ) -> None:
        super().__init__(context, script, saver, port, speed)
        self.has_held = self.has_shown_failure = self.was_left = False
        self._place: Place | None = place  # None while it is held
        self._scenario, self._terminal = scenario, terminal
        self._steps_begun = 0
        self._has_booted = self._has_ended = False
        self._step: StepText | None = None  # that is under way, or has failed
        self._counted: dict[str, int] = {}  # each player's turn when that step began
        self._me_before = context.player  # and who "I" was
        self._debuggers = Debuggers(self._world)
        self._instant, self._instant_began = -1, 0.0
        self._explained = ""  # why that instant lasts, as the person was told
        self._world.setup.server_env |= SERVER_ENV
        self._world.before_time_moves = self._hold_within_step
        self._commands |= {
            "/step": lambda _: self._go_on(Place(step=len(self._world.timeline.steps))),
            "/go": lambda _: self._go_on(Place()),
            "/attach": lambda _: self._debuggers.instructions(),
        }

    @contextmanager
    def around_step(self, context: Context, step: StepText) -> Iterator[None]:
        if world_of(context.game) is not self._world:  # A hook of the project is trying the scenario again.
            yield
            return
        self._steps_begun += 1
        if self._is_due(before_step=True):
            self._hold(f"Held before {self._describe(step)}")
        self._step, self._me_before = step, context.player
        self._counted = {each.name: each.record.count.turn for each in self._world.clients if each.in_game}
        try:
            yield
        except Left:
            self._step = None  # The project's hooks may still move time.
            raise
        except Exception as error:
            if self._holds_at_the_end():
                self._has_ended = self.has_shown_failure = True
                self._hold(
                    f"{printable(describe_error(error))}\n\nHeld after the failure of {self._describe(step)}"
                )
            raise
        self._step = None
        self._has_booted |= self._world.running
        self._script.append(step)
        if self._steps_begun == self._scenario.step_count and self._holds_at_the_end():
            self._has_ended = True
            self._hold(f"Held after the last step. All of them passed.{self._missed_turn()}")

    def _me(self) -> Player:
        """A step about another player makes that one "I" while it lasts."""
        return self._me_before if self._step else super()._me()

    def _missed_turn(self) -> str:
        place = self._place
        is_missed = place and place.turn is not None and not self._is_due(before_step=False)
        return f" The scenario does not reach turn {place.turn}." if place and is_missed else ""

    def _holds_at_the_end(self) -> bool:
        return self._place not in (None, Place()) and self._has_booted

    def _hold_within_step(self) -> None:
        if self._step and self._is_due(before_step=False):
            self._hold(f"Held within {self._describe(self._step)}")

    def _is_due(self, *, before_step: bool) -> bool:
        if self.was_left and not self._reading:  # A step of the project has caught it.
            raise Left
        place, client = self._place, self._playing()
        if place is None or not self._world.started:
            return False
        if place.step is not None:
            return before_step and len(self._world.timeline.steps) > place.step
        if place.turn is None or not (client and client.in_game):
            return False
        return client.record.turns.current.number > place.turn or place.client not in (None, client)

    def _describe(self, step: StepText) -> str:
        return one_line(f"line {step.line}: {step.keyword} {step.text}")

    def _hold(self, news: str) -> None:
        self._place = None
        clock = self._world.server.clock
        assert isinstance(clock, SteppedClock)
        clock.is_held = self._is_held
        with redirect_stdout(self._terminal):  # behave captures what a step prints.
            if self._debuggers.look_for_processes():
                news += f"\n\n{self._debuggers.instructions()}"
            if not self.has_held:
                news = (
                    f"\n{news}\n{self._invitation()}\n\nTime is frozen, and there is no watchdog. "
                    "/turn and /step go on, /go runs to the verdict, and /help lists the rest."
                )
            self.has_held = True
            self._tell(news)
            try:
                self._read_commands()
            finally:
                self._reading = False
        self.was_left |= self._place is None and not self._has_ended
        if self.was_left:
            raise Left

    def _go_on(self, place: Place) -> None:
        if self._actions and not self._has_ended:
            raise CouldNotTell("You have left the scenario. /turn lets time pass, and /quit ends this.")
        if self._has_ended and place != Place():
            raise CouldNotTell("The scenario has ended. /turn lets time pass, and /quit ends this.")
        self._place, self._reading, self._instant = None if self._has_ended else place, False, -1

    def _turn(self, turns: int) -> None:
        client = self._playing()
        if self._actions or self._has_ended:
            super()._turn(turns)
        elif span_of(self._world.setup, turns).amount and client and client.in_game:
            self._go_on(Place(turn=client.record.turns.current.number - 1 + turns, client=client))
        elif turns:
            self._go_on(Place(turn=turns - 1))

    def _take_over(self) -> Actions:
        self._instant = -1
        if self._actions:
            return self._actions
        if not self._world.running or self._world.server.death():
            raise CouldNotTell("The server is not running.")
        self._context.player = self._me()
        if client := self._playing():
            self._chosen = self._chosen or (None if client.name == self._own_name() else client.name)
            self._count_unfinished_step(client)
        if not (self._has_ended or self.was_left):
            self._tell("You have left the scenario, and play on by hand.")
        self.was_left = not self.has_shown_failure  # A failure stands.
        actions = super()._take_over()
        self._saved_steps = len(self._script)
        return actions

    def _count_unfinished_step(self, client: Client) -> None:
        """In what is saved, a wait stands for the turns that it took."""
        step, self._step, ended = self._step, None, client.record.turns.current.number - 1
        if step and client.in_game and (turns := ended - self._counted.get(client.name, 0)) > 0:
            self._script.add("When", f'{said_of(self._chosen, "I wait")} "{turns}" turns')
            self._context.game.player(client.name).wait(max(0, ended - client.record.count.turn))

    def _is_held(self) -> bool:
        """On the way to the verdict the watchdog is back, unless a debugger is attached."""
        now = time.monotonic()
        if self._instant != self._world.now:
            self._instant, self._instant_began, self._explained = self._world.now, now, ""
        waited = now - self._instant_began
        if waited < _BRIEF_SECONDS / 10:
            return True  # Nearly every instant ends here, and looking is slow.
        if self._place == Place() and not self._debuggers.are_attached():
            return False
        limit = self._world.setup.profile.server.watchdog_seconds
        if waited > _BRIEF_SECONDS and self._debuggers.have_stopped_the_server():
            self._explain("The debugger has stopped the server", "Continue it there.")
        elif waited > limit and not self._explained:
            advice = "Stop it in a debugger to see where. Ctrl-C here ends it."
            self._explain(f"The server has been busy for {limit:g} s", advice)
        return True

    def _explain(self, why: str, advice: str) -> None:
        if why == self._explained:
            return
        self._explained, client = why, self._playing()
        when = f" on turn {client.record.turns.current.number}" if client and client.in_game else ""
        text = f"{why}{when}. Time is frozen. {advice}"
        with redirect_stdout(self._terminal):
            self._keyboard.say(text)
        if self._port.client:
            self._port.client.say(text)
