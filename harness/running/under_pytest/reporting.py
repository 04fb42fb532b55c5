"""The hooks of pytest's main process: it keeps the timelines in a run folder, and agrees with pytest."""

import pickle
from pathlib import Path

import pytest

from harness.errors import CouldNotTell, Failed
from harness.report.runs import RunFolder, run_problem
from harness.running import interrupts
from harness.running.results import Results, overrule

_NAME = "mud-harness-reporting"


class Reporting:
    def __init__(self) -> None:
        self._results: dict[Path, Results] = {}  # by project
        self._problems: list[str] = []  # in keeping them
        self._said: list[str] = []

    def add(self, packed: bytes, *, pytest_failed_it: bool) -> None:
        project, timeline, remark = pickle.loads(packed)
        self._said += [remark] if remark else []
        if pytest_failed_it and timeline.verdict == "passed":
            timeline.skipped = False
            overrule(timeline, Failed("pytest reported a failure in this test."))
        if timeline.skipped:
            return
        try:
            if project not in self._results:
                self._results[project] = Results(RunFolder.create(project))
            self._results[project].add(timeline)
        except CouldNotTell as problem:
            self._problems.append(str(problem))

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        with interrupts.held_back():
            for results in self._results.values():
                try:
                    self._finish(results, pytest_failed=session.exitstatus != pytest.ExitCode.OK)
                except CouldNotTell as problem:
                    self._problems.append(str(problem))
        is_green = not self._problems and all(each.verdicts == {"passed"} for each in self._results.values())
        if session.exitstatus == pytest.ExitCode.OK and not is_green:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def _finish(self, results: Results, *, pytest_failed: bool) -> None:
        if self._problems:  # A report that left a test out could be green.
            results.add(run_problem(self._problems[0]))
        if pytest_failed and results.verdicts == {"passed"}:
            results.add(run_problem("pytest failed, or was stopped, outside the tests that are listed here."))
        self._said += filter(None, [results.audit_summary()])
        results.write_reports()
        self._said.append(results.summary("with a game"))

    def pytest_terminal_summary(self, terminalreporter: "pytest.TerminalReporter") -> None:
        if lines := [*self._said, *dict.fromkeys(self._problems)]:
            terminalreporter.section("mud-harness")
            terminalreporter.line("\n".join(lines))


def reporting_of(config: pytest.Config) -> Reporting:
    if not isinstance(reporting := config.pluginmanager.get_plugin(_NAME), Reporting):
        reporting = Reporting()
        config.pluginmanager.register(reporting, _NAME)
    return reporting
