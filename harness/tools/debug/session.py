"""Plays a scenario undisturbed, for its verdict, and then again with the console holding it."""

import math
import sys
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

from harness.engine.settings import Settings
from harness.errors import CouldNotTell
from harness.gherkin.scenarios import KNOWN_BUG, Scenario, StepText
from harness.report.words import one_line
from harness.running.scenario_run import Job
from harness.running.suite import Suite
from harness.steps import Context
from harness.timeline import Timeline, Turn, Verdict
from harness.tools.debug.holding import HoldingConsole, Place
from harness.tools.play.console import Joining
from harness.tools.play.joining import ClientPort
from harness.tools.play.saving import Saver
from harness.tools.play.script import Script
from harness.tools.play.session import only_scenario

# A copy's processes have other ids than the server knows, and were not started with the debugger's hook.
# Coverage would take the place of debugpy's tracing.
_FRESH_BOOT = {"snapshot": "off", "line_coverage": "off"}
_WHY_OTHERWISE = " Either something was changed in the debugger, or the game does not repeat itself."


def debug(path: str, turn: int | None, settings: Mapping[str, str], joining: Joining) -> list[Verdict]:
    with closing(ClientPort(joining.port)) as port, Suite([path], settings=settings) as suite:
        scenario = only_scenario(suite, path)
        require_holdable(suite)
        print("Playing it once without the debugger, for its verdict.", flush=True)
        first = suite.run(Job(scenario.location, _FRESH_BOOT))
        print(f"It {_outcome(first)}." + (f"\n\n{first.message}\n" if first.message else ""), flush=True)
        return _replay(suite, scenario, first, settings, port, turn=turn, speed=joining.speed)


def hold_at_failure(suite: Suite, scenario: Scenario, failure: Timeline, settings: Mapping[str, str]) -> None:
    """The failure stands, whatever happens here."""
    with closing(ClientPort()) as port:
        print("\nPlaying it again, to hold it there.", flush=True)
        _replay(suite, scenario, failure, settings, port, was_shared=suite.shares_servers())


def require_holdable(suite: Suite) -> None:
    settings = Settings.parse(suite.settings)
    if settings.runtime == "attach":
        raise CouldNotTell(
            "A server that is already running cannot be held, as its time is real. Use --runtime process."
        )
    if not settings.stepped():
        raise CouldNotTell("Holding a scenario freezes time, so it needs the stepped clock.")
    if not (sys.stdin and sys.stdin.isatty()):
        raise CouldNotTell("A scenario that is held waits for a person, so it needs a terminal.")


def _replay(
    suite: Suite,
    scenario: Scenario,
    first: Timeline,
    settings: Mapping[str, str],
    port: ClientPort,
    *,
    turn: int | None = None,
    speed: float = 0,
    was_shared: bool = False,
) -> list[Verdict]:
    saver = Saver(suite.scratch, Path(scenario.file).parent, settings)
    failing = next((number for number, step in enumerate(first.steps) if step.status == "failed"), None)
    place = Place(turn=turn or 0) if turn is not None or failing is None else Place(step=failing)
    script, terminal = Script(set(scenario.tags) - {KNOWN_BUG}, []), sys.stdout
    console: HoldingConsole | None = None

    @contextmanager
    def around_step(context: Context, step: StepText) -> Iterator[None]:
        nonlocal console
        console = console or HoldingConsole(context, script, saver, port, speed, scenario, place, terminal)
        with console.around_step(context, step):
            yield

    try:
        second = suite.run(Job(scenario.location, _FRESH_BOOT, around_step=around_step))
    finally:
        if console:
            console.show_unsaved()
    if not (console and console.has_held):
        print("There is nothing to hold: the server did not start.")
        if second.message != first.message:
            print(f"\n{second.message}")
        return [first.verdict, second.verdict, "could not tell"]
    if console.was_left:
        summary = f"Without the debugger the scenario {_outcome(first)}."
    elif _outcome(second) != _outcome(first):
        summary = f"This time the scenario {_outcome(second)}, but without the debugger it {_outcome(first)}."
        summary += _WHY_OTHERWISE + (" The first time, it also shared its server." if was_shared else "")
    elif not was_shared and (difference := _difference(first, second)):
        summary = f"The scenario {_outcome(first)} both times, but {difference}.{_WHY_OTHERWISE}"
    else:
        summary = f"The scenario {_outcome(first)}, as it did without the debugger."
    if second.message and not console.was_left and not console.has_shown_failure:
        summary = f"{second.message}\n\n{summary}"
    print(f"\n{summary}", flush=True)
    if port.client:
        port.client.say(summary)
    return [
        first.verdict,
        "failed" if console.failed else first.verdict if console.was_left else second.verdict,
    ]


def _difference(first: Timeline, second: Timeline) -> str | None:
    """The person may have played on past the end of `second`."""
    found = [
        (ours.ended_at or math.inf, f'"{one_line(before.player)}" got something else on turn {ours.number}')
        for before, after in zip(first.visits, second.visits, strict=False)
        for ours, theirs in zip(before.turns, after.turns, strict=False)
        if not _is_same(ours, theirs)
    ]
    return min(found, key=lambda each: each[0])[1] if found else None


def _is_same(first: Turn, second: Turn) -> bool:
    if first.ended_at is None:
        return second.text.startswith(first.text)
    return (first.ended_at, first.vitals, first.text) == (second.ended_at, second.vitals, second.text)


def _outcome(timeline: Timeline) -> str:
    if timeline.known_bug:
        return "failed, as a known bug"
    return 'ended in "could not tell"' if timeline.verdict == "could not tell" else timeline.verdict
