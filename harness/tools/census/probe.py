"""The scenario that a census runs with each effect."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from harness.engine.setup import Setup
from harness.errors import CouldNotTell
from harness.gherkin.matching import meaning_of
from harness.gherkin.parsing import read_scenarios
from harness.gherkin.scenarios import KNOWN_BUG, StepText, step_lines
from harness.report.words import label
from harness.running.suite import Suite
from harness.seeding.fixtures import find_fixture
from harness.seeding.plan import find_field

_NAME = "Probe"
_USUAL_FIXTURE = "minimal"
_WOUNDED = {"max_hp": 30, "hp": 15}  # so that both healing and harm show
_PLACE_OF_EFFECT = "EFFECT"


@dataclass(frozen=True)
class Probe:
    steps: tuple[StepText, ...]
    tags: tuple[str, ...]
    effect_step: int  # an index into `steps`
    around_effect: tuple[str, str]  # that step's text before the effect's name, and after it

    def steps_with(self, effect: str | None) -> list[StepText]:
        """Without an effect it is the control."""
        steps = list(self.steps)
        if effect is None:
            del steps[self.effect_step]
        else:
            name = effect if effect.replace("_", "").isalnum() else f'"{effect}"'
            steps[self.effect_step] = replace(steps[self.effect_step], text=name.join(self.around_effect))
        return steps

    def outline(self) -> list[str]:
        return list(step_lines(self.steps_with(_PLACE_OF_EFFECT)))


def default_probe(suite: Suite) -> Probe:
    setup = suite.setup_of()
    census, effect = setup.profile.census, next(iter(setup.profile.effects))
    fields = census.fields or {name: value for name, value in _WOUNDED.items() if _can_set(name, setup)}
    given = [
        *([f'I use the "{_USUAL_FIXTURE}" database'] if _wants_usual_fixture(setup) else []),
        f'I add player and character "{_NAME}"',
        *(f'I set the character\'s {label(name)} to "{value}"' for name, value in fields.items()),
        f'I give the character a "{effect}" effect of "{census.amount}" for "{census.duration}" turns',
        "the server is started",
    ]
    when = [f'I log on as "{_NAME}"', "I enter the game", f'I wait "{census.turns}" turns']
    steps = [StepText.under("Given", text) for text in given] + [
        StepText.under("When", text) for text in when
    ]
    return _probe(steps, (), "The default probe")


def probe_in(file: Path, project: Path) -> Probe:
    scenarios, problems = read_scenarios(file, project)
    if problems:
        raise CouldNotTell("\n".join(["Cannot load the probe.", *map(str, problems)]))
    if len(scenarios) != 1:
        raise CouldNotTell(f"A probe is a file with one scenario, and {file} has {len(scenarios)}.")
    return _probe(scenarios[0].steps, [tag for tag in scenarios[0].tags if tag != KNOWN_BUG], str(file))


def _probe(steps: Sequence[StepText], tags: Sequence[str], source: str) -> Probe:
    for index, step in reversed(list(enumerate(steps))):
        for name, start, end in meaning_of(step).spans:
            if name == "effect":
                return Probe(tuple(steps), tuple(tags), index, (step.text[:start], step.text[end:]))
    raise CouldNotTell(
        f"{source} has no step that gives an effect, for the census to vary. Add one with any effect: "
        'I give the character a NAME effect of "4" for "4" turns'
    )


def _can_set(field: str, setup: Setup) -> bool:
    try:
        find_field(field, setup.profile)
    except CouldNotTell:
        return False
    return True


def _wants_usual_fixture(setup: Setup) -> bool:
    try:
        find_fixture(_USUAL_FIXTURE, setup.project / "fixtures", setup.profile)
    except CouldNotTell:
        return False
    return not setup.plan.fixtures
