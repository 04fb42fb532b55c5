"""Cuts a suspect down to the steps that it needs, and confirms it on a fresh boot."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from harness.gherkin.scenarios import StepText
from harness.running.scenario_run import Job
from harness.running.suite import Suite
from harness.tools.explore.causes import Cause, cause_of
from harness.tools.explore.moves import ME, Move, Moves, as_me, commands_in, last_commands
from harness.tools.explore.search import Suspect
from harness.tools.explore.start import Start

Steps = tuple[StepText, ...]

_LONG = 40  # characters of a word


@dataclass(frozen=True)
class Finding:
    cause: Cause
    opening: Steps  # what is left of the scenario that it started from
    moves: Moves
    message: str = ""
    rerun: str = ""

    @property
    def steps(self) -> Steps:
        return (*self.opening, *(move.step for move in self.moves))


def confirm(start: Start, allows: Callable[[str], bool], suspect: Suspect, suite: Suite) -> Finding | None:
    """None if it does not happen on a fresh boot."""
    suite.expect_failures()
    on_copies, on_boots = (_Shrinker(suite, start, allows, suspect, fresh) for fresh in (False, True))
    small = on_copies.shrunk(suspect.moves)
    if found := small and on_boots.attempt(small.opening, small.moves):
        return found
    return on_boots.shrunk(suspect.moves)  # A copy may differ in what this fault depends on.


class _Shrinker:
    def __init__(
        self, suite: Suite, start: Start, allows: Callable[[str], bool], suspect: Suspect, fresh: bool
    ) -> None:
        self._suite, self._start, self._cause = suite, start, suspect.cause
        self._allows, self._typed = allows, set(commands_in(suspect.moves))
        self._settings = {"line_coverage": "off"} | ({"snapshot": "off"} if fresh else {})
        self._tried: dict[tuple[Steps, Moves], Finding | None] = {}

    def attempt(self, opening: Steps, moves: Moves) -> Finding | None:
        """Less the moves after the one that failed."""
        if not all(map(self._allows, set(commands_in(moves)) - self._typed)):
            return None
        if (opening or moves) and (opening, moves) not in self._tried:
            steps = (*opening, *(move.step for move in moves))
            timeline = self._suite.run(Job(self._start.location, self._settings, steps=steps))
            ran = sum(step.status != "skipped" for step in timeline.steps) - len(opening)
            cause = cause_of(timeline, moves[: max(ran, 0)], self._start.names)
            found = None
            if cause and cause.is_like(self._cause) and (ran > 0 or not moves):
                found = Finding(cause, opening, moves[:ran], timeline.message, timeline.rerun)
            self._tried[opening, moves] = found
        return self._tried.get((opening, moves))

    def shrunk(self, moves: Moves) -> Finding | None:
        """No one step can then be left out, nor two moves in a row, nor a word of a command."""
        opening, alone = self._start.steps, self._start.steps[self._start.added :]
        # Most faults need only the last command or two, or only time.
        ends = [moves[-1:], *(last_commands(moves, count) for count in (1, 2, 4))]
        guesses = [*((alone, as_me(end)) for end in ends), (alone, moves), (opening, moves)]
        best = next(filter(None, (self.attempt(*guess) for guess in guesses)), None)
        before = None
        while best and best != before:
            before = best
            best = self._with_shorter_opening(self._with_plainer_moves(self._with_fewer_moves(best)))
        return best

    def _with_fewer_moves(self, best: Finding) -> Finding:
        for size in _sizes(len(best.moves)):
            at = 0
            while at + size <= len(best.moves):
                found = self.attempt(best.opening, best.moves[:at] + best.moves[at + size :])
                best, at = (found, at) if found else (best, at + (size if size > 2 else 1))
        return best

    def _with_plainer_moves(self, best: Finding) -> Finding:
        best = self.attempt(best.opening, as_me(best.moves)) or best
        at = 0
        while at < len(best.moves):
            before, move, after = best.moves[:at], best.moves[at], best.moves[at + 1 :]
            tries = (self.attempt(best.opening, (*before, other, *after)) for other in _plainer(move))
            found = next(filter(None, tries), None)
            best, at = (found, at) if found else (best, at + 1)
        return best

    def _with_shorter_opening(self, best: Finding) -> Finding:
        for at in reversed(range(len(best.opening))):
            opening = best.opening[:at] + best.opening[at + 1 :]
            if (found := self.attempt(opening, best.moves)) and not self._fails_unaided(opening, best.moves):
                best = found
        return best

    def _fails_unaided(self, opening: Steps, moves: Moves) -> bool:
        """Without a seeding step, the start itself may be at fault: 100 HP, with the usual maximum."""
        idle = tuple(move for move in moves if move.action != "type")
        controls = [(), (*idle, Move(ME, "wait", "turns", 1))] if idle != moves else [()]
        return any(self.attempt(opening, c) and not self.attempt(self._start.steps, c) for c in controls)


def _sizes(count: int) -> list[int]:
    return [*(count >> halvings for halvings in range(1, count.bit_length()) if count >> halvings > 2), 2, 1]


def _plainer(move: Move) -> Iterator[Move]:
    if move.amount > 1:
        yield from (move._replace(amount=amount) for amount in range(1, move.amount))
    words = move.text.split(" ") if move.action == "type" else []
    for at in reversed(range(1, len(words))):
        yield move._replace(text=" ".join(words[:at] + words[at + 1 :]))
        if len(words[at]) > _LONG:
            yield move._replace(
                text=" ".join([*words[:at], words[at][: len(words[at]) // 2], *words[at + 1 :]])
            )
