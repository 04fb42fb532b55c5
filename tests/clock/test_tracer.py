"""Static and Go programs, which are traced, and the choice between the tracer and the two libraries."""

import signal
import subprocess
from pathlib import Path

import pytest

from harness.errors import Failed
from tests import servers
from tests.clock.outside import replying, service
from tests.clock.rig import PROBES, SECOND
from tests.runtime.helpers import eventually
from tests.servers import compile_c, runtimes

ONE_ROUND = [(5000, "\r\nHP: 11/30> ")]


def static(source, built):
    return compile_c(source, built / "static", "-static")


@pytest.mark.parametrize("name", servers.IN_C)
def test_each_way_of_waiting_is_stepped_in_a_static_program(name, new_rig, built, binaries):
    rig = new_rig(binaries=binaries).boot([static(servers.FOLDER / f"{name}.c", built)])
    assert rig.listen(rig.enter_game(), 10) == [*ONE_ROUND, (10000, "\r\nHP: 12/30> ")]


@pytest.mark.parametrize("server", ["static", "musl"])
@pytest.mark.parametrize("how", ["execv", "execlp", "execle", "spawn-and-leave", "system"])
def test_a_wrapper_may_start_a_program_of_another_kind(how, server, rig, built):
    rig.boot([compile_c(PROBES / "wrapper.c", built), how, *runtimes.command(server, built)])
    assert rig.listen(rig.enter_game(), 5) == ONE_ROUND


@pytest.mark.parametrize("how", ["execv", "system"])
@pytest.mark.parametrize("kind", ["static", "musl"])
def test_a_wrapper_of_another_kind_may_start_an_ordinary_program(kind, how, new_rig, built):
    rig = new_rig(one_cpu=True)
    compiler, *flags = runtimes.IN_C[kind]
    wrapper = compile_c(PROBES / "wrapper.c", built / kind, *flags, compiler=compiler)
    rig.boot([wrapper, how, *servers.command("select", built)])
    assert rig.listen(rig.enter_game(), 5) == ONE_ROUND


def test_a_static_wrapper_does_not_change_the_dice(new_rig, built):
    probe = compile_c(PROBES / "randomness.c", built)
    commands = [probe], [static(PROBES / "wrapper.c", built), "execv", probe]
    plain, wrapped = (new_rig().start(command).run_until_printed("done") for command in commands)
    assert plain == wrapped


@pytest.mark.parametrize(
    ("how", "heard"), [("ignored", (3000, "slept")), ("handled", (1000, "interrupted 2"))]
)
def test_only_a_signal_with_a_handler_cuts_a_sleep_short(how, heard, rig, built):
    rig.boot([static(PROBES / "traced.c", built), how])
    assert rig.listen(rig.connect(), 5) == [heard]


def test_select_writes_no_further_than_the_kernel_would(rig, built):
    rig.boot([static(PROBES / "traced.c", built), "select"])
    assert rig.listen(rig.connect(), 5) == [(1000, "empty, kept")]


def test_time_waits_for_a_reply_from_a_service(new_rig, built, binaries):
    with service(replying(b"row")) as (_, port):
        command = [static(PROBES / "traced.c", built), "service", str(port)]
        rig = new_rig(binaries=binaries).boot(command, awaited_ports=[port])
        assert rig.listen(rig.connect(), 5) == [(1000, "row")]


@pytest.mark.parametrize("name", ["static", "go"])
def test_the_program_keeps_its_pid_and_signals_and_the_tracer_ends_with_it(name, rig, built):
    rig.boot(runtimes.command(name, built)).clock.advance(SECOND, [])
    status = Path(f"/proc/{rig.server.pid}/status").read_text()
    tracer = status.partition("TracerPid:")[2].split()[0]
    assert Path("/proc", tracer, "comm").read_text() == "clock-tracer\n"
    rig.server.terminate()
    assert rig.server.wait(10) == -signal.SIGTERM
    eventually(lambda: not subprocess.getoutput(f"ps -o stat= -p {tracer}").strip("Zs "))


def test_a_stopped_program_stays_stopped_and_is_named(rig, built):
    wire = rig.boot(runtimes.command("static", built)).enter_game()
    rig.server.send_signal(signal.SIGSTOP)
    rig.clock.watchdog_seconds = 0.5
    with pytest.raises(Failed, match="The server is stuck: select "):
        rig.listen(wire, 5)
    rig.server.send_signal(signal.SIGCONT)
    rig.clock.watchdog_seconds = 60
    assert rig.listen(wire, 5) == ONE_ROUND


def test_a_static_wrapper_may_start_a_musl_program(rig, built):
    rig.boot([static(PROBES / "wrapper.c", built), "execv", *runtimes.command("musl", built)])
    assert rig.listen(rig.enter_game(), 5) == ONE_ROUND


@pytest.mark.parametrize("kind", ["glibc", "musl", "static"])
def test_a_program_may_start_itself_again_as_proc_self_exe(kind, rig, built):
    compiler, *flags = runtimes.IN_C[kind]
    wrapper = compile_c(PROBES / "wrapper.c", built / kind, *flags, compiler=compiler)
    rig.boot([wrapper, "execv", "/proc/self/exe", "execv", *runtimes.command(kind, built)])
    assert rig.listen(rig.enter_game(), 5) == ONE_ROUND
