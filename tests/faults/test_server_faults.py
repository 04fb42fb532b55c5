"""The server breaks. Its scenario gets the right verdict, the next one passes, and nothing is left."""

import pytest

from tests.faults.site import CLEAN, ENTER, FAILED, PASSED, UNTOLD, at_start, on_command, real_clock_in_soak

IMPATIENT = "[server]\nwatchdog_seconds = 1.5\n"
LAST_LINE = "Its last lines:\n  no such table: Player"


def in_a_round(fault):
    return f'{ENTER}And I type "later {fault}"\nThen after "3" turns I have a current HP of "13"'


CRASHES = {
    "exit": (on_command("exit"), FAILED, "The server exited with status 3 on turn"),
    "exit 0": (in_a_round("exit quietly"), FAILED, "The server exited with status 0 on turn"),
    "signal": (in_a_round("segfault"), FAILED, "The server was killed by SIGSEGV on turn"),
    "exit in the last step": (f'{ENTER}And I type "exit"', FAILED, "The server exited with status 3"),
    "dead": (at_start("exit"), UNTOLD, f"exited with status 3 before it was ready.\n\n{LAST_LINE}"),
    "closed": (in_a_round("hang up"), FAILED, 'The connection of "Ann" was closed on turn'),
    "closed before a negative": (
        f'{ENTER}And I type "hang up"\nThen I do not see "Ouch"',
        FAILED,
        'The connection of "Ann" was closed',
    ),
}
NO_MORE_ROUNDS = (
    f'{ENTER}And I wait "2" turns\nAnd I type "later deadlock"\nAnd I wait "9" turns',
    FAILED,
    "The server has stopped playing rounds",
)


def test_a_crash_or_a_closed_socket(site, clock):
    site.profile()
    site.check(CRASHES, "-D", f"clock={clock}")


@pytest.mark.container
@real_clock_in_soak
def test_a_crash_in_a_container(site, python_image, clock):
    site.uses_docker = True
    site.profile(f'[container]\nimage = "{python_image}"')
    cases = {name: CRASHES[name] for name in ("signal", "dead")}
    site.check(cases, "-D", "runtime=container", "-D", f"clock={clock}")


def test_a_dead_server_is_not_waited_for(site, clock):
    site.profile("[server]\nstart_seconds = 3600\nwatchdog_seconds = 3600")
    site.check({"dead": CRASHES["dead"]}, "-D", f"clock={clock}", timeout=120)


@real_clock_in_soak
def test_a_server_that_never_gets_ready(site, clock):
    site.profile("[server]\nstart_seconds = 1.5")
    spinning = "The server spins" if clock == "stepped" else "no line matched server.ready"
    cases = {
        "asleep": (at_start("sleep"), UNTOLD, "The server was not ready after 1.5 s"),
        "spinning": (at_start("spin"), UNTOLD, spinning),
    }
    site.check(cases, "-D", f"clock={clock}")


def test_a_hang_on_the_stepped_clock(site):
    site.profile(IMPATIENT)
    site.check(
        {
            "stopped": (in_a_round("stop"), FAILED, "The server is stuck"),
            "spinning": (in_a_round("spin"), FAILED, "The server spins"),
            "deadlock": (on_command("deadlock"), FAILED, 'Did not see "You typed"'),
            "asleep": (on_command("sleep"), FAILED, 'Did not see "You typed"'),
            "no more rounds": NO_MORE_ROUNDS,
        }
    )


def test_a_hang_on_the_real_clock(site):
    site.profile()
    cases = {
        fault: (on_command(fault), FAILED, 'Did not see "You typed"')
        for fault in ("stop", "spin", "deadlock")
    }
    site.check(cases | {"no more rounds": NO_MORE_ROUNDS}, "-D", "clock=real")


def test_without_a_marker_a_silent_hang_is_like_a_server_that_sends_no_vitals(site):
    site.profile("[turn]\nmarker = false")
    site.check({"silent": (in_a_round("sleep"), UNTOLD, "has no fresh reading")})


SQUATTER = """
import socket
from behave import given
from harness.engine.server import Server

@given("another program takes the port")
def take_the_port(context):
    boot = Server.boot

    def boot_too_late(server):
        Server.boot = boot
        context.add_cleanup(socket.create_server(server.runtime.address()).close)
        boot(server)

    Server.boot = boot_too_late
"""


def test_a_port_that_is_taken_just_before_the_start(site, clock):
    site.profile()
    site.write("steps/squatter.py", SQUATTER)
    steps = f"Given another program takes the port\n{CLEAN}"
    site.check({"taken": (steps, UNTOLD, "Address already in use")}, "-D", f"clock={clock}")


@pytest.mark.parametrize(("name", "code", "jobs"), [("signal", 1, "1"), ("dead", 2, "2")])
def test_the_run_command_exits_by_the_verdict(site, name, code, jobs):
    site.profile()
    steps, *outcome = CRASHES[name]
    site.scenarios({name: steps, "next": CLEAN})
    result = site.cli("run", "--jobs", jobs)
    site.assert_outcomes({name: outcome, "next": PASSED}, result)
    assert result.code == code, result
