"""One run of one test that has a game: turns pytest's reports of its three phases into a verdict."""

import os
import shlex
import time
from collections.abc import Mapping
from pathlib import Path

import pytest

from harness.engine.provider import ServerLease
from harness.engine.settings import Settings
from harness.engine.setup import Setup
from harness.engine.world import World
from harness.errors import CouldNotTell, Failed, NotPassed, describe_error
from harness.game import Game
from harness.game.game import game_in
from harness.gherkin.problems import listing
from harness.gherkin.project import ignored_settings, user_data_of
from harness.report.words import printable
from harness.running import interrupts
from harness.running.comparisons import note_audit, remark_on_repeat
from harness.running.results import overrule
from harness.timeline import Timeline


class PlayedTest:
    def __init__(self, item: pytest.Item, lease: ServerLease) -> None:
        self.project = _project_of(item)
        self.remark = ""  # If there is one, it was played on a copy and its verdict cannot stand.
        self._lease, self._started = lease, time.perf_counter()
        self._world: World | None = None
        self._game: Game | None = None
        self._body_passed = False
        file = Path(os.path.relpath(item.path, self.project)).as_posix()
        name = item.nodeid.partition("::")[2] or item.name
        self._rerun = ["pytest", f"{file}::{name}"]
        self.timeline = Timeline(file, name, f"{file}:{(item.location[1] or 0) + 1}")
        self.timeline.rerun = shlex.join(self._rerun)

    def open_game(self, overrides: Mapping[str, str]) -> Game:
        if problems := listing(ignored_settings(self.project)):
            raise CouldNotTell(problems)
        settings = Settings.parse({**user_data_of(self.project), **overrides})
        shown = settings.as_text()  # which masks a database's password
        flags = [f"--mud-harness={key}={shown[key]}" for key in overrides if key in shown]
        self.timeline.rerun = shlex.join([*self._rerun, *flags])
        world = self._world = World(Setup(settings, self.project), self._lease)
        for known in ("feature", "name", "location", "rerun"):
            setattr(world.timeline, known, getattr(self.timeline, known))
        self.timeline, self._game = world.timeline, game_in(world)
        return self._game

    def finish_body(self) -> None:
        """Makes the checks that last to the end, where their failure is the test's own."""
        if self._game:
            self._game.finish()
        self._body_passed = True

    def close_game(self) -> None:
        try:
            if self._game and self._body_passed and self._lease.server:  # Other fixtures may have played on.
                self._game.finish()
        except Failed as failure:
            raise self._excused(failure) from None
        finally:
            with interrupts.held_back():
                if self._world:
                    self._world.close()

    def note(self, report: pytest.TestReport, error: BaseException | None) -> None:
        """Takes each phase's report, and fails it where pytest would be too kind."""
        timeline = self.timeline
        if isinstance(error, Failed) and (excuse := self._excused(error)) is not error:
            report.sections.append(("Could not tell", str(error := excuse)))
        if isinstance(error, CouldNotTell) and hasattr(report, "wasxfail"):
            report.outcome = "failed"  # It is no sign of the bug that was expected.
            del report.wasxfail
        said = self._shown(describe_error(error) if error else report.longreprtext)
        if report.failed:
            in_body = report.when == "call" and isinstance(
                error, AssertionError | pytest.fail.Exception | None
            )
            blames_game = isinstance(error, Failed) or (in_body and not isinstance(error, CouldNotTell))
            self._overrule(Failed(said) if blames_game else CouldNotTell(said))
        elif report.skipped and timeline.verdict == "passed":
            timeline.known_bug = hasattr(report, "wasxfail")
            timeline.skipped, timeline.message = not timeline.known_bug, said

    def end(self, report: pytest.TestReport) -> None:
        """Takes the teardown's report, once it has been noted."""
        timeline = self.timeline
        if timeline.verdict == "passed" and not timeline.known_bug and not self._body_passed:
            timeline.skipped = True  # as with --setup-only
        self._seal()
        if timeline.skipped:
            return
        found = self._lease.compare(timeline)
        if found.why_repeat:
            self.remark = remark_on_repeat(report.nodeid, found)
        elif self._world and self._world.setup.settings.snapshot == "audit":
            note_audit(timeline, found)
            if found.difference and not report.failed:
                report.outcome, report.longrepr = "failed", timeline.message

    def cut_short(self, why: str) -> None:
        self._overrule(CouldNotTell(why))
        self._seal()

    def _seal(self) -> None:
        if self._world:
            self._world.hide_secrets()
        self.timeline.real_seconds = time.perf_counter() - self._started

    def _overrule(self, error: NotPassed) -> None:
        self.timeline.skipped = False
        overrule(self.timeline, error)

    def _excused(self, failure: Failed) -> NotPassed:
        try:
            if self._world:
                self._world.check_excuses(failure)
        except CouldNotTell as excuse:
            return excuse
        return failure

    def _shown(self, text: str) -> str:
        return printable(self._world.setup.secrets.mask(text) if self._world else text)


def _project_of(item: pytest.Item) -> Path:
    around = (folder for folder in item.path.parents if (folder / "behave.ini").is_file())
    return next(around, item.config.rootpath)
