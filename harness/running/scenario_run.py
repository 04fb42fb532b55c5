"""One run of one scenario: gives its steps a game, and turns what they and its hooks raise into a verdict."""

import shlex
import sys
import time
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import cast

from harness.engine.provider import ServerLease
from harness.engine.settings import Settings
from harness.engine.setup import Setup
from harness.engine.world import World
from harness.errors import CouldNotTell, Failed, NotPassed, describe_error
from harness.game import Game, Player
from harness.game.game import game_in
from harness.gherkin.matching import meaning_of, use_phrases
from harness.gherkin.runner import Runner
from harness.gherkin.scenarios import KNOWN_BUG, Scenario, StepText
from harness.report.words import printable
from harness.running import interrupts
from harness.running.comparisons import note_audit, remark_on_repeat
from harness.running.first_player import FirstPlayer
from harness.running.measuring import Measure, Measurer
from harness.running.results import Results, overrule
from harness.steps import Context
from harness.timeline import Step, Timeline

_OWN_BEFORE_SCENARIO = (
    "environment.py has its own before_scenario, which must call harness.hooks.before_scenario."
)
_MENDED = f"This scenario passes, and is tagged @{KNOWN_BUG}. If the bug is fixed, remove the tag."


@dataclass(frozen=True)
class Job:
    """What to run, in a form that can be sent to another process."""

    location: str
    settings: Mapping[str, str] = field(default_factory=dict, hash=False)  # on top of the suite's
    recording: bool = False  # an exact value that differs is only noted
    steps: tuple[StepText, ...] | None = None  # in place of the scenario's own, the background's included
    past_failures: bool = False  # whether the steps go on after one has failed
    measures: tuple[Measure, ...] = ()  # for `Timeline.measured`
    feature_text: str | None = None  # in place of what the scenario's file holds
    # For `debug`. A job that has one runs only in this process.
    around_step: Callable[[Context, StepText], AbstractContextManager[None]] | None = None

    @property
    def can_share_a_server(self) -> bool:
        return not self.settings and self.steps is None


