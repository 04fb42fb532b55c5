"""Makes trip after trip, and keeps the first way to each kind of trouble."""

import random
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from harness.coverage import Coverage
from harness.errors import CouldNotTell
from harness.running.suite import Suite
from harness.steps import Context
from harness.timeline import Timeline
from harness.tools.explore.causes import (
    Cause,
    cause_of,
    is_shutdown,
    late_failure,
    shows_no_rounds,
    sign_of_a_hang,
)
from harness.tools.explore.lines import Lines
from harness.tools.explore.moves import ME, Move, Moves, commands_in, verb_of
from harness.tools.explore.start import Start
from harness.tools.explore.states import shape_of, tokens_of
from harness.tools.explore.trip import Knowledge, Trip, opening_of
from harness.tools.explore.words import FIRST_COMMANDS, NONSENSE
from harness.tools.outcomes import headline, shape

_LEAST_PATIENCE = 6
_VERBS_PER_MOVE = 12  # A game with more verbs takes more moves to show something new, and longer to copy.
_BLIND_MOVES = 120
_MOST_IDLE_TRIPS = 30
_TIRING = 50  # in uses of a verb
_MOST_ALIKE = 8  # A crash that comes with time would otherwise be one suspect for each verb.


@dataclass
class Suspect:
    """Trouble that was seen on a copy of the game."""

    cause: Cause
    moves: Moves
    after: int  # commands


@dataclass(frozen=True)
class Limits:
    seconds: float | None = None
    commands: int | None = None
    first: bool = False  # whether to stop at the first suspect


