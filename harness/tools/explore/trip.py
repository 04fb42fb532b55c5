"""One trip on one copy of the game: go back to a state, then play on while there is news."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, field

from harness.coverage import Coverage
from harness.engine import waiting
from harness.game.game import world_of
from harness.game.player import client_of
from harness.profile.units import as_timer
from harness.steps import Context
from harness.tools.explore.lines import LINE, has_run
from harness.tools.explore.moves import ME, Move, Moves, commands_in, last_commands
from harness.tools.explore.states import State, States, Tokens, shape_of, tokens_of, without
from harness.tools.explore.words import HELP, Vocabulary, words_in

_MOST_MOVES = 120  # after going back
_TRIES = 24  # of a first move, in one trip
_SHORT_WAY = 8  # commands
_MOST_REPEATS = 25
_MOST_PAGES = 20
_ECHOED = 3  # how many of the latest commands a line may repeat
_WORDS_ON_SCREEN = 60
_REFUSAL_WORDS = 3  # The rest may suggest other commands.


@dataclass
class Knowledge:
    words: Vocabulary
    states: States = field(default_factory=States)
    refusals: set[str] = field(default_factory=set)  # how the game's reply to an unknown command begins
    prompts: set[str] = field(default_factory=set)  # the lines that come with any reply


def opening_of(line: str, command: str) -> str:
    tokens = tokens_of(line)[:_REFUSAL_WORDS]
    return shape_of(without(tokens_of(command)[:1], tokens) or tokens)


class Trip:
    """The steps of its `moves` give the same game, as it adds only the wait with which any step begins."""

    def __init__(self, knowledge: Knowledge, names: tuple[str, ...], dice: random.Random) -> None:
        self.moves: Moves = ()  # so far, with any that failed
        self.way: Moves = ()  # the first of them, which went back to an earlier state
        self._knowledge, self._names, self._dice = knowledge, names, dice
        self._heard = 0  # how many moves had been made when text last came

    @property
    def silenced_by(self) -> str:
        """The first command that no text has followed, or else the last."""
        return "".join(commands_in(self.moves[self._heard :])[:1] or commands_in(self.moves)[-1:])

    def begin(self, context: Context, way: Moves) -> None:
        self._world = world = world_of(context.game)
        self._players = {who: context.game.player(who or self._names[0]) for who in (ME, *self._names[1:])}
        self._characters = [world.setup.character_name(name).lower() for name in self._names]
        self._own_names = tokens_of(" ".join(self._characters))
        timers = {name: as_timer(timer) for name, timer in world.setup.profile.timers.items()}
        units = {name: timer.seconds for name, timer in timers.items() if timer.seconds and not timer.marker}
        units = {"turns": world.setup.profile.turn.seconds} | units
        self._units = sorted(units, key=units.__getitem__)
        self._unit_shares = [1 / units[unit] for unit in self._units]  # A wait costs as much as it lasts.
        self._read = {who: client_of(p).record.first_piece for who, p in self._players.items() if p.connected}
        self._screen: list[str] = []
        self._typed: list[Tokens] = []
        self._asked: dict[str, bool] = {}
        self._unanswered: dict[str, str] = {}
        self._sights: set[str] = set()
        self._reply = ""
        self._news = self._higher = False
        self._going_back = True
        self._look()
        self.go(way)
        self.way = self.moves

    def go(self, way: Moves) -> None:
        """Players log on as they are needed, since a shortcut may have left that out."""
        self._going_back = True
        for move in way:
            if move.action not in ("log on", "enter"):
                self.enter(move.who)
                self._make(move)
            elif move.action == "enter":
                self.enter(move.who)
        self._going_back = False

    def repeat(self, moves: Moves) -> Iterator[Moves]:
        """Yields the moves so far, first as they are and then after each."""
        self._going_back = True
        yield self.moves
        for move in moves:
            self._make(move)
            yield self.moves

    def coverage(self) -> Coverage:
        assert self._world.server.meter
        return self._world.server.meter.so_far()

    def play_from(self, state: State, patience: int) -> None:
        """A state may last for only one command, so each verb gets its turn to come first."""
        words, dice = self._knowledge.words, self._dice
        for left in reversed(range(_TRIES if self._has_reached(state) else 0)):
            who = self.way[-1].who if self.way else ME
            untried = sorted(words.verbs.keys() - set(state.tried))
            if not untried or self._asked.get(who):
                state.tried.clear()
                break
            state.tried.append(word := dice.choice(untried))
            state.tries += 1
            if words.allows(command := words.with_arguments(word, dice, self._screen, self._characters)):
                self.enter(who)
                self._news = False
                self._type(who, command)
            self.play(patience if self._news else 0)
            if not (left and state.comes_again and self._has_room(patience)):
                break
            if not self._reach_again(state):
                state.comes_again = left < _TRIES - 1
                break
        self.play(patience)

    def _has_reached(self, state: State) -> bool:
        if not state.sight.startswith(LINE):
            return state.sight in self._sights
        if self.way != state.moves and has_run(state.sight, self.coverage()):
            self._knowledge.states.note([state.sight], self.way, self.way, by_chance=False)
        return self.way == state.moves

    def _reach_again(self, state: State) -> bool:
        """Far cheaper than another copy. A line that has run shows nothing, so its whole way is typed."""
        if state.sight.startswith(LINE):
            is_short = len(commands_in(self.way)) <= _SHORT_WAY
            self.go(self.way if is_short else ())
            return is_short
        self._sights.clear()
        self.go(last_commands(self.way, 3))
        return state.sight in self._sights

    def play(self, patience: int) -> None:
        """Until that many moves in a row have shown nothing new."""
        dice, left = self._dice, patience
        who = self.moves[-1].who if self.moves else ME
        while left and self._has_room(patience):
            self._news = False
            chance = dice.random()
            if chance < 0.03:
                who = dice.choice(list(self._players))
            self.enter(who)
            if chance > 0.99:
                self._make(Move(who, "drop"))
                # Many games skip part of the login for one who comes back, which ends the trip.
                [who] = dice.choices(list(self._players), [1 if w == who else 4 for w in self._players])
            elif chance > 0.94:
                [unit] = dice.choices(self._units, self._unit_shares)
                self._make(Move(who, "wait", unit, dice.choice((1, 1, 2, 3))))
            else:
                asked = self._asked.get(who, False)
                self._type(
                    who, self._knowledge.words.command(dice, self._screen, self._characters, asked=asked)
                )
            left = patience if self._news else left - 1

    def _has_room(self, patience: int) -> bool:
        return len(self.moves) - len(self.way) < max(_MOST_MOVES, patience)

    def enter(self, who: str) -> None:
        player = self._players[who]
        if not player.connected:
            self._make(Move(who, "log on"))
        if not client_of(player).record.turns.entered:
            self._make(Move(who, "enter"))

    def stand_by(self, who: str) -> None:
        """Enter afresh, and see a round."""
        if self._players[who].connected:
            self._make(Move(who, "drop"))
        self.go((Move(who, "wait", "turns", 1),))

    def read_all_pages(self, command: str) -> str:
        self.enter(ME)
        text, me = "", self._players[ME]
        for page in range(_MOST_PAGES):
            self._reply = ""
            self._type(ME, "" if page else command, repeats=1)
            text += self._reply
            if not (me.connected and client_of(me).record.own.question):
                break
        return text

    def _type(self, who: str, command: str, repeats: int = _MOST_REPEATS) -> None:
        """Again and again, while it takes some number higher than ever."""
        for _ in range(repeats):
            self._higher = False
            self._make(Move(who, "type", command))
            if who in self._unanswered and self._players[who].connected:
                self._make(Move(who, "wait", self._units[0], 1))
            if not (self._higher and self._players[who].connected) or self._asked.get(who):
                break

    def _make(self, move: Move) -> None:
        self.moves += (move,)
        move.make(self._players[move.who])
        if move.action == "type":
            self._typed = [self._tokens_of(move.text), *self._typed][:_ECHOED]
            if not self._asked.get(move.who):  # An answer is no verb.
                self._unanswered[move.who] = move.text
            waiting.for_replies(self._world)
        elif move.action == "log on":
            self._read[move.who] = len(client_of(self._players[move.who]).record.pieces)
            self._asked.pop(move.who, None)
            self._unanswered.pop(move.who, None)
        self._look()

    def _look(self) -> None:
        for who, first in self._read.items():
            pieces = client_of(self._players[who]).record.pieces
            self._read[who] = len(pieces)
            text = self._world.setup.secrets.mask("".join(pieces[first:]))
            if lines := {line: tokens for line in text.splitlines() if (tokens := self._tokens_of(line))}:
                self._heard = len(self.moves)
                self._reply += text * (who == ME)
                self._learn(who, lines)

    def _tokens_of(self, text: str) -> Tokens:
        return ["someone" if token in self._own_names else token for token in tokens_of(text)]

    def _learn(self, who: str, lines: dict[str, Tokens]) -> None:
        known, command = self._knowledge, self._unanswered.pop(who, None)
        said = [line for line, tokens in lines.items() if shape_of(tokens) not in known.prompts]
        lacks_prompt = bool(known.prompts) and len(said) == len(lines)
        self._asked[who] = lacks_prompt or bool(client_of(self._players[who]).record.own.question)
        if command and any(
            {opening_of(line, command), opening_of(line, "")} & known.refusals for line in said
        ):
            known.words.note_refusal(command)
            return
        sights = {line: known.states.sight_of(tokens, self._typed) for line, tokens in lines.items()}
        self._sights.update(sights.values())
        is_news = known.states.note(sights.values(), self.moves, self.way, by_chance=not self._going_back)
        self._news |= is_news
        typed = {token for tokens in self._typed for token in tokens}
        for line, tokens in lines.items():
            numbers = [(at, int(t[:18])) for at, t in enumerate(tokens) if t.isdecimal() and t not in typed]
            self._higher |= known.states.note_numbers(sights[line], numbers)
        text = "\n".join(said)
        self._screen = list(dict.fromkeys([*words_in(text), *self._screen]))[:_WORDS_ON_SCREEN]
        if is_news:
            known.words.read(text, is_help=command is not None and command.partition(" ")[0] in HELP)
        if command and not self._going_back:
            known.words.note_reply(command, [sights[line] for line in said], text, is_news=is_news)