class ScenarioRun:
    """`timeline` has the verdict so far, and the last word once `end` has been called."""

    def __init__(
        self,
        scenario: Scenario,
        job: Job,
        runner: Runner,
        settings: Mapping[str, str],
        lease: ServerLease,
        results: Results | None = None,
    ) -> None:
        self.scenario = scenario
        self.must_repeat = False
        self._job, self._lease, self._results, self._runner = job, lease, results, runner
        self._started = time.perf_counter()
        self._world: World | None = None
        self._game: Game | None = None
        self._measurer: Measurer | None = None
        self._obstacle = _OWN_BEFORE_SCENARIO  # raised by the first step, where behave shows it well
        self._steps_done = 0
        self._in_step = False
        self._project, self._settings = runner.project, {**settings, **job.settings}
        rerun = f"behave {shlex.quote(f'{Path(scenario.file).as_posix()}:{scenario.line}')}"
        with suppress(CouldNotTell):  # `open_game` meets it too.
            rerun += f" {Settings.parse(self._settings).as_flags(_usual_settings(runner))}"
        tags = list(scenario.tags)
        self.timeline = Timeline(scenario.feature, scenario.name, scenario.location, tags, rerun=rerun)

    def open_game(self, context: Context) -> None:
        """Not before, as the project's own hooks may first write the profile or set variables."""
        try:
            world = self._world = World(Setup(Settings.parse(self._settings), self._project), self._lease)
            for known in ("feature", "name", "location", "tags", "rerun", "verdict", "message"):
                setattr(world.timeline, known, getattr(self.timeline, known))
            self.timeline, world.checks.recording = world.timeline, self._job.recording
            game = context.game = game_in(world)
            context.player = cast(Player, FirstPlayer(game, world.setup))
            use_phrases(world.setup.profile.phrases)
            self._announce(game)
            self._game, self._context = game, context
            self._measurer = Measurer(world, context, self._job.measures) if self._job.measures else None
        except NotPassed as error:
            self._obstacle = str(error)

    def _announce(self, game: Game) -> None:
        """An error or a crash comes before the step that expects it, so the game is told beforehand."""
        for meaning in map(meaning_of, self.scenario.steps):
            meaning.announce(game)

    def perform(self, step: StepText, work: Callable[[], None], *, nested: bool) -> bool:
        if self._in_step:  # A step that runs other steps counts as one.
            work()
            return True
        record = self._record(step)
        record.status = "failed"
        self._steps_done += not nested
        last = not nested and self._steps_done == self.scenario.step_count
        self._in_step = True
        try:
            around = self._job.around_step
            with around(self._context, step) if around and self._game and not nested else nullcontext():
                self._play(work, None if nested else step, then_finish=last)
            if last and self._expects_bug and self.timeline.verdict == "passed":
                raise _Mended(_MENDED)
            record.status = "passed"
        except BaseException as error:
            if nested:  # It is a hook's step, and the hook's failure.
                raise
            return self._go_on_after(error)
        finally:
            self._in_step = False
        return True

    @property
    def _expects_bug(self) -> bool:
        return KNOWN_BUG in self.scenario.tags and not self._job.past_failures

    def _play(
        self, work: Callable[[], None], step: StepText | None = None, *, then_finish: bool = False
    ) -> None:
        if self._game is None or self._world is None:
            raise CouldNotTell(self._obstacle)
        try:
            remembered = dict(self._game.remembered)
            with self._measurer.timing(step.line) if self._measurer and step else nullcontext():
                work()
            if self._game.remembered != remembered:
                self._announce(self._game)
            if then_finish:
                self._game.finish()
        except Failed as failure:
            self._world.check_excuses(failure)
            raise
        except SystemExit as leaving:
            raise CouldNotTell(f"The step called sys.exit({leaving.code!r}).") from None
        except OSError as error:
            raise CouldNotTell(f"The system refused the harness: {error}") from None

    def _go_on_after(self, error: BaseException) -> bool:
        """Raises what behave is to show, unless the failure is to be passed over."""
        timeline = self.timeline
        blames_game = isinstance(error, AssertionError) and not isinstance(error, CouldNotTell)
        said = self._shown(describe_error(error))
        timeline.message = f"{timeline.message}\n\n{said}" if timeline.message else said
        if blames_game and self._expects_bug and not isinstance(error, _Mended):
            timeline.known_bug = timeline.verdict == "passed"
            return False
        timeline.verdict = "failed" if blames_game else "could not tell"
        if blames_game and self._job.past_failures:
            return True
        if not isinstance(error, AssertionError):
            raise error
        files = self._results.files_line(self.scenario) if self._results else ""
        told = f"{timeline.message}\n\n{files}Rerun:  {timeline.rerun}"
        raise (Failed(told) if blames_game else CouldNotTell(f"Could not tell. {told}")) from None

    def close_game(self, *, check_again: bool) -> None:
        finished = self._steps_done == self.scenario.step_count and not self.timeline.message
        try:
            if check_again and finished and self._game and self._lease.server:
                self._play(self._game.finish)
            measurer, self._measurer = self._measurer, None
            if measurer and not self._runner.interrupted:
                measurer.read(self.scenario.step_count)
        finally:
            with interrupts.held_back():
                try:
                    if self._world:
                        self._world.close()
                finally:
                    self._lease.give_back(self.timeline)  # It may have been reserved, and never taken.

    def note_fault(self, error: NotPassed) -> None:
        overrule(self.timeline, type(error)(self._shown(str(error))))

    def end(self, *, failed: bool, skip_reason: str | None) -> None:
        try:
            self._decide(failed, skip_reason)
            if not (self._runner.interrupted or self.timeline.skipped):
                self._compare_with_fresh_boot()
        finally:
            with interrupts.held_back():
                if self._results:
                    self._results.keep(self.scenario, self.timeline)

    def _compare_with_fresh_boot(self) -> None:
        found, timeline = self._lease.compare(self.timeline), self.timeline
        if found.why_repeat:
            self.must_repeat = True
            print(f"mud-harness: {remark_on_repeat(timeline.location, found)}", file=sys.__stderr__)
        elif self._world and self._world.setup.settings.snapshot == "audit":
            note_audit(timeline, found)
            if found.difference and self._results:  # behave knows nothing of it.
                print(f"{timeline.location}: {timeline.message}", file=sys.__stderr__)

    def _decide(self, failed: bool, skip_reason: str | None) -> None:
        timeline = self.timeline
        with interrupts.held_back():
            try:
                self.close_game(check_again=False)
            except NotPassed as error:
                self.note_fault(error)
            steps = self.scenario.steps
            if not timeline.message and skip_reason is not None and not failed:
                timeline.verdict, timeline.skipped = "could not tell", True
                timeline.message = f"The project's own hook or step skipped it. {skip_reason}".strip()
            elif not timeline.message and (failed or not 0 < len(steps) <= self._steps_done):
                self.note_fault(CouldNotTell("The scenario did not run to its end."))
            for step in steps[self._steps_done :]:
                self._record(step)
            if self._world:
                self._world.hide_secrets()
            timeline.real_seconds = time.perf_counter() - self._started

    def _record(self, step: StepText) -> Step:
        self.timeline.steps.append(Step(step.keyword, self._masked(step.text), step.line))
        return self.timeline.steps[-1]

    def _masked(self, text: str) -> str:
        return self._world.setup.secrets.mask(text) if self._world else text

    def _shown(self, text: str) -> str:
        return printable(self._masked(text))


class _Mended(Failed):
    """A known bug has gone."""


def _usual_settings(runner: Runner) -> Settings:
    with suppress(CouldNotTell):
        return Settings.parse(runner.usual_settings)
    return Settings()
