import shutil

import pytest

from harness.clock import library_folder
from harness.errors import CouldNotTell
from tests import servers
from tests.clock.rig import PROBES, SECOND
from tests.servers import compile_c


def refusal(rig, command):
    with pytest.raises(CouldNotTell, match=r"^The clock is out of reach: .* use clock=real\.$") as caught:
        rig.boot(command)
    return str(caught.value)


@pytest.mark.parametrize("sample", ["select", "daemon"])
def test_a_static_server_is_refused(sample, new_rig, built, binaries):
    program = compile_c(servers.FOLDER / f"{sample}.c", built / "static", "-static")
    message = refusal(new_rig(binaries=binaries), [program])
    assert f"{sample} (pid " in message
    assert "statically linked" in message


@pytest.mark.parametrize("script", ['exec "$@"', '"$@"; exit'])
def test_a_static_server_behind_a_wrapper_is_refused(script, rig, built):
    program = compile_c(servers.FOLDER / "select.c", built / "static", "-static")
    assert "statically linked" in refusal(rig, ["sh", "-c", script, "sh", program])


def test_a_musl_server_starts_and_is_refused(rig, built):
    program = compile_c(servers.FOLDER / "select.c", built / "musl", compiler="musl-gcc")
    assert "uses musl" in refusal(rig, [program])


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


def test_the_library_loads_from_a_folder_with_spaces(new_rig, built, tmp_path):
    folder = shutil.copytree(library_folder(), tmp_path / "my games é")
    rig = new_rig(binaries=folder).boot(servers.command("select", built))
    assert rig.listen(rig.enter_game(), 5) == [(5000, "\r\nHP: 11/30> ")]
