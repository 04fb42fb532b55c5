"""What the explorer can do. Each move is exactly one step, so that a scenario repeats it."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from harness.game import Player
from harness.gherkin.grammar import PLACEHOLDER, is_one_value
from harness.gherkin.scenarios import StepText

Action = Literal["type", "wait", "log on", "enter", "drop"]
ME = ""  # the scenario's "I"

_PHRASES = {
    "type": ('I type "{0.text}"', 'types "{0.text}"'),
    "wait": ('I wait "{0.amount}" {0.text}', 'waits "{0.amount}" {0.text}'),
    "log on": ("I log on", "logs on"),
    "enter": ("I enter the game", "enters the game"),
    "drop": ("I drop the connection", "drops the connection"),
}


class Move(NamedTuple):
    who: str
    action: Action
    text: str = ""  # the command, or the unit of a wait
    amount: int = 0  # of a wait

    @property
    def step(self) -> StepText:
        mine, theirs = (phrase.format(self) for phrase in _PHRASES[self.action])
        return StepText.under("When", mine if self.who == ME else f'"{self.who}" {theirs}')

    def make(self, player: Player) -> None:
        if self.action == "type":
            player.type(self.text)
        elif self.action == "wait":
            player.wait(self.amount, self.text)
        elif self.action == "log on":
            player.log_on()
        elif self.action == "enter":
            player.enter_game()
        else:
            player.drop_connection()


Moves = tuple[Move, ...]


def commands_in(moves: Iterable[Move]) -> list[str]:
    return [move.text for move in moves if move.action == "type"]


def verb_of(command: str) -> str:
    return command.partition(" ")[0].lower()


def last_commands(moves: Moves, count: int) -> Moves:
    """With the moves between and after them."""
    places = [at for at, move in enumerate(moves) if move.action == "type"]
    return moves[places[-count] :] if len(places) >= count else moves


def as_me(moves: Moves) -> Moves:
    """What a second player did, the first may do as well."""
    return tuple(m._replace(who=ME) for m in moves if m.who == ME or m.action in ("type", "wait"))


def fits_in_a_step(command: str) -> bool:
    return command.isprintable() and is_one_value(command) and not PLACEHOLDER.search(command)
