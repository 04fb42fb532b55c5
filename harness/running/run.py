"""One process's run of scenarios: its settings, its servers and, under plain behave, its results."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property

from harness import runtime, seeding
from harness.engine.provider import ServerLease, ServerProvider, allows_grouping
from harness.engine.setup import Setup
from harness.engine.snapshots.templates import Templates
from harness.errors import CouldNotTell, NotPassed
from harness.gherkin.matching import LibraryPhrase, meaning_of
from harness.gherkin.runner import Runner
from harness.gherkin.scenarios import KNOWN_BUG, Scenario
from harness.report.runs import RunFolder, run_problem
from harness.running import interrupts
from harness.running.rehearsal import rehearse
from harness.running.results import ALL_SKIPPED, CUT_SHORT, Results
from harness.running.scenario_run import Job, ScenarioRun
from harness.timeline import Timeline

OWN_SERVER = "own-server"


class Run:
    def __init__(self, runner: Runner, kept: Templates | None = None) -> None:
        """`kept` outlive the run, and their owner calls `close_all`."""
        self._runner, self._kept = runner, kept
        self._provider = ServerProvider(kept)
        self.project = runner.project
        self.settings = runner.settings

    def start(self) -> None:
        interrupts.treat_sigterm_as_ctrl_c()

    def stop(self) -> None:
        with interrupts.held_back():
            self._provider.close_groups()
            if not self._kept:
                close_all(self._provider.templates)

    def expect(self, scenarios: Collection[Scenario], settings: Mapping[str, str] | None = None) -> None:
        """These are to run next, so they may share a server or a template."""
        settings = {**self.settings, **(settings or {})}
        self._provider.templates.expects_many |= len(scenarios) > 1
        with suppress(NotPassed):  # Each scenario reports it when it runs.
            if allows_grouping(rehearse(settings, self.project).setup):
                self._provider.group(self._sharers(scenarios, settings))

    def _sharers(
        self, scenarios: Iterable[Scenario], settings: Mapping[str, str]
    ) -> Iterator[tuple[str, Setup]]:
        for scenario in scenarios:
            if OWN_SERVER not in scenario.tags and not any(each.own_server for each in _phrases(scenario)):
                rehearsal = rehearse(settings, self.project, scenario.steps)
                # Raw rows can refer to characters and to each other, in ways that renaming would break.
                if not rehearsal.problems and not rehearsal.setup.plan.rows:
                    yield scenario.location, rehearsal.setup

    def _new_run(self, scenario: Scenario, job: Job, results: Results | None = None) -> ScenarioRun:
        # A known bug fails, and a failure on a copy costs a boot.
        wants_fresh_boot = KNOWN_BUG in scenario.tags or any(each.ends_server for each in _phrases(scenario))
        wants_fresh_boot |= self._runner.must_repeat
        lease = self._provider.lease(scenario.location, wants_fresh_boot=wants_fresh_boot)
        return ScenarioRun(scenario, job, self._runner, self.settings, lease, results)

    def _lost(self, scenario: Scenario, job: Job, why: str) -> Timeline:
        run = ScenarioRun(scenario, job, self._runner, self.settings, ServerLease())
        run.note_fault(CouldNotTell(why))
        return run.timeline


class BehaveRun(Run):
    """Under plain behave, which decides for itself what runs next."""

    @cached_property
    def _results(self) -> Results:
        return Results(RunFolder.create(self.project))

    def start(self) -> None:
        super().start()
        self.settings = self._runner.settings  # The project's own before_all may have added some.
        self._results  # noqa: B018  # Nothing runs if there is no room for it.
        self.expect(self._runner.selected())

    def begin(self, scenario: Scenario) -> ScenarioRun:
        return self._new_run(scenario, Job(scenario.location), self._results)

    def stop(self) -> None:
        super().stop()
        if "after_all" in self._runner.own_hooks:  # It may go on to read them.
            self._results.write_reports()

    def finish(self, *, failed: bool) -> bool:
        with interrupts.held_back():
            super().stop()
            results, faults = self._results, self._runner.faults
            if faults or self._runner.interrupted:
                self._add_those_left_out()
            results.note_faults(faults)
            nothing_ran = not results.verdicts
            if nothing_ran or (failed and results.verdicts == {"passed"}):
                results.add(
                    run_problem(ALL_SKIPPED if nothing_ran else "behave failed outside any scenario.")
                )
            if audit := results.audit_summary():
                print(audit)
            results.write_reports()
        if nothing_ran:
            raise CouldNotTell(ALL_SKIPPED)
        return results.verdicts != {"passed"}

    def _add_those_left_out(self) -> None:
        ran = self._results.locations
        for scenario in self._runner.selected():
            reasons = [fault.message for fault in self._runner.faults if fault.covers(scenario.location)]
            if scenario.location not in ran and (reasons or self._runner.interrupted):
                self._results.add(self._lost(scenario, Job(scenario.location), [*reasons, CUT_SHORT][0]))


def close_all(templates: Templates) -> None:
    templates.close()
    seeding.close_all()
    runtime.close_all()


def _phrases(scenario: Scenario) -> Iterator[LibraryPhrase]:
    return (part.entry for step in scenario.steps for part in meaning_of(step).parts if part.entry)
