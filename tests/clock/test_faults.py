import signal
import socket
from pathlib import Path

import pytest

from harness.clock import SteppedClock
from harness.errors import CouldNotTell, Failed
from tests import servers
from tests.clock.rig import PROBES, SECOND, free_ports, python
from tests.servers import compile_c

SPINS_AT_FIVE = "time.sleep(5)\nwhile True: pass"


def test_the_watchdog_names_a_spinning_process(rig):
    rig.boot(python(SPINS_AT_FIVE)).clock.watchdog_seconds = 0.3
    with pytest.raises(Failed, match=rf"The server spins: python\S* \(pid {rig.server.pid}\) ran for 0.3 s"):
        rig.clock.advance(10 * SECOND, [])
    assert rig.clock.now == 5 * SECOND


def test_the_watchdog_names_a_stopped_process(rig):
    rig.boot(python("time.sleep(99)")).clock.watchdog_seconds = 0.5
    rig.server.send_signal(signal.SIGSTOP)
    with pytest.raises(Failed, match=rf"The server is stuck: python\S* \(pid {rig.server.pid}\)"):
        rig.clock.advance(10 * SECOND, [])


def test_a_long_wait_can_be_cut_short_by_the_caller(rig):
    def give_up():
        raise Failed("the log floods")

    rig.boot(python(SPINS_AT_FIVE)).clock.on_wait = give_up
    with pytest.raises(Failed, match="the log floods"):
        rig.clock.advance(10 * SECOND, [])


def test_time_stops_where_the_server_crashes(rig):
    wire = rig.boot(python("player = listener.accept()[0]; time.sleep(5); os._exit(3)")).connect()
    rig.clock.advance(10 * SECOND, rig.wires)
    assert (wire.closed, rig.clock.now, rig.server.wait(10)) == (True, 5 * SECOND, 3)


def test_a_lost_sidecar_is_reported(rig):
    rig.boot(python("time.sleep(99)")).sidecar.kill()
    rig.sidecar.wait()
    with pytest.raises(CouldNotTell, match="lost its sidecar"):
        rig.clock.advance(SECOND, [])


def test_the_sidecar_exits_when_the_harness_leaves(rig):
    rig.boot(python("time.sleep(99)")).clock.close()
    assert rig.sidecar.wait(10) == 0


def test_a_sidecar_that_never_starts_is_reported(tmp_path):
    clock = SteppedClock(seed=1, workdir=tmp_path, watchdog_seconds=0.1)
    with socket.socket() as bound_but_deaf:
        bound_but_deaf.bind(("127.0.0.1", 0))
        with pytest.raises(CouldNotTell, match="sidecar did not answer"):
            clock.connect(*bound_but_deaf.getsockname())


def test_a_workdir_that_cannot_be_written_is_reported(tmp_path):
    (tmp_path / "file").touch()
    clock = SteppedClock(seed=1, workdir=tmp_path / "file", watchdog_seconds=1)
    port, game_port = free_ports(2)
    with pytest.raises(CouldNotTell, match="Could not write the clock's state"):
        clock.launch(path=str, host="127.0.0.1", port=port, game_port=game_port, awaited_ports=[])


def test_a_player_on_another_port_is_reported(rig):
    rig.boot(python("time.sleep(99)")).clock.watchdog_seconds = 0.5
    with socket.create_server(("127.0.0.1", 0)) as other, pytest.raises(CouldNotTell, match="did not match"):
        rig.connect(other.getsockname()[1])


def test_binaries_of_another_version_say_so(rig, monkeypatch):
    monkeypatch.setattr("harness.clock.launch.STATE_VERSION", 1)
    rig.clock.watchdog_seconds = 0.3
    with pytest.raises(CouldNotTell, match="sidecar did not answer"):
        rig.start(python("time.sleep(99)"))
    assert rig.sidecar.wait(10) == 1
    assert "another version of mud-harness" in rig.output()


def test_the_sidecar_survives_a_server_that_writes_over_the_tables_sizes(new_rig, built, binaries):
    rig = new_rig(binaries=binaries).boot([compile_c(PROBES / "scribbling.c", built)])
    assert rig.listen(rig.connect(), 6) == [(5000, "alive")]


def test_a_timerfd_works_where_the_scratch_folder_refuses_pipes(rig, built):
    script = 'mkdir "$MUD_HARNESS_CLOCK.timer0"; exec "$@"'
    rig.boot(["sh", "-c", script, "sh", *servers.command("epoll_timerfd", built)])
    assert rig.listen(rig.enter_game(), 5) == [(5000, "\r\nHP: 11/30> ")]
    Path("/dev/shm", f"{rig.state_file.name}.timer0").unlink()
