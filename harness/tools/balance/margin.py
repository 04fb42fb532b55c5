"""`--margin`: when a sweep has run enough."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from harness.errors import CouldNotTell
from harness.tools.balance.figures import Estimate, Sample, figures_of

# An interval that is looked at after every run, or after very few, is caught when it is narrow by luck.
FEWEST_RUNS = 100
_GROWTH = 1.25


@dataclass(frozen=True)
class Margin:
    amount: float
    is_relative: bool

    @classmethod
    def parse(cls, text: str) -> Self:
        match = re.fullmatch(r"([0-9]{0,18}\.?[0-9]{1,18})(%?)", text)
        if not match or not float(match[1]):
            raise CouldNotTell(f'--margin takes a number above 0, like 0.5 or 2%, not "{text}".')
        return cls(float(match[1]), bool(match[2]))

    def __str__(self) -> str:
        return f"{self.amount:g}{'%' * self.is_relative}"

    def unmet_by(self, measures: Sequence[str], samples: Sequence[Sample]) -> list[str]:
        """The names of the figures that need more runs."""
        estimates = (Estimate.of(figure, samples) for figure in figures_of(measures, samples))
        return [estimate.figure.name for estimate in estimates if not self._holds(estimate)]

    def _holds(self, estimate: Estimate) -> bool:
        mean, interval = estimate.mean, estimate.interval
        if mean is None or interval is None or len(estimate.values) < FEWEST_RUNS or estimate.values_lacking:
            return False
        of_the_mean = self.is_relative and not estimate.figure.is_share
        allowed = abs(mean) * self.amount / 100 if of_the_mean else self.amount
        return max(mean - interval[0], interval[1] - mean) <= allowed


def batches(seeds: Sequence[int]) -> Iterator[Sequence[int]]:
    """A sweep can stop only between these, so where it stops does not depend on which run ends first."""
    start, end = 0, FEWEST_RUNS
    while start < len(seeds):
        yield seeds[start:end]
        start, end = end, round(end * _GROWTH)
