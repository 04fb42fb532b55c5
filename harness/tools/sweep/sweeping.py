"""Runs scenarios under many seeds and phases, and groups the runs by how they ended."""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from harness.gherkin.scenarios import Scenario
from harness.report.text import first_difference, label
from harness.running.measuring import Measure
from harness.running.scenario_run import Job
from harness.running.suite import Suite
from harness.timeline import SECOND, Timeline
from harness.tools.balance.figures import Sample
from harness.tools.balance.margin import batches
from harness.tools.outcomes import Outcome, digest_of, gist, outcome_of, place_of
from harness.tools.seeds import require_room

_REPEAT_EVERY = 20

_Execute = Callable[[Sequence[Job]], Iterable[tuple[Job, Timeline]]]


@dataclass(slots=True)
class Summary:
    """All that is kept of a run."""

    location: str
    seed: int
    phase: str | None  # None where phases are not swept
    outcome: Outcome
    message: str
    rerun: str
    digest: bytes
    sample: Sample
    measures: tuple[Measure, ...]
    sequence: str = ""  # for phases: the main vital, turn by turn
    findings: tuple[tuple[str, str], ...] = ()  # for phases: each assertion, and what it found

    @property
    def job(self) -> Job:
        return _job(self.location, self.seed, self.phase, self.measures)


@dataclass
class Swept:
    """One scenario's runs, in order of seed and phase."""

    scenario: Scenario
    runs: list[Summary] = field(default_factory=list)
    repeats: int = 0
    unrepeatable: list[Summary] = field(default_factory=list)
    difference: str = ""  # between two runs like the first of those

    @property
    def samples(self) -> list[Sample]:
        return [run.sample for run in self.runs]

    def groups(self) -> list[list[Summary]]:
        groups = defaultdict(list)
        for run in self.runs:
            groups[run.outcome, run.sequence].append(run)
        return sorted(groups.values(), key=lambda group: (group[0].outcome.verdict != "passed", -len(group)))

    def seeds_made_no_difference(self) -> bool:
        phases = {run.phase for run in self.runs}
        distinct = {(run.phase, run.sample.digest) for run in self.runs}
        told = any(run.outcome.verdict != "could not tell" for run in self.runs)
        return told and len(self.runs) > len(phases) == len(distinct)

    def phase_dependent(self) -> dict[str, list[str]]:
        """The assertions that found different things under one seed, and those things."""
        found: dict[tuple[str, int], dict[str, None]] = defaultdict(dict)
        unsteady = {run.seed for run in self.unrepeatable}  # There, a difference may be chance.
        for run in self.runs:
            for assertion, finding in run.findings:
                found[assertion, run.seed][finding] = None
        dependent: dict[str, dict[str, None]] = defaultdict(dict)
        for (assertion, seed), findings in found.items():
            if len(findings) > 1 and seed not in unsteady:
                dependent[assertion] |= findings
        return {assertion: list(findings) for assertion, findings in dependent.items()}


def sweep(
    suite: Suite,
    seeds: Sequence[int],
    phases: int | None,
    execute: _Execute,
    measures: Mapping[str, tuple[Measure, ...]],
    has_enough: Callable[[Swept], bool] | None = None,
) -> list[Swept]:
    """`measures` go by location. A scenario that `has_enough` runs gets no more seeds."""
    scenarios = suite.require_scenarios()
    require_room(len(scenarios) * len(seeds) * (phases or 1))
    vitals = suite.setup_of().profile.vitals.names
    vital = "hp" if "hp" in vitals else next(iter(vitals), "")
    swept = {scenario.location: Swept(scenario) for scenario in scenarios}
    for batch in batches(seeds) if has_enough else [seeds]:
        jobs = [
            _job(scenario.location, seed, phase, measures[scenario.location])
            for scenario in scenarios
            for phase in (_phases(suite, scenario, phases) if phases else [None])
            for seed in batch
        ]
        for job, timeline in execute(jobs):
            run = _summary(job, timeline)
            if phases:
                _note_turns(run, timeline, vital)
            swept[job.location].runs.append(run)
        scenarios = [each for each in scenarios if has_enough and not has_enough(swept[each.location])]
    for result in swept.values():
        result.runs.sort(key=lambda run: (run.seed, float(run.phase or 0)))
    if phases:
        _see_to_the_end([run for result in swept.values() for run in result.runs], vital, execute)
    _repeat(swept, execute)
    return list(swept.values())


def _phases(suite: Suite, scenario: Scenario, count: int) -> list[str]:
    turn = suite.setup_of(scenario.steps).timings().turn
    # Whole milliseconds are easier to read, and as fine as most servers' timers.
    phases = (f"{turn * index / count / SECOND:.3f}".rstrip("0").rstrip(".") for index in range(count))
    return list(dict.fromkeys(phases))


def _job(location: str, seed: int, phase: str | None, measures: tuple[Measure, ...]) -> Job:
    return Job(location, {"seed": str(seed)} | ({} if phase is None else {"phase": phase}), measures=measures)


def _key(job: Job) -> tuple[str, ...]:
    return job.location, *job.settings.values()


def _summary(job: Job, timeline: Timeline) -> Summary:
    seed, phase = int(job.settings["seed"]), job.settings.get("phase")
    message = sys.intern(gist(timeline.message))
    return Summary(
        job.location,
        seed,
        phase,
        outcome_of(timeline),
        message,
        timeline.rerun,
        digest_of(timeline),
        Sample.of(seed, timeline),
        job.measures,
    )


def _note_turns(run: Summary, timeline: Timeline, vital: str) -> None:
    visits = [
        " ".join(str(turn.vitals.get(vital, "?")) for turn in visit.turns if turn.ended_at is not None)
        for visit in timeline.visits
    ]
    run.sequence = sys.intern(f"{label(vital)} {' / '.join(filter(None, visits))}" if any(visits) else "")
    findings: list[tuple[str, str]] = []
    for step in timeline.steps:
        for seen in step.observations:
            cell = "" if seen.column is None else f" ({seen.column} on turn {seen.turn})"
            findings.append((sys.intern(place_of(step) + cell), seen.actual))
        if step.status != "skipped" and not step.observations:
            findings.append((sys.intern(place_of(step)), step.status))
    run.findings = tuple(findings)


def _see_to_the_end(runs: Sequence[Summary], vital: str, execute: _Execute) -> None:
    """A failure ends a run, so the turns after it take another run, which goes on regardless."""
    cut_short = {_key(run.job): run for run in runs if run.outcome.verdict != "passed"}
    jobs = [replace(run.job, recording=True, past_failures=True) for run in cut_short.values()]
    for job, timeline in execute(jobs):
        _note_turns(cut_short[_key(job)], timeline, vital)


def _repeat(swept: dict[str, Swept], execute: _Execute) -> None:
    """Run the first of each group again, and a sample of the rest."""
    chosen = {
        _key(run.job): run
        for result in swept.values()
        for group in result.groups()
        for run in group[::_REPEAT_EVERY]
    }
    for job, timeline in execute([run.job for run in chosen.values()]):
        result, run = swept[job.location], chosen[_key(job)]
        result.repeats += 1
        if digest_of(timeline) != run.digest:
            result.unrepeatable.append(run)
    for result in swept.values():
        if result.unrepeatable:
            result.unrepeatable.sort(key=lambda run: (run.seed, float(run.phase or 0)))
            (_, first), (_, second) = execute([result.unrepeatable[0].job] * 2)
            if difference := first_difference(first, second):
                result.difference = difference.describe("one run", "another")
