"""`debug`, with a real gdb on a server in C."""

import re
import time
from pathlib import Path

import pytest

from tests.debugging.support import C_DICE, C_START, PAST_THE_WATCHDOG, c_steps, gdb, harness, use_c_game

SCENARIO = "features/test.feature"


def pid_in(opening):
    return int(re.search(r"\(pid (\d+)\)", opening)[1])


def test_a_breakpoint_is_hit_on_its_turn_and_held_past_the_watchdog(project):
    use_c_game(project, in_front=["sh", "-c", '"$@"; true', "wrapper"])
    project.scenarios({"S": c_steps().replace(C_START, C_START + C_DICE)})
    with harness(project, "debug", SCENARIO, "--turn", "2") as terminal, gdb(terminal.opening) as debugger:
        assert terminal.opening.endswith("[turn 2, HP 24] ")
        assert "You roll" in terminal.opening  # The last words below say that the dice were the same.
        assert re.findall(r"To attach gdb to (\w+)", terminal.opening) == ["balm"]
        debugger.type("tbreak balm")
        debugger.child.sendline("continue")
        terminal.child.sendline("/go")  # The watchdog is back for that, but for breakpoints.
        stop = debugger.read()
        assert "Temporary breakpoint 1, balm" in stop and "SIG5" not in stop
        terminal.read("The debugger has stopped the server on turn 3")
        instant = debugger.type("print now_ms()").split(" = ")[1]
        time.sleep(PAST_THE_WATCHDOG)
        assert " = 3\n" in debugger.type("print round_number")
        assert debugger.type("print now_ms()").endswith(instant)
        debugger.child.sendline("continue")
        code, farewell = terminal.end()
    assert code == 0
    assert "The scenario passed, as it did without the debugger." in farewell


def test_a_failure_that_is_mended_in_the_debugger_is_still_a_failure(project):
    use_c_game(project)
    project.scenarios({"S": c_steps([19, 25])})
    with harness(project, "debug", SCENARIO) as terminal, gdb(terminal.opening) as debugger:
        assert 'Held before line 8: And after "1" turns I have a current HP of "25"' in terminal.opening
        debugger.type("set var balm_left = 10")
        debugger.type("detach")
        code, farewell = terminal.end("/go")
    assert code == 1
    assert "This time the scenario passed, but without the debugger it failed." in farewell


def test_a_difference_that_no_step_checks_is_told(project):
    use_c_game(project)
    project.scenarios({"S": c_steps([19]) + 'When I wait "2" turns'})
    with harness(project, "debug", SCENARIO, "--turn", "1") as terminal, gdb(terminal.opening) as debugger:
        debugger.type("set var balm_left = 0")
        debugger.type("detach")
        farewell = terminal.end("/go")[1]
    assert 'The scenario passed both times, but "Ann" got something else on turn 2.' in farewell


@pytest.mark.soak
def test_no_watchdog_runs_while_gdb_is_attached(project):
    use_c_game(project)
    project.scenarios({"S": c_steps()})
    with harness(project, "debug", SCENARIO) as terminal, gdb(terminal.opening) as debugger:
        debugger.type("tbreak balm")
        terminal.child.sendline("/go")
        debugger.type("continue")
        debugger.type("set var is_slow = 1")
        debugger.child.sendline("continue")
        time.sleep(2 * PAST_THE_WATCHDOG)
        debugger.child.sendintr()
        debugger.read()
        debugger.type("set var is_slow = 0")
        debugger.child.sendline("continue")
        assert terminal.end()[0] == 0


def test_gdb_stops_at_a_crash_and_the_scenario_fails_as_before(project, monkeypatch):
    monkeypatch.setenv("FAULT", "crash")
    use_c_game(project)
    project.scenarios({"S": c_steps()})
    with harness(project, "debug", SCENARIO) as terminal, gdb(terminal.opening) as debugger:
        terminal.child.sendline("/turn")
        assert re.search(r"SIGSEGV.*in balm \(player=0x0\)", debugger.type("continue"), re.S)
        for _ in range(3):  # The signal comes again once the stack has been written.
            if "Program terminated" in debugger.type("continue"):
                break
        assert re.search(r"SIGSEGV.*balm.c:\d+.*Held after the failure of line 8", terminal.read(), re.S)
        assert "The server is not running." in terminal.type("look")
        code, farewell = terminal.end("/go")
    assert code == 1
    assert "The scenario failed, as it did without the debugger." in farewell


def test_a_spinning_server_waits_for_gdb_and_ctrl_c_leaves_no_process(project, monkeypatch):
    monkeypatch.setenv("FAULT", "spin")
    use_c_game(project)
    project.scenarios({"S": c_steps()})
    with harness(project, "debug", SCENARIO) as terminal:
        terminal.child.sendline("/turn")
        terminal.read("The server has been busy for 1 s on turn 2")
        with gdb(terminal.opening) as debugger:
            assert re.search(r"balm \(player=.*balm.c:14", debugger.type("backtrace"))
            terminal.child.sendintr()  # while gdb has the server stopped
            assert terminal.end()[0] == 130
    assert not Path(f"/proc/{pid_in(terminal.opening)}/exe").exists()


@pytest.mark.soak
def test_a_breakpoint_may_hold_a_server_that_is_being_stopped(project):
    use_c_game(project)
    project.scenarios({"S": c_steps([19]) + 'When the server is restarted\nAnd I log on as "Ann"'})
    with harness(project, "debug", SCENARIO, "--turn", "1") as terminal, gdb(terminal.opening) as debugger:
        debugger.type("break save_and_stop")
        terminal.child.sendline("/step")
        assert "Breakpoint 1, save_and_stop" in debugger.type("continue")
        time.sleep(PAST_THE_WATCHDOG)
        debugger.type("continue")
        after = terminal.read()
        assert "Held before line 9" in after
        assert pid_in(after) != pid_in(terminal.opening)
        assert terminal.end("/go")[0] == 0


@pytest.mark.soak
def test_a_traced_server_is_held_but_offers_no_debugger(project):
    use_c_game(project, "-static")
    project.scenarios({"S": C_START + 'Then after "1" turns I have a current HP of "19"'})
    with harness(project, "debug", SCENARIO) as terminal:
        assert re.findall(r"No debugger can attach to (\w+) .*the clock traces it", terminal.opening) == [
            "balm"
        ]
        assert "gdb -q" not in terminal.opening
        assert terminal.type("/turn").endswith("[turn 1, HP 19] ")
        assert terminal.end("/go")[0] == 0
