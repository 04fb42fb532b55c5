"""What a sweep is to measure, and whether it has."""

from collections.abc import Sequence

from harness.report.words import one_line
from harness.running.suite import Suite
from harness.tools.balance.figures import Series
from harness.tools.balance.margin import Margin
from harness.tools.balance.measures import PASSED, measures_for
from harness.tools.sweep.sweeping import Swept


class Measuring:
    def __init__(self, suite: Suite, asked: Sequence[str], margin: Margin | None) -> None:
        self.measures = measures_for(suite, asked, suite.settings)
        self._asked, self._margin = asked, margin

    def has_enough(self, swept: Swept) -> bool:
        """More runs of a figure that none has given would be wasted."""
        samples = swept.samples
        return not self._unmet(swept) or any(
            all(sample.gave(name).value is None for sample in samples) for name in self._watched(swept)
        )

    def is_complete(self, swept: Swept) -> bool:
        values = (sample.gave(name).value for sample in swept.samples for name in self._names(swept))
        return None not in values and not self._unmet(swept)

    def series(self, swept: Swept) -> Series:
        series, runs = Series(swept.scenario, self._names(swept), swept.samples), len(swept.runs)
        if unmet := self._unmet(swept):
            names = one_line(", ".join(unmet))
            series.notes.append(f"The margin of {self._margin} was not reached in {runs:,} runs by {names}.")
        elif self._margin:
            series.notes.append(f"The margin of {self._margin} was reached after {runs:,} runs.")
        if swept.unrepeatable:
            series.notes.append("Some runs did not repeat, so another sweep may give other figures.")
        return series

    def _names(self, swept: Swept) -> list[str]:
        return [measure.text for measure in self.measures[swept.scenario.location]]

    def _watched(self, swept: Swept) -> list[str]:
        return [*self._names(swept), *[PASSED] * (PASSED in self._asked)] or [PASSED]

    def _unmet(self, swept: Swept) -> list[str]:
        return self._margin.unmet_by(self._watched(swept), swept.samples) if self._margin else []
