"""Runs scenarios on two sides, and says where each first differs."""

import os
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from textwrap import indent
from typing import Literal, Self

from harness.errors import CouldNotTell, did_you_mean, nearest
from harness.game.settings import Settings
from harness.report.difference import Difference, first_differences
from harness.report.history import history
from harness.report.words import causes_of, label
from harness.suite.suite import Case, Suite
from harness.timeline import Timeline

_ASSIGNMENT = re.compile(r"(\w+)=(.*)", re.DOTALL)


@dataclass(frozen=True)
class Side:
    name: str
    settings: dict[str, str]
    environment: dict[str, str]

    @classmethod
    def parse(
        cls, name: str, given: Sequence[str], variables: Sequence[str], usual: Mapping[str, str]
    ) -> Self:
        """`given` holds a profile, or KEY=VALUE for a setting or for user data that is among the `usual`."""
        settings = dict(usual)
        for text in given:
            key, value = match.groups() if (match := _ASSIGNMENT.fullmatch(text)) else ("profile", text)
            _require_known(name, key, [*Settings.names(), *usual])
            settings[key] = value
        environment = dict(os.environ)
        for text in variables:
            if not (match := _ASSIGNMENT.fullmatch(text)):
                raise CouldNotTell(f'--{name}-env takes NAME=VALUE, not "{text}".')
            environment[match[1]] = match[2]
        Settings.parse(settings)
        return cls(name, settings, environment)

    def is_like(self, other: "Side") -> bool:
        return (self.settings, self.environment) == (other.settings, other.environment)

    def run(self, suite: Suite, cases: Sequence[Case]) -> Iterator[Timeline]:
        """Each scenario to its end, whatever its steps expect."""
        with self._in_force(suite):
            suite.share_servers(cases)
            for case in cases:
                yield suite.run(case, recording=True, past_failures=True)

    @contextmanager
    def _in_force(self, suite: Suite) -> Iterator[None]:
        settings, environment = suite.settings, dict(os.environ)
        suite.settings = self.settings
        os.environ.update(self.environment)
        try:
            yield
        finally:
            suite.settings = settings
            os.environ.clear()
            os.environ.update(environment)


@dataclass(frozen=True)
class Comparison:
    result: Literal["same", "different", "could not tell", "skipped"]
    detail: str = ""


def compare(old: Timeline, new: Timeline) -> Comparison:
    if old.skipped and new.skipped:
        return Comparison("skipped")
    differences = first_differences(old, new)
    untold = [(name, run) for name, run in (("old", old), ("new", new)) if run.verdict == "could not tell"]
    if untold:
        # A run that was cut short is shorter, which says nothing. The turns that it did finish count.
        differences = [each for each in differences if _is_of_an_ended_turn(each, old)]
    if differences:
        lines = [
            line for each in differences for line in (each.describe("old", "new"), *_causes(each, old, new))
        ]
        failures = _failures(old, new) if differences[-1].turn is None else []
        return Comparison("different", "\n".join(lines + failures))
    if untold:
        return Comparison("could not tell", f"Could not tell in {untold[0][0]}. {untold[0][1].message}")
    if _gist(old) != _gist(new):
        return Comparison(
            "different", "\n".join(["it fails in both, in different ways", *_failures(old, new)])
        )
    if not any(timeline.visits or any(step.assertions for step in timeline.steps) for timeline in (old, new)):
        return Comparison(
            "could not tell", "Could not tell. No player logged on, and no step checked anything."
        )
    return Comparison("same")


def _require_known(side: str, key: str, known: Collection[str]) -> None:
    """An unknown key would change nothing, and the two sides would seem the same."""
    if key not in known:
        hint = did_you_mean(key, known) if nearest(key, known) else ""
        raise CouldNotTell(
            f'There is no setting "{key}".{hint} For an environment variable, use --{side}-env.'
        )


def _is_of_an_ended_turn(difference: Difference, timeline: Timeline) -> bool:
    if difference.visit is None or difference.turn is None:
        return False
    return timeline.visits[difference.visit].turns[difference.turn].ended_at is not None


def _causes(difference: Difference, old: Timeline, new: Timeline) -> list[str]:
    vital = next((vital for vital in old.explained if label(vital) == difference.subject), None)
    if vital is None or vital not in new.explained or difference.visit is None or difference.turn is None:
        return []
    rows = [history(timeline.visits[difference.visit], vital)[difference.turn] for timeline in (old, new)]
    before, after = (causes_of(row.causes, row.unexplained) or "no change" for row in rows)
    return [f"  old: {before}", f"  new: {after}"] if before != after else []


def _failures(old: Timeline, new: Timeline) -> list[str]:
    runs = (("old", old), ("new", new))
    return [f"  {name}: {indent(_gist(run), ' ' * 7).lstrip()}" for name, run in runs if run.message]


def _gist(timeline: Timeline) -> str:
    """The failures without the server's last lines, which hold ports and paths that are new each time."""
    return re.sub(r"\n\nIts last lines:(\n  .*)*", "", timeline.message)
