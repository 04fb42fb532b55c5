"""Shows that a scenario can fail, by changing what it seeds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from harness.gherkin.matching import meaning_of
from harness.gherkin.scenarios import Scenario
from harness.report.words import counted, one_line
from harness.running.jobs import Execute
from harness.running.scenario_run import Job
from harness.running.suite import Suite
from harness.timeline import Timeline
from harness.tools.mutate.mutants import mutants_of
from harness.tools.ordering import run_in_order
from harness.tools.outcomes import breaks_invariant, failed_step, headline, is_server_trouble


@dataclass
class MutatedStep:
    line: int
    text: str
    noticed: list[str] = field(default_factory=list)
    unnoticed: list[str] = field(default_factory=list)
    no_evidence: list[str] = field(default_factory=list)  # the scenario broke before an assertion could tell

    @property
    def idle(self) -> bool:
        return bool(self.unnoticed) and not self.noticed


@dataclass
class Mutated:
    scenario: Scenario
    obstacle: str = ""  # why it was left out
    asserts_nothing: bool = False
    steps: list[MutatedStep] = field(default_factory=list)


@dataclass(frozen=True)
class _Trial:
    job: Job
    step: MutatedStep
    change: str
    own_lines: set[int]


def mutate(suite: Suite, scenarios: Sequence[Scenario], execute: Execute) -> list[Mutated]:
    # With its steps spelled out, the original gets a server of its own, as each mutant does.
    originals = [Job(scenario.location, steps=tuple(scenario.steps)) for scenario in scenarios]
    results: list[Mutated] = []
    trials: list[_Trial] = []
    for scenario, original in zip(scenarios, run_in_order(execute, suite, originals), strict=True):
        result, planned = _plan(scenario, original)
        results.append(result)
        trials += planned
    timelines = run_in_order(execute, suite, [trial.job for trial in trials])
    for trial, timeline in zip(trials, timelines, strict=True):
        if timeline.verdict == "passed":
            trial.step.unnoticed.append(trial.change)
        elif _an_assertion_failed(timeline, trial.own_lines):
            trial.step.noticed.append(trial.change)
        else:
            trial.step.no_evidence.append(trial.change)
    return results


def _plan(scenario: Scenario, original: Timeline) -> tuple[Mutated, list[_Trial]]:
    if original.verdict != "passed" or original.known_bug:
        return Mutated(scenario, obstacle=headline(original.message)), []
    steps = scenario.steps
    # A project's own step may assert by itself, which the harness cannot count.
    own_lines = {step.line for step in steps if meaning_of(step).entry is None}
    if not own_lines and not any(record.assertions for record in original.steps):
        return Mutated(scenario, asserts_nothing=True), []
    result, trials = Mutated(scenario), []
    for index, record in enumerate(original.steps):
        if record.seeds:
            result.steps.append(MutatedStep(record.line, record.text))
            for mutant in mutants_of(steps[index]):
                job = Job(scenario.location, steps=(*steps[:index], *mutant.steps, *steps[index + 1 :]))
                trials.append(_Trial(job, result.steps[-1], mutant.change, own_lines))
    return result, trials


def _an_assertion_failed(timeline: Timeline, own_lines: set[int]) -> bool:
    step = failed_step(timeline)
    if timeline.verdict != "failed" or step is None or step.seeds or is_server_trouble(timeline):
        return False
    # What is never to be seen is checked at the end, whichever step comes last.
    lasting = breaks_invariant(timeline) or "expected never to" in headline(timeline.message)
    return lasting or step.assertions > 0 or step.line in own_lines


def describe(result: Mutated) -> str:
    return "\n".join([_title(result), *(f"  {one_line(line)}" for line in _lines(result))])


def _title(result: Mutated) -> str:
    return f"{one_line(result.scenario.name)} ({result.scenario.location})"


def _lines(result: Mutated) -> Iterator[str]:
    if result.obstacle:
        yield f"Left out, as it does not pass unchanged: {result.obstacle}"
    elif result.asserts_nothing:
        yield "It asserts nothing."
    elif not result.steps:
        yield "It seeds nothing, so there is nothing to change."
    for step in result.steps:
        yield f"line {step.line}: {step.text}"
        kinds = {"UNNOTICED": step.unnoticed, "noticed": step.noticed, "no evidence": step.no_evidence}
        yield from (f"  {kind + ':':12} {', '.join(changes)}" for kind, changes in kinds.items() if changes)


def conclusion(results: Sequence[Mutated]) -> str:
    steps = [step for result in results for step in result.steps]
    noticed, unnoticed = sum(len(step.noticed) for step in steps), sum(len(step.unnoticed) for step in steps)
    broken = sum(len(step.no_evidence) for step in steps)
    lines = [f"{counted(noticed, 'change')} noticed, {unnoticed:,} unnoticed, {broken:,} with no evidence."]
    lists = {
        "Steps of which no change was noticed": [
            f"{result.scenario.path}:{step.line}  {one_line(step.text)}"
            for result in results
            for step in result.steps
            if step.idle
        ],
        "Scenarios that assert nothing": [_title(result) for result in results if result.asserts_nothing],
        "Scenarios that do not pass unchanged": [_title(result) for result in results if result.obstacle],
    }
    for heading, items in lists.items():
        if items:
            lines += [f"{heading}:", *(f"  {item}" for item in dict.fromkeys(items))]
    return "\n".join(lines)
