"""The steps of what was played."""

from collections.abc import Iterable

from harness.gherkin.scenarios import StepText, scenario_text
from harness.report.words import one_line


class Script:
    def __init__(self, tags: Iterable[str], opening: Iterable[StepText]) -> None:
        self._tags = sorted(tags)
        self._steps = list(opening)

    def __len__(self) -> int:
        return len(self._steps)

    def add(self, keyword: str, text: str) -> None:
        self.append(StepText.under(keyword, text))

    def append(self, step: StepText) -> None:
        self._steps.append(step)

    def scenario(self, name: str) -> str:
        return scenario_text(one_line(name), self._tags, self._steps)

    def feature(self, name: str) -> str:
        return f"Feature: {one_line(name)}\n\n{self.scenario(name)}"
