"""The states that showed something new, each as the shortest known moves that lead to it."""

import random
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from harness.tools.explore.moves import Moves, as_me, last_commands

Tokens = list[str]

_TOKEN = re.compile(r"[^\W\d_]{2,}|\d+")  # A single letter may be a cell of a map.
_RUN = re.compile(r"([^\W\d])\1{3,}")
_MOST_FILLINGS = 8  # A line that comes with more typed words than this only repeats them.
_LONGEST = 150  # moves


def tokens_of(text: str) -> Tokens:
    return _TOKEN.findall(_RUN.sub(r"\1\1\1", text.lower()))


def shape_of(tokens: Iterable[str]) -> str:
    """A line without its numbers."""
    return " ".join("#" if token.isdecimal() else token for token in tokens)


def without(part: Tokens, tokens: Tokens) -> Tokens | None:
    """With a star where `part` last stands, if it does."""
    if part and part[0] in tokens:
        for at in reversed(range(len(tokens))):
            if tokens[at : at + len(part)] == part:
                return [*tokens[:at], "*", *tokens[at + len(part) :]]
    return None


@dataclass
class State:
    sight: str  # what it showed
    moves: Moves
    shortcuts: list[Moves] = field(default_factory=list)  # guesses at a shorter way, not yet tried
    sightings: int = 1  # by chance, and not by going back
    returns: int = 0
    tries: int = 0  # of a first command from here
    tried: list[str] = field(default_factory=list)  # their verbs, since each last had its turn
    comes_again: bool = True  # whether its last commands show it again in the same game

    @property
    def promise(self) -> float:
        """It falls with each command that has followed it, by chance or not, and with the way's length."""
        followed = self.sightings + self.tries + 4 * self.returns
        return 1 / ((8 + followed) ** 3 * (8 + len(self.shortcuts[-1] if self.shortcuts else self.moves)))


@dataclass
class States:
    by_sight: dict[str, State] = field(default_factory=dict)
    fillings: dict[str, list[str]] = field(default_factory=dict)  # a line less a typed word, and as it came
    highest: dict[tuple[str, int], int] = field(default_factory=dict)  # by a line, and a number's place in it

    def choose(self, dice: random.Random) -> tuple[State, Moves]:
        """The sights that came at once are one state, until a shorter way to some of them is found."""
        by_way: dict[Moves, State] = {}
        for state in self.by_sight.values():
            rival = by_way.get(state.moves)
            if len(state.moves) <= _LONGEST and (not rival or state.sightings < rival.sightings):
                by_way[state.moves] = state
        states = [*by_way.values()] or [State("", ())]
        [state] = dice.choices(states, [state.promise for state in states])
        if state.shortcuts:
            return state, state.shortcuts.pop(0)
        state.returns += 1
        return state, state.moves

    def sight_of(self, tokens: Tokens, typed: Sequence[Tokens]) -> str:
        """All that `say` can show is one sight. `typed` are the latest commands, the newest first."""
        sight, echoes = shape_of(tokens), [*_echoes(tokens, typed)]
        for echo, _ in echoes:
            if echo == "*" or len(self.fillings.get(echo, ())) > _MOST_FILLINGS:
                return echo
        for echo, part in echoes[:1]:
            fillings = self.fillings.setdefault(echo, [])
            fillings += [sight] * (sight not in fillings)
            if "xxx" in part:  # The game has no such word of its own.
                fillings += [sight] * _MOST_FILLINGS
            if len(fillings) > _MOST_FILLINGS:
                for each in fillings:
                    self.by_sight.pop(each, None)
                return echo
        return sight

    def note(self, sights: Iterable[str], moves: Moves, way: Moves, *, by_chance: bool) -> bool:
        """Whether any is new. `way` is the start of `moves`, which went back to an earlier state."""
        new = []
        for sight in dict.fromkeys(sights):
            if (state := self.by_sight.get(sight)) is None:
                new.append(sight)
                continue
            state.sightings += by_chance
            if len(moves) < len(state.moves):
                state.moves = moves
                state.shortcuts = [guess for guess in state.shortcuts if len(guess) < len(moves)]
        for sight in new:
            self.by_sight[sight] = State(sight, moves, _shortcuts(moves, way))
        return bool(new)

    def note_numbers(self, sight: str, numbers: Iterable[tuple[int, int]]) -> bool:
        """Whether one of a line's numbers, each given with its place, is higher than ever."""
        higher = {(sight, place): n for place, n in numbers if n > self.highest.get((sight, place), -1)}
        self.highest |= higher
        return bool(higher)

    def merge(self, other: "States") -> None:
        for sight, theirs in other.by_sight.items():
            ours = self.by_sight.setdefault(sight, theirs)
            ours.sightings = max(ours.sightings, theirs.sightings)
            ours.returns = max(ours.returns, theirs.returns)
            ours.tries = max(ours.tries, theirs.tries)
            ours.tried = list(dict.fromkeys([*ours.tried, *theirs.tried]))
            if (len(theirs.moves), len(theirs.shortcuts)) < (len(ours.moves), len(ours.shortcuts)):
                ours.moves, ours.shortcuts = theirs.moves, theirs.shortcuts
        for echo, fillings in other.fillings.items():
            self.fillings[echo] = max(fillings, self.fillings.get(echo, []), key=len)
        for place, number in other.highest.items():
            self.highest[place] = max(number, self.highest.get(place, number))


def _echoes(tokens: Tokens, typed: Sequence[Tokens]) -> Iterator[tuple[str, Tokens]]:
    """The line less each part of a command that it holds, and that part."""
    for command in typed:
        for part in (command, command[1:], *([word] for word in command[1:])):
            if rest := without(part, tokens):
                yield shape_of(rest), part


def _shortcuts(moves: Moves, way: Moves) -> list[Moves]:
    """Most of what was typed on the way had no part in it."""
    guesses = [
        guess
        for count in (1, 3)
        for guess in (as_me(last_commands(moves, count)), way + last_commands(moves[len(way) :], count))
    ]
    return [guess for guess in dict.fromkeys(guesses) if 0 < len(guess) < len(moves) and guess != way]
