"""A whole exploration, on one process or several: the search, then the findings."""

import math
import random
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from harness.gherkin.scenarios import Scenario
from harness.running.jobs import run_tasks, width
from harness.running.suite import Suite
from harness.tools.explore.search import Limits, Search, Suspect
from harness.tools.explore.shrinking import Finding, confirm
from harness.tools.explore.start import start_of
from harness.tools.explore.trip import Knowledge
from harness.tools.explore.words import Vocabulary, commands_in_features

# Workers pool what they know after each leg. Each leg costs them a boot, so the legs grow.
_FIRST_SECONDS, _MOST_SECONDS = 5, 60
_FIRST_COMMANDS, _MOST_COMMANDS = 500, 8000

Result = TypeVar("Result")


def new_search(suite: Suite, scenario: Scenario, say: Callable[[str], None]) -> Search:
    suite.expect_failures()
    start, setup = start_of(suite, scenario, say), suite.setup_of()
    folder = suite.project / "features"
    typed = commands_in_features(folder if folder.is_dir() else Path(scenario.file).parent)
    words = Vocabulary(setup.profile, typed, setup.password)
    search = Search(start, Knowledge(words), random.Random(str(setup.settings.seed)))
    search.learn_first_words(suite)
    return search


@dataclass(frozen=True)
class Explorer:
    suite: Suite
    workers: int = 1
    cluster: str | None = None

    def search(self, search: Search, limits: Limits, on_progress: Callable[[], None]) -> None:
        """`limits.commands` counts those that it has typed already."""
        if limits.commands is not None:
            limits = replace(limits, commands=limits.commands - search.commands)
        if self.workers == 1 and self.cluster is None:
            search.run(self.suite, limits, on_progress)
            return
        count, began, before, growth = width(self.workers, self.cluster), time.monotonic(), search.commands, 1
        while not search.has_reached(limits, seconds := time.monotonic() - began, search.commands - before):
            leg = _leg(limits, growth, seconds, search.commands - before, count)
            copies = [replace(search, dice=random.Random(search.dice.random())) for _ in range(count)]
            search.merge(self._run(search, [partial(copy.run, limits=leg) for copy in copies]))
            on_progress()
            growth *= 2

    def confirm(self, search: Search) -> tuple[list[Finding], list[Suspect]]:
        """Also returns the suspects that a fresh boot did not repeat."""
        task = partial(confirm, search.start, search.knowledge.words.allows)
        results = self._run(search, [partial(task, each) for each in search.suspects])
        findings: list[Finding] = []
        for found in filter(None, results):
            if not any(found.cause.is_same(old.cause) or found.steps == old.steps for old in findings):
                findings.append(found)
        return findings, [each for each, found in zip(search.suspects, results, strict=True) if not found]

    def _run(self, search: Search, tasks: list[Callable[[Suite], Result]]) -> list[Result]:
        return run_tasks(self.suite, search.start.location, tasks, workers=self.workers, cluster=self.cluster)


def _leg(whole: Limits, growth: int, seconds: float, commands: int, workers: int) -> Limits:
    """By commands wherever those are limited, so that the run repeats."""
    left = None if whole.seconds is None else whole.seconds - seconds
    if whole.commands is None:
        return Limits(min(_FIRST_SECONDS * growth, _MOST_SECONDS, left or 0), None, whole.first)
    share = math.ceil((whole.commands - commands) / workers)
    return Limits(left, min(_FIRST_COMMANDS * growth, _MOST_COMMANDS, share), whole.first)
