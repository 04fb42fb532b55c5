import shutil

import pytest

from harness.clock import library_folder
from harness.errors import CouldNotTell
from tests import servers
from tests.clock.rig import PROBES, SECOND
from tests.servers import compile_c, runtimes


def refusal(rig, command):
    with pytest.raises(CouldNotTell, match=r"^The clock is out of reach: .* use clock=real\.$") as caught:
        rig.boot(command)
    return str(caught.value)


@pytest.mark.parametrize(
    ("name", "reason"),
    [("static", "statically linked"), ("go", "as Go programs do"), ("cgo", "as Go programs do")],
)
@pytest.mark.parametrize("script", ['exec "$@"', '"$@"; exit'])
def test_where_ptrace_is_forbidden_a_server_that_needs_it_is_refused(name, reason, script, rig, built):
    forbidding = compile_c(PROBES / "without_ptrace.c", built)
    message = refusal(rig, [forbidding, "sh", "-c", script, "sh", *runtimes.command(name, built)])
    assert f"{reason}, and could not be traced" in message


@pytest.mark.parametrize("clearing", [["-i"], ["-u", "LD_PRELOAD"], ["-u", "MUD_HARNESS_CLOCK"]])
def test_a_wrapper_that_clears_the_environment_is_refused(clearing, rig, built):
    command = ["env", *clearing, *servers.command("select", built)]
    assert "without the clock's environment" in refusal(rig, command)


def test_a_server_that_makes_its_own_system_calls_is_refused(rig, built):
    assert "its own system calls" in refusal(rig, [compile_c(PROBES / "raw_calls.c", built), "listen"])


@pytest.mark.parametrize("how", ["nanosleep", "ppoll", "short", "timerfd", "io_uring"])
def test_a_wait_that_cannot_be_stepped_is_refused_whenever_it_comes(how, new_rig, built, binaries):
    rig = new_rig(binaries=binaries).boot([compile_c(PROBES / "raw_calls.c", built), how])
    wire = rig.connect()
    rig.clock.watchdog_seconds = 1
    call = "nanosleep" if how == "short" else how
    with pytest.raises(CouldNotTell, match=rf"raw_calls \(pid \d+\) waits in real time, by a use of {call} "):
        rig.listen(wire, 10)
        if "forbidden" in rig.output():
            pytest.skip("this machine forbids io_uring")
    assert rig.clock.now == 3 * SECOND


def test_a_wait_for_a_name_server_is_not_refused(rig, built):
    rig.boot([compile_c(PROBES / "raw_calls.c", built), "resolver"])
    assert rig.listen(rig.connect(), 10) == []


@pytest.mark.parametrize("name", ["asan", "musl", "static", "ruby"])
def test_the_binaries_work_from_a_folder_with_spaces(name, new_rig, built, tmp_path):
    folder = shutil.copytree(library_folder(), tmp_path / "my games é")
    rig = new_rig(binaries=folder).boot(runtimes.command(name, built))
    assert [text for _, text in rig.listen(rig.enter_game(), 6)] == ["\r\nHP: 11/30> "]
