"""`debug`, with the real debugpy in the reference server."""

import inspect
import time
from contextlib import closing

import pytest

from refserver.effects import vitals
from tests.authoring.support import BALM, balm_steps
from tests.debugging.support import PAST_THE_WATCHDOG, WATCHDOG, Editor, configurations, harness, use_profile

BALM_LINE = inspect.getsourcelines(vitals.balm)[1] + 1
# The server imports `random` only to make this level. The last words of `debug` say that it was the same.
DICE = 'When I type "down"\nThen I see "You are on dungeon level 1."\n'


def test_a_breakpoint_is_hit_on_its_turn_and_held_past_the_watchdog(project):
    use_profile(project, f'extends = "reference"\n[server]\nwatchdog_seconds = {WATCHDOG}\n')
    project.scenarios({"S": balm_steps(BALM) + DICE})
    with harness(project, "debug", "features/test.feature", "--turn", "1") as terminal:
        assert terminal.opening.endswith("[turn 1, HP 18] ")
        (configuration,) = configurations(terminal.opening).values()
        with closing(Editor(configuration, vitals.__file__, BALM_LINE)) as editor:
            terminal.child.sendline("/go")  # The watchdog is back for that, but for breakpoints.
            editor.await_breakpoint()
            assert (editor.frame["name"], editor.frame["line"]) == ("balm", BALM_LINE)
            terminal.read("The debugger has stopped the server on turn 2")
            instant = editor.evaluate("__import__('time').time()")
            time.sleep(PAST_THE_WATCHDOG)
            editor.go_on("next")
            editor.await_breakpoint()
            assert editor.frame["line"] > BALM_LINE
            assert editor.evaluate("character.hits") == "18"
            assert editor.evaluate("__import__('time').time()") == instant
            editor.ask("setBreakpoints", source={"path": vitals.__file__}, breakpoints=[])
            editor.go_on()
            code, farewell = terminal.end()
    assert code == 0
    assert "The scenario passed, as it did without the debugger." in farewell


@pytest.mark.soak
def test_no_watchdog_runs_while_an_editor_is_attached(project):
    use_profile(project, f'extends = "reference"\n[server]\nwatchdog_seconds = {WATCHDOG}\n')
    project.scenarios({"S": balm_steps(BALM)})
    with harness(project, "debug", "features/test.feature") as terminal:
        (configuration,) = configurations(terminal.opening).values()
        with closing(Editor(configuration, vitals.__file__, BALM_LINE)) as editor:
            enough = project.path / "enough"
            spin = f"not any(__import__('os').path.exists({str(enough)!r}) for _ in iter(int, 1))"
            slow = {"line": BALM_LINE, "condition": spin}
            editor.ask("setBreakpoints", source={"path": vitals.__file__}, breakpoints=[slow])
            terminal.child.sendline("/go")
            terminal.read(f"The server has been busy for {WATCHDOG} s on turn 1")
            time.sleep(PAST_THE_WATCHDOG)
            enough.touch()
            assert terminal.end()[0] == 0
