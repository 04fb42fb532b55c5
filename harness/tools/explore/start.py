"""Where exploring starts: the end of a scenario, with a second player if the game can seed one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from harness.engine.setup import Setup
from harness.errors import CouldNotTell, NotPassed
from harness.game.game import world_of
from harness.gherkin.matching import is_defined, meaning_of
from harness.gherkin.scenarios import KNOWN_BUG, Scenario, StepText
from harness.running.scenario_run import Job
from harness.running.suite import Suite
from harness.steps import Context, step
from harness.timeline import Timeline

_OWN_STEP = "the explorer plays"
_SECOND_PLAYER = "Visitor"
_playing: list[Callable[[Context], None]] = []
_own_faults: list[Exception] = []


@dataclass(frozen=True)
class Start:
    location: str
    steps: tuple[StepText, ...]
    names: tuple[str, ...] = ()  # of the players, with "I" first
    added: int = 0  # how many of the first steps seed the second player

    def run(self, suite: Suite, play: Callable[[Context], None]) -> Timeline:
        """As the scenario's last step, so that the project's own steps and hooks apply."""
        if not is_defined(_OWN_STEP):
            step(_OWN_STEP)(_play)
        _playing[:] = [play]
        timeline = suite.run(Job(self.location, steps=(*self.steps, StepText.under("When", _OWN_STEP))))
        if _own_faults:
            raise _own_faults.pop()
        return timeline


def _play(context: Context) -> None:
    require_harmless(world_of(context.game).setup)  # A hook may have changed the profile.
    try:
        _playing[0](context)
    except (NotPassed, OSError):
        raise
    except Exception as error:  # As a step's failure, it would only end the trip, and nobody would know.
        _own_faults.append(error)
        raise


def require_harmless(setup: Setup) -> None:
    if setup.settings.runtime == "attach":
        raise CouldNotTell(
            "`explore` types anything at all, so it must never play a live game. It refuses runtime=attach."
        )
    if setup.profile.database and setup.profile.database.overwrite_existing:
        raise CouldNotTell(
            "`explore` types anything at all, so it needs a database of its own. "
            "It refuses database.overwrite_existing, which uses the one that the URL names."
        )
    if not setup.stepped:
        raise CouldNotTell("`explore` goes back to earlier states, so it needs the stepped clock.")


def start_of(suite: Suite, scenario: Scenario, say: Callable[[str], None]) -> Start:
    require_harmless(suite.setup_of())
    if KNOWN_BUG in scenario.tags:
        raise CouldNotTell(f"{scenario.location} is a known bug. Start from a scenario that passes.")
    alone = _checked(suite, Start(scenario.location, tuple(scenario.steps)))
    if len(alone.names) > 1:
        return alone
    seeding = _second_player(scenario.steps)
    try:
        return _checked(suite, replace(alone, steps=(*seeding, *alone.steps), added=len(seeding)), alone)
    except CouldNotTell as error:
        say(f"There will be no second player. With one added: {str(error).splitlines()[2]}")
        return alone


def _second_player(steps: Sequence[StepText]) -> list[StepText]:
    """Seeded as the first is, so that the two meet."""
    entries = [meaning_of(each).entry for each in steps]
    alike = [s for s, e in zip(steps, entries, strict=True) if e and e.seeds and "the character" in e.phrase]
    return [StepText.under("Given", f'I add player and character "{_SECOND_PLAYER}"'), *alike]


def _checked(suite: Suite, start: Start, alone: Start | None = None) -> Start:
    names: list[str] = []

    def look(context: Context) -> None:
        world = world_of(context.game)
        if not world.running or world.crash_allowed:
            raise CouldNotTell('It must end with the server running, and have no step "the server crashes".')
        names[:] = dict.fromkeys([context.player.name, *world.setup.plan.characters])
        if alone and names[0] != alone.names[0]:
            raise CouldNotTell('That one would be "I".')

    timeline = start.run(suite, look)
    if timeline.verdict != "passed":
        raise CouldNotTell(f"Cannot start from the end of {start.location}.\n\n{timeline.message}")
    if timeline.coverage and timeline.coverage.problem:
        raise CouldNotTell(f"Cannot measure the lines that run.\n\n{timeline.coverage.problem}")
    return replace(start, names=tuple(names))