@dataclass
class Search:
    """All that is known. It is pickled, so that several processes can each go on from it."""

    start: Start
    knowledge: Knowledge
    dice: random.Random
    goes_back: bool = True  # bench/ compares it with blind typing
    commands: int = 0
    suspects: list[Suspect] = field(default_factory=list)
    shutdowns: list[str] = field(default_factory=list)  # the commands that ended the server in good order
    hang_signs: dict[str, str] = field(default_factory=dict)  # each, with the command that it first followed
    doubted: set[str] = field(default_factory=set)  # the verbs after which a player saw no rounds
    lines: Lines = field(default_factory=Lines)
    trips: int = 0
    cut_short: Counter[str] = field(default_factory=Counter)  # the trips that ended otherwise, by why
    _idle_trips: int = 0

    def learn_first_words(self, suite: Suite) -> None:
        """Nonsense shows how the game refuses a word, and other replies which lines are only a prompt."""
        known, replies = self.knowledge, {}
        for command in filter(known.words.allows, (*NONSENSE, *FIRST_COMMANDS)):

            def ask(trip: Trip, command: str = command) -> None:
                replies[command] = trip.read_all_pages(command).splitlines()

            self._travel(suite, (), ask)
        openings = {word: {opening_of(line, word) for line in lines} for word, lines in replies.items()}
        if not openings.keys() >= {*NONSENSE}:
            return
        usual = (openings[NONSENSE[0]] & openings[NONSENSE[1]]) - {""}
        understood = [lines for lines in openings.values() if not usual <= lines]
        known.refusals = usual.difference(*understood) if understood else set()
        known.prompts = {
            shape_of(tokens_of(line))
            for line in replies[NONSENSE[0]]
            if opening_of(line, NONSENSE[0]) in usual - known.refusals and understood
        }
        for command, lines in replies.items():
            if not known.refusals.isdisjoint(openings[command]):
                known.words.note_refusal(command)
            else:
                known.words.read("\n".join(lines), is_help=True)

    def run(self, suite: Suite, limits: Limits, on_trip: Callable[[], None] = lambda: None) -> "Search":
        """It stops only between trips, so a run by the clock is the same as one by its number of commands."""
        suite.expect_failures()
        began, before = time.monotonic(), self.commands
        while not self.has_reached(limits, time.monotonic() - began, self.commands - before):
            self._next_trip(suite)
            on_trip()
        return self

    def has_reached(self, limits: Limits, seconds: float, commands: int) -> bool:
        return (
            (limits.seconds is not None and seconds >= limits.seconds)
            or (limits.commands is not None and commands >= limits.commands)
            or (limits.first and bool(self.suspects))
        )

    @property
    def has_played(self) -> bool:
        """Not if all that was not refused got one answer, as in an editor or asleep.

        An answer that only repeats what was typed is no longer among the states.
        """
        answers = {reply for verb in self.knowledge.words.verbs.values() for reply in verb.replies}
        return len(answers & self.knowledge.states.by_sight.keys()) > 1

    def _next_trip(self, suite: Suite) -> None:
        if not self.goes_back:
            self._travel(suite, (), lambda trip: trip.play(_BLIND_MOVES))
            return
        state, way = self.knowledge.states.choose(self.dice)
        patience = _LEAST_PATIENCE + len(self.knowledge.words.verbs) // _VERBS_PER_MOVE
        if self._travel(suite, way, lambda trip: trip.play_from(state, patience)):
            state.returns += 2 + state.returns  # The trouble may have been brewing in it.

    def _travel(self, suite: Suite, way: Moves, play: Callable[[Trip], None]) -> bool:
        """Returns whether it met trouble."""
        trip = Trip(self.knowledge, self.start.names, self.dice)

        def go(context: Context) -> None:
            trip.begin(context, way)
            play(trip)

        timeline = self.start.run(suite, go)
        typed = commands_in(trip.moves)
        self.commands += len(typed)
        self.trips += 1
        self._idle_trips = 0 if typed else self._idle_trips + 1
        if self._idle_trips > _MOST_IDLE_TRIPS and not self.suspects:
            raise CouldNotTell(f"The explorer cannot get to type anything.\n\n{timeline.message}")
        self.commands += self._idle_trips > _MOST_IDLE_TRIPS  # Or a limit of commands would never be reached.
        if timeline.verdict == "passed" and timeline.coverage and self.goes_back:
            self._keep_new_lines(suite, timeline.coverage, trip)
        return bool(trip.moves) and self._judge(suite, timeline, trip)

    def _keep_new_lines(self, suite: Suite, coverage: Coverage, trip: Trip) -> None:
        """Measuring is slow, so only a trip that ran new lines is played again, to see which moves did."""
        if not self.lines.has_news(coverage):
            return
        again = Trip(self.knowledge, self.start.names, self.dice)

        def go(context: Context) -> None:
            again.begin(context, trip.way)
            for moves in again.repeat(trip.moves[len(again.moves) :]):
                if sight := self.lines.note(again.coverage()):
                    self.knowledge.states.note([sight], moves, trip.way, by_chance=True)
                    self.knowledge.words.note_news("".join(commands_in(moves)[-1:]))
                if not self.lines.has_news(coverage):
                    break

        self.start.run(suite, go)
        self.lines.note(coverage)
        self.commands += len(commands_in(again.moves))

    def _judge(self, suite: Suite, timeline: Timeline, trip: Trip) -> bool:
        moves = trip.moves
        command = "".join(commands_in(moves)[-1:])
        verb = verb_of(command)
        if failure := late_failure(timeline):
            turns = sum(len(visit.turns) for visit in timeline.visits) + 1  # Enough. Shrinking cuts it.
            timeline, moves = failure, (*moves, Move(moves[-1].who, "wait", "turns", turns))
        if is_shutdown(timeline):
            self.knowledge.words.give_up(verb)
            self.shutdowns += [command] * (command not in self.shutdowns)
            return True
        if cause := cause_of(timeline, moves, self.start.names):
            if not self.add(Suspect(cause, moves, self.commands)):
                self.knowledge.words.tire(verb, _TIRING)
            return True
        can_ask = shows_no_rounds(timeline) and self.start.names[1:]
        if not can_ask and (sign := sign_of_a_hang(timeline)):
            self.hang_signs.setdefault(sign, trip.silenced_by)
            self.knowledge.words.tire(verb_of(trip.silenced_by), _TIRING)
            return True
        if can_ask:  # If they have stopped for all, the bystander's trip says so.
            self.cut_short["A player saw no rounds, as in a menu or after leaving the game"] += 1
        elif timeline.verdict != "passed":
            self.cut_short[shape(headline(timeline.message).partition(". ")[0])] += 1
        if can_ask and verb not in self.doubted:
            self.doubted.add(verb)
            self._ask_a_bystander(suite, moves)
        return False

    def _ask_a_bystander(self, suite: Suite, moves: Moves) -> None:
        """Whether rounds have stopped for everybody, or only do not show where that player is."""
        who = self.start.names[1] if moves[-1].who == ME else ME
        others = [move for move in moves[:-1] if move.who != who]

        def watch(trip: Trip) -> None:
            trip.stand_by(who)
            trip.go((*others, Move(who, "wait", "turns", 3)))

        self._travel(suite, (), watch)

    def add(self, new: Suspect) -> bool:
        """Whether its cause is new."""
        alike = [old for old in self.suspects if old.cause.is_like(new.cause)]
        for old in alike:
            if old.cause.is_same(new.cause):
                if len(new.moves) < len(old.moves):
                    old.cause, old.moves = new.cause, new.moves
                return False
        self.suspects += [new] * (len(alike) < _MOST_ALIKE)
        return len(alike) < _MOST_ALIKE

    def merge(self, others: list["Search"]) -> None:
        """Those that went on from this one."""
        self.commands += sum(other.commands - self.commands for other in others)
        self.trips += sum(other.trips - self.trips for other in others)
        self.cut_short = sum((other.cut_short - self.cut_short for other in others), self.cut_short)
        self.knowledge = others[0].knowledge
        for other in others[1:]:
            self.knowledge.words.merge(other.knowledge.words)
            self.knowledge.states.merge(other.knowledge.states)
        for other in others:
            self.shutdowns = list(dict.fromkeys([*self.shutdowns, *other.shutdowns]))
            self.hang_signs = other.hang_signs | self.hang_signs
            self.doubted |= other.doubted
            self.lines.merge(other.lines)
            for suspect in other.suspects:
                self.add(Suspect(suspect.cause, suspect.moves, self.commands))
