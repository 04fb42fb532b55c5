"""The scenario that a census runs with each effect."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from harness.engine.setup import Setup
from harness.errors import CouldNotTell
from harness.report.words import label
from harness.seeding.fixtures import find_fixture
from harness.seeding.plan import find_field
from harness.suite.attempt import KNOWN_BUG
from harness.suite.pool import StepText
from harness.suite.reading.parsing import notes_on, read_feature
from harness.suite.suite import Suite
from harness.tools.seeded import setup_of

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
        return list(gherkin(self.steps_with(_PLACE_OF_EFFECT)))


def default_probe(suite: Suite) -> Probe:
    setup = setup_of(suite)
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
    steps = [StepText("Given", text, 0, kind="given") for text in given]
    steps += [StepText("When", text, 0, kind="when") for text in when]
    return _probe(suite, [step.for_behave("") for step in steps], (), "The default probe")


def probe_in(suite: Suite, file: Path) -> Probe:
    feature = read_feature(file)
    if problems := notes_on(feature).problems:
        raise CouldNotTell("\n".join(["Cannot load the probe.", *map(str, problems)]))
    scenarios = list(feature.walk_scenarios())
    if len(scenarios) != 1:
        raise CouldNotTell(f"A probe is a file with one scenario, and {file} has {len(scenarios)}.")
    tags = sorted(scenarios[0].effective_tags - {KNOWN_BUG})
    return _probe(suite, list(scenarios[0].all_steps), tags, str(file))


def _probe(suite: Suite, steps: Sequence[Any], tags: Sequence[str], source: str) -> Probe:
    for index, step in reversed(list(enumerate(steps))):
        meaning = suite.meaning(step)
        for argument in meaning.match.arguments if meaning.match else ():
            if argument.name == "effect":
                around = step.name[: argument.start], step.name[argument.end :]
                return Probe(tuple(map(StepText.of, steps)), tuple(tags), index, around)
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


def scenario_text(name: str, tags: Sequence[str], steps: Sequence[StepText]) -> str:
    tag_line = ["  " + " ".join(f"@{tag}" for tag in tags)] if tags else []
    return "\n".join([*tag_line, f"  Scenario: {name}", *(f"    {line}" for line in gherkin(steps))]) + "\n"


def gherkin(steps: Sequence[StepText]) -> Iterator[str]:
    previous = None
    for step in steps:
        yield f"{'And' if step.kind == previous else step.kind.capitalize()} {step.text}"
        previous = step.kind
        if step.doc_string is not None:
            yield from (f"  {line}" for line in ['"""', *step.doc_string.split("\n"), '"""'])
        rows = [[cell.replace("|", r"\|") for cell in row] for row in step.table or ()]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        yield from ("  | " + " | ".join(map(str.ljust, row, widths)) + " |" for row in rows)
