"""One run of one scenario: gives its steps a game, and turns what they raise into a verdict."""

import os
import shlex
import time
from collections.abc import Callable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from harness.engine.head_start import HeadStart
from harness.engine.settings import Settings
from harness.engine.sharing import Loan
from harness.errors import CouldNotTell, Failed, NotPassed
from harness.game import Game
from harness.game.game import world_of
from harness.report.runs import RunFolder
from harness.report.text import printable
from harness.suite.matching import Steps
from harness.timeline import Step, Timeline

KNOWN_BUG = "known-bug"
_BARE_ASSERT = "A step's assert statement failed."


def new_game(settings: Mapping[str, str], project: Path) -> Game:
    return Game(**asdict(Settings.parse(settings)), project=project)


def location_of(scenario: Any, project: Path) -> str:
    return f"{Path(os.path.relpath(scenario.filename, project)).as_posix()}:{scenario.line}"


def rerun_command(scenario: Any, flags: str) -> str:
    """For the working folder."""
    return f"behave {shlex.quote(location_of(scenario, Path.cwd()))} {flags}".rstrip()


def step_hook_error(scenario: Any) -> str | None:
    """What a hook has raised around one of the scenario's steps."""
    for step in scenario.all_steps:
        if step.hook_failed:  # behave has overwritten its message.
            return f"A step hook in environment.py failed: {type(step.exception).__name__}: {step.exception}"
    return None


