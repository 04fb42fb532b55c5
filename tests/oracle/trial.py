"""Plays and judges many scenarios, and counts the rulings. `python -m tests.oracle.trial SCENARIOS [SEED]`"""

import pickle
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

from tests.oracle.judge import WRONG, Judge
from tests.oracle.play import play
from tests.oracle.profiles import Profiles

_RIGHT = ("true", "false", "ambiguous")


def draw(count, seed):
    command = [sys.executable, "-m", "tests.oracle.drawing", str(count), str(seed)]
    return pickle.loads(subprocess.check_output(command, cwd=Path(__file__).parents[2]))


class Trial:
    def __init__(self, profiles):
        self._profiles = profiles
        self.results = Counter()
        self.by_phrase = Counter()  # of a phrase and a result
        self.scenarios = set()
        self.wrong = []  # pairs of a plan and its first wrong ruling
        self.untold = Counter()  # the reasons

    def judge(self, plan):
        profile = self._profiles.of(plan.habits)
        steps, truth = play(plan, profile)
        rulings = []
        for ruling in Judge(plan, steps, truth, fenced="fence" in profile.read_text()).rulings():
            rulings.append(ruling)
            if ruling.result in WRONG[:2]:  # What follows a wrong verdict proves nothing more.
                break
        return rulings, truth

    def add(self, plan):
        rulings, truth = self.judge(plan)
        scenario = (plan.habits, *(mark.text for mark in truth.of("step")))
        if scenario in self.scenarios:
            return
        self.scenarios.add(scenario)
        self.results.update(ruling.result for ruling in rulings)
        self.by_phrase.update((ruling.phrase, ruling.result) for ruling in rulings)
        self.wrong += [(plan, ruling) for ruling in rulings if ruling.result in WRONG][:1]
        self.untold.update(ruling.detail[:50] for ruling in rulings if ruling.result == "could not tell")

    def explain(self, plan, ruling):
        """The smallest part of the plan that goes wrong in the same way, with its truth."""

        def same(smaller):
            rulings, truth = self.judge(smaller)
            found = [r for r in rulings if (r.phrase, r.result) == (ruling.phrase, ruling.result)]
            return found and (smaller, found[0], truth)

        best = same(plan)
        if not best:
            return f"{plan}\n{ruling}\nIt did not happen again."
        while smaller := next(filter(None, map(same, _smaller(best[0]))), None):
            best = smaller
        plan, ruling, truth = best
        step = truth.of("step")[ruling.step]
        heading = f"{ruling.result.upper()} at {step.time / 1000}: {step.text}"
        return f"{heading}\n{ruling.detail}\n{plan.habits}\n{truth}"

    @property
    def checks(self):
        return sum(self.results[result] for result in (*_RIGHT, *WRONG[:2]))

    def __str__(self):
        counts = ", ".join(
            f"{result}: {self.results[result]}" for result in (*_RIGHT, *WRONG, "could not tell")
        )
        return f"scenarios: {len(self.scenarios)}, checks: {self.checks}, {counts}"


def _smaller(plan):
    for index in range(len(plan.episodes) if len(plan.episodes) > 1 else 0):
        yield replace(plan, episodes=plan.episodes[:index] + plan.episodes[index + 1 :])
    simpler = [replace(plan, standing=None), replace(plan, players=max(1, plan.players - 1))]
    for habit, plain in (("chatter", False), ("echo", "none"), ("wraps", False), ("pulsed", False)):
        simpler.append(replace(plan, habits=replace(plan.habits, **{habit: plain})))
    yield from (other for other in simpler if other != plan)


def run(profiles, count, seed):
    """Plays until that many different scenarios have been judged."""
    trial = Trial(profiles)
    for plan in draw(count * 11 // 10, seed):
        if len(trial.scenarios) < count:
            trial.add(plan)
    return trial


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        trial = run(Profiles(Path(folder)), int(sys.argv[1]), int([*sys.argv, 0][2]))
        kinds = {(ruling.phrase, ruling.result): (plan, ruling) for plan, ruling in trial.wrong}
        print(*(trial.explain(*first) for first in kinds.values()), trial, sep="\n\n")
