"""The steps that lead into the game: a scenario's first ones, or those that the flags stand for."""

from dataclasses import dataclass
from pathlib import Path

from harness.gherkin.matching import meaning_of
from harness.gherkin.scenarios import Scenario, StepText
from harness.report.words import one_line

ENTER = "I enter the game"
_USUAL_FIXTURE = "minimal"


@dataclass(frozen=True)
class Seeds:
    fixtures: list[str]
    character: str | None
    fields: list[tuple[str, str]]
    effects: list[tuple[str, str, str | None]]  # name, amount and turns

    def steps(self, project: Path) -> list[StepText]:
        has_usual = any((project / "fixtures").glob(f"{_USUAL_FIXTURE}.*"))
        texts = [f'I use the "{name}" database' for name in self.fixtures or [_USUAL_FIXTURE] * has_usual]
        texts.append(f'I add player and character "{self.character or "Tester"}"')
        texts += [f'I set the character\'s {field} to "{value}"' for field, value in self.fields]
        for name, amount, turns in self.effects:
            if turns is None:
                texts.append(f'I give the character a permanent {name} effect of "{amount}"')
            else:
                texts.append(f'I give the character a {name} effect of "{amount}" for "{turns}" turns')
        return [given(text) for text in texts]


def opening_of(scenario: Scenario) -> list[StepText]:
    """Its steps up to its entry into the game, and the Given steps after that, up to the first check."""
    steps = scenario.steps
    entries = [meaning_of(step).entry for step in steps]
    entering = (any(p.entry and p.entry.phrase == ENTER for p in meaning_of(step).parts) for step in steps)
    end = next((index + 1 for index, enters in enumerate(entering) if enters), 0)
    while end < len(steps) and steps[end].kind == "given":
        entry = entries[end]
        if entry and not (entry.seeds or entry.topic in ("playing", "server")):
            break
        end += 1
    return steps[:end]


def given(text: str) -> StepText:
    return StepText.under("Given", one_line(text).strip())