class Attempt:
    def __init__(
        self,
        scenario: Any,
        settings: Mapping[str, str],
        project: Path,
        steps: Steps,
        folder: RunFolder | None,
    ) -> None:
        self._scenario = scenario
        self._settings = settings
        self._project = project
        self._folder = folder
        self._meaning = steps.meaning
        self._pending = list(scenario.all_steps)
        self._started = time.perf_counter()
        self._game: Game | None = None
        self._obstacle: NotPassed | None = None  # raised by the first step, where behave shows it well
        self._past_failures = False  # go on after a step fails
        self._failures: list[str] = []  # told before whatever ends the scenario
        self._in_step = False
        self._over = False
        self.timeline = Timeline()
        self.unstored = False  # the run's folder had no room for it

    def begin(
        self, context: Any, *, loan: Loan | HeadStart | None, recording: bool, past_failures: bool
    ) -> None:
        self._past_failures = past_failures
        try:
            game = self._game = context.game = new_game(self._settings, self._project)
            world_of(game).checks.recording = recording
            context.player = _FirstPlayer(game)
            self.timeline = game.timeline
            self._announce_steps(game)
        except NotPassed as error:
            self._obstacle = error
        scenario, timeline = self._scenario, self.timeline
        timeline.feature, timeline.name = scenario.feature.name, scenario.name
        timeline.location = location_of(scenario, self._project)
        timeline.tags = sorted(scenario.effective_tags)
        flags = world_of(self._game).setup.settings.as_flags(_usual_settings(context)) if self._game else ""
        timeline.rerun = rerun_command(scenario, flags)

    def _announce_steps(self, game: Game) -> None:
        """An error or a crash comes before the step that expects it, so the game is told beforehand."""
        for step in self._pending:
            meaning = self._meaning(step)
            if meaning.entry and meaning.entry.announce and not meaning.problem:
                meaning.entry.announce(game, **meaning.values)

    def perform(self, step: Any, work: Callable[[], None]) -> None:
        if self._in_step:  # A step that runs other steps counts as one.
            work()
            return
        record = self._record(step)
        self._in_step = True
        try:
            self._work(work, last=not self._pending)
            record.status = "passed"
        except AssertionError as error:
            record.status = "failed"
            if self._past_failures and not isinstance(error, CouldNotTell):
                self._failures.append(str(error) or _BARE_ASSERT)
            else:
                self._fail(error)
        except BaseException as error:
            record.status = "failed"
            cause = (
                "Interrupted." if isinstance(error, KeyboardInterrupt) else f"{type(error).__name__}: {error}"
            )
            self._conclude(CouldNotTell(cause))
            raise
        finally:
            self._in_step = False

    def _work(self, work: Callable[[], None], *, last: bool) -> None:
        if self._obstacle or self._game is None:
            raise self._obstacle or CouldNotTell("The game could not be set up.")
        try:
            work()
            if last:
                self._game.finish()
        except Failed as failure:
            world_of(self._game).check_excuses(failure)
            raise
        except SystemExit as leaving:
            raise CouldNotTell(f"The step called sys.exit({leaving.code!r}).") from None
        except OSError as error:
            raise CouldNotTell(f"The system refused the harness: {error}") from None
        if last and KNOWN_BUG in self.timeline.tags and not self._past_failures:
            raise _Mended(
                f"This scenario passes, and is tagged @{KNOWN_BUG}. If the bug is fixed, remove the tag."
            )

    def _fail(self, error: AssertionError) -> None:
        if KNOWN_BUG in self.timeline.tags and not isinstance(error, CouldNotTell | _Mended):
            self._conclude(error, known_bug=True)
            self._scenario.skip()
            return
        message = self._conclude(error)
        if isinstance(error, CouldNotTell):
            raise CouldNotTell(f"Could not tell. {message}") from None
        raise Failed(message) from None

    def _record(self, step: Any) -> Step:
        self._pending = [other for other in self._pending if other is not step]
        record = Step(step.keyword, self._mask(step.name), step.line)
        self.timeline.steps.append(record)
        return record

    def _conclude(self, error: AssertionError | None, *, known_bug: bool = False) -> str:
        """Settle the verdict and store the timeline. Returns the failure's text, with where to go from it."""
        timeline = self.timeline
        self._over = True
        if self._game:
            world_of(self._game).hide_secrets()
        if error:
            said = [*self._failures, str(error) or _BARE_ASSERT]
            timeline.message = printable(self._mask("\n\n".join(said)))
            timeline.verdict = "could not tell" if isinstance(error, CouldNotTell) else "failed"
        if known_bug:
            timeline.verdict, timeline.known_bug = "passed", True
        timeline.steps += [Step(step.keyword, self._mask(step.name), step.line) for step in self._pending]
        timeline.real_seconds = time.perf_counter() - self._started
        files = ""
        if self._folder:
            try:
                stored = self._folder.add(timeline)
                files = f"Files:  {os.path.relpath(self._folder.through_latest(stored))}/\n" if error else ""
            except CouldNotTell as problem:
                self.unstored = True
                if error is None:
                    timeline.verdict, timeline.message = "could not tell", str(problem)
                    raise
                files = f"Files:  not kept. {problem}\n"
        return f"{timeline.message}\n\n{files}Rerun:  {timeline.rerun}"

    def end(self) -> Timeline:
        try:
            if not self._over and self._scenario.should_skip:
                self.timeline.skipped, self.timeline.verdict = True, "could not tell"
            elif not self._over:
                self._conclude(self._error_at_end())
        finally:
            if self._game:
                self._game.close()
        return self.timeline

    def _error_at_end(self) -> NotPassed | None:
        if message := step_hook_error(self._scenario):
            return CouldNotTell(message)
        if self._pending or not self.timeline.steps:
            return CouldNotTell("The scenario did not run to its end.")
        return Failed(self._failures.pop()) if self._failures else None

    def _mask(self, text: str) -> str:
        return world_of(self._game).setup.secrets.mask(text) if self._game else text


class _Mended(Failed):
    """A known bug has gone."""


class _FirstPlayer:
    """ "I", until somebody logs on by name: the character that was added last when "I" first acted."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._name: str | None = None

    def __getattr__(self, attribute: str) -> Any:
        if self._name is None:
            setup = world_of(self._game).setup
            self._name = next(reversed(setup.plan.characters), setup.name)
            if self._name is None and attribute != "connect":
                raise CouldNotTell('Nobody has logged on. Add the step: I log on as "NAME"')
            self._name = self._name or "somebody"
        return getattr(self._game.player(self._name), attribute)


def _usual_settings(context: Any) -> Settings:
    """Those of behave.ini, which a rerun gets without flags."""
    try:
        return Settings.parse(context.config.defaults.get("userdata") or {})
    except CouldNotTell:
        return Settings()
