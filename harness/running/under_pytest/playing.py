"""The hooks of a process that runs tests: it gives each a game, and sends its timeline with its report."""

import pickle
from collections.abc import Generator, Iterator

import pytest
from _pytest.runner import runtestprotocol  # pytest has no public way to run a test again.

from harness.engine.provider import ServerLease
from harness.engine.settings import Settings
from harness.engine.snapshots.policy import SnapshotPolicy
from harness.engine.snapshots.templates import Templates
from harness.errors import CouldNotTell, did_you_mean
from harness.game import Game
from harness.running import interrupts
from harness.running.results import CUT_SHORT
from harness.running.run import close_all
from harness.running.under_pytest.played import PlayedTest
from harness.running.under_pytest.reporting import reporting_of


class Playing:
    def __init__(self, config: pytest.Config, *, expects_many: bool) -> None:
        self._config = config
        self._templates = Templates()
        self._templates.expects_many = expects_many
        self._current: PlayedTest | None = None
        self._may_use_copy = False  # only while the test could be run again
        self._remark = ""  # why it is run again

    def run_until_it_stands(self, item: pytest.Item, nextitem: pytest.Item | None) -> None:
        item.ihook.pytest_runtest_logstart(nodeid=item.nodeid, location=item.location)
        # A known bug fails, and a failure on a copy costs a boot.
        self._may_use_copy, self._remark = not item.get_closest_marker("xfail"), ""
        reports = runtestprotocol(item, log=False, nextitem=nextitem)
        self._may_use_copy = False
        if self._remark:
            if vars(item).pop("_instance", None) is not None:  # A method gets a new `self`.
                vars(item).pop("_obj", None)
            reports = runtestprotocol(item, log=False, nextitem=nextitem)
        self._remark = ""
        for report in reports:
            item.ihook.pytest_runtest_logreport(report=report)
        item.ihook.pytest_runtest_logfinish(nodeid=item.nodeid, location=item.location)

    def game_for(self, item: pytest.Item) -> Iterator[Game]:
        lease = ServerLease(SnapshotPolicy(self._templates, wants_fresh_boot=not self._may_use_copy))
        played = self._current = PlayedTest(item, lease)
        yield played.open_game(self._overrides())
        played.close_game()

    def _overrides(self) -> dict[str, str]:
        overrides = {}
        for given in self._config.getoption("mud_harness"):
            key, equals, overrides[key] = given.partition("=")
            if not equals:
                raise CouldNotTell(f'--mud-harness takes KEY=VALUE, not "{given}".')
            if key not in Settings.names():
                raise CouldNotTell(f'There is no setting "{key}".{did_you_mean(key, Settings.names())}')
        return overrides

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtest_call(self) -> Generator[None, None, None]:
        yield
        if self._current:
            self._current.finish_body()

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if played := self._current:
            played.note(report, call.excinfo.value if call.excinfo else None)
            if report.when == "teardown":
                played.end(report)
                self._current = None
                self._remark = played.remark or self._remark
                vars(report)["mud_harness"] = self._packed(played)
        return report

    def _packed(self, played: PlayedTest) -> bytes:
        return pickle.dumps((played.project, played.timeline, self._remark))

    def pytest_keyboard_interrupt(self) -> None:
        played, self._current = self._current, None
        if played and not hasattr(self._config, "workerinput"):
            played.cut_short(CUT_SHORT)
            reporting_of(self._config).add(self._packed(played), pytest_failed_it=True)

    @pytest.hookimpl(trylast=True)  # after the fixtures of a test that was interrupted
    def pytest_sessionfinish(self) -> None:
        with interrupts.held_back():
            close_all(self._templates)
