"""Turns what runs gave into numbers, and those into a mean with its interval."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Self

from harness.gherkin.scenarios import Scenario
from harness.report.words import shortened
from harness.timeline import Measured, Timeline, Verdict
from harness.tools.balance import intervals
from harness.tools.balance.intervals import Interval
from harness.tools.balance.measures import PASSED
from harness.tools.outcomes import digest_of, headline, is_server_trouble

TROUBLE = "crashes and errors"  # a share, which no --measure can name
_MOST_TEXTS = 8


@dataclass(frozen=True, slots=True)
class Sample:
    """What one run adds to the figures."""

    seed: int
    verdict: Verdict
    measured: Mapping[str, Measured]
    reason: str = ""  # why it did not pass
    digest: bytes = b""  # of all that its players saw
    trouble: bool = False  # whether the server crashed or logged an error

    @classmethod
    def of(cls, seed: int, timeline: Timeline) -> Self:
        verdict = "failed" if timeline.known_bug else timeline.verdict
        digest, trouble = digest_of(timeline, whole=True), is_server_trouble(timeline)
        return cls(seed, verdict, timeline.measured, headline(timeline.message), digest, trouble)

    def gave(self, measure: str) -> Measured:
        if measure in (PASSED, TROUBLE) and self.verdict != "could not tell":
            return Measured(int(self.verdict == "passed" if measure == PASSED else self.trouble))
        return self.measured.get(measure) or Measured(None, f"Could not tell. {self.reason}")


@dataclass
class Series:
    """The runs of one scenario, or of one side of it."""

    scenario: Scenario
    measures: Sequence[str]
    samples: list[Sample] = field(default_factory=list)
    side: str = ""
    notes: list[str] = field(default_factory=list)

    @property
    def is_one_run(self) -> bool:
        """Either the scenario meets no dice, or the seed does not reach them."""
        told = any(sample.verdict != "could not tell" for sample in self.samples)
        return told and len(self.samples) > 1 == len({sample.digest for sample in self.samples})


@dataclass(frozen=True)
class Figure:
    """A measure as a number. One whose values are words has a figure for each: the share that gave it."""

    measure: str
    texts: frozenset[str] = frozenset()
    suffix: str = ""

    @property
    def name(self) -> str:
        return self.measure + self.suffix

    @property
    def is_share(self) -> bool:
        return self.measure in (PASSED, TROUBLE) or bool(self.texts)

    def number_in(self, sample: Sample) -> float | None:
        """A share is in percent."""
        value = sample.gave(self.measure).value
        if value is None:
            return None
        return float(str(value) in self.texts if self.texts else value) * (100 if self.is_share else 1)


def figures_of(measures: Sequence[str], samples: Sequence[Sample]) -> Iterator[Figure]:
    for measure in measures:
        values = [value for sample in samples if (value := sample.gave(measure).value) is not None]
        if not any(isinstance(value, str) for value in values):
            yield Figure(measure)
            continue
        texts = [text for text, _ in Counter(sorted(map(str, values))).most_common()]
        yield from (
            Figure(measure, frozenset([text]), f' = "{shortened(text)}"') for text in texts[:_MOST_TEXTS]
        )
        if rest := texts[_MOST_TEXTS:]:
            yield Figure(measure, frozenset(rest), " = another")


@dataclass(frozen=True)
class Estimate:
    figure: Figure
    values: list[float]
    missing: list[Sample]  # the runs that gave none
    mean: float | None
    interval: Interval | None

    @classmethod
    def of(cls, figure: Figure, samples: Sequence[Sample]) -> Self:
        numbers = [figure.number_in(sample) for sample in samples]
        values = [number for number in numbers if number is not None]
        missing = [sample for sample, number in zip(samples, numbers, strict=True) if number is None]
        if not values:
            return cls(figure, values, missing, None, None)
        if not figure.is_share:
            return cls(figure, values, missing, fmean(values), intervals.of_mean(values))
        # A run that gave nothing might have gone either way, and the interval allows for both.
        hits, count = sum(map(bool, values)), len(samples)
        low, high = intervals.of_share(hits, count)[0], intervals.of_share(hits + len(missing), count)[1]
        return cls(figure, values, missing, 100 * hits / count, (100 * low, 100 * high))

    @property
    def values_lacking(self) -> int:
        """How many more it takes before the interval can be trusted."""
        if self.figure.is_share or self.interval is None:
            return 0
        return max(0, intervals.values_needed(self.values) - len(self.values))
