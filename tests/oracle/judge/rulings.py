"""Holds each step's verdict and timing against its phrase's rule."""

from dataclasses import dataclass

from tests.oracle.judge.turns import Turns
from tests.oracle.judge.windows import OURS, REPLY
from tests.oracle.steps import END

RULES = {}  # by phrase, the Judge's method that returns its right verdicts: a set of True and False


def judges(*phrases):
    def register(method):
        RULES.update(dict.fromkeys(phrases, method))
        return method

    return register


@dataclass(frozen=True)
class Ruling:
    step: int
    phrase: str
    # "true", "false" or "ambiguous" for a right verdict. Else "could not tell", or one of WRONG.
    result: str
    detail: str = ""


WRONG = ("false pass", "false failure", "mistimed", "question answered")


@dataclass
class Standing:
    phrase: str
    step: int
    breaches: object  # gives the events that break it
    onlooker: str | None = None
    surely: object = None  # whether it must have been noticed, if not every breach need be


class Rulings(Turns):
    def rulings(self):
        self._visits, self._standing = {}, None
        for index, step in enumerate(self._steps):
            self._index = index
            self._began, self._ended = self._marks[self._index : self._index + 2]
            self._passed = step.verdict == "passed"
            if step.verdict == "could not tell":
                yield self._ruling("could not tell", step.message)
                return
            self._deadline, self._early = self._began.time, None
            right = RULES[step.phrase](self, step)
            if not self._passed and step.phrase != END and self._is_breached():
                yield Ruling(self._index, self._standing.phrase, "false")
                return
            if right is not None:
                yield self._ruling(_result(right, self._passed), step.message)
            elif not self._passed:
                yield self._ruling("false failure", step.message)
            if self._early:
                yield self._ruling("mistimed", self._early)
            elif self._passed and self._ended.time > self._after_fences(self._deadline):
                yield self._ruling("mistimed", f"It should have ended by {self._deadline / 1000}.")
        for event in self._truth.of("answered"):
            if event.text in OURS and self._commands[event.cause].step < len(self._steps):
                yield self._ruling("question answered", f'By "{event.text}" at {event.time / 1000}.')

    def _after_fences(self, deadline):
        """A fence's reply may be taken for a command's, so a reply's time may follow it."""
        replies = [c.ran.time for c in self._commands.values() if c.line == "time" and c.ran]
        return max([deadline, *(time + REPLY for time in replies if time <= deadline)])

    def _ruling(self, result, detail):
        phrase = self._steps[self._index].phrase
        return Ruling(
            self._index, self._standing.phrase if phrase == END and self._standing else phrase, result, detail
        )

    def _is_breached(self):
        """Whether the check that lasts to the end may have been what failed this step."""
        standing = self._standing
        if not standing or (
            standing.phrase.startswith(("I never", "the server never")) and standing.step != self._index
        ):
            return False
        return any(event.moment < self._ended.moment for event in standing.breaches())


def among(values, wanted):
    return {value in wanted for value in values}


def _result(right, passed):
    if passed not in right:
        return "false pass" if passed else "false failure"
    return "ambiguous" if len(right) > 1 else "true" if passed else "false"
