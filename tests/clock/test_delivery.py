"""A step is over only when nothing is on its way between the players and the server."""

import pytest

from tests import servers
from tests.clock.outside import service, slow_proxy_to
from tests.clock.rig import SECOND, SocketWire, python

TELLS_THE_TIME = """
    start = time.monotonic()
    def serve(player):
        while player.recv(100):
            player.send(b"%d" % (time.monotonic() - start))
        print("left at", int(time.monotonic() - start))
    while True:
        threading.Thread(target=serve, args=(listener.accept()[0],)).start()
"""


def test_a_slow_proxy_changes_nothing(new_rig, built, binaries):
    rig = new_rig(binaries=binaries).boot(servers.command("select", built))
    with service(slow_proxy_to(rig.port)) as (_, port):
        first, second = rig.enter_game(port), rig.enter_game(port)
        assert rig.clock.now == 0
        assert rig.listen(first, 10) == [(5000, "\r\nHP: 11/30> "), (10000, "\r\nHP: 12/30> ")]
        assert second.take() == "\r\nHP: 11/30> \r\nHP: 12/30> "


def test_input_and_closes_are_handled_before_time_moves(rig):
    rig.boot(python(TELLS_THE_TIME)).clock.advance(7 * SECOND, [])
    with service(slow_proxy_to(rig.port)) as (_, port):
        wire = rig.connect(port)
        wire.send("?")
        assert rig.listen(wire, 10) == [(0, "7")]
        wire.close()
        rig.listen(wire, 10)
        assert "left at 17" in rig.output()


def test_a_turn_may_write_more_than_the_socket_buffers_hold(rig):
    server = """
        player = listener.accept()[0]
        while True:
            time.sleep(5)
            player.sendall(b"x" * 20_000_000)
    """
    wire = rig.boot(python(server)).connect()
    assert [(when, len(text)) for when, text in rig.listen(wire, 10)] == [(5000, 20e6), (10000, 20e6)]


def test_time_stops_where_the_server_closes_the_connection(rig):
    wire = rig.boot(
        python("player = listener.accept()[0]; time.sleep(3); player.close(); time.sleep(99)")
    ).connect()
    rig.clock.advance(10 * SECOND, rig.wires)
    assert (wire.closed, rig.clock.now) == (True, 3 * SECOND)


def test_a_strangers_connection_is_not_waited_for(rig, built):
    rig.boot(servers.command("select", built))
    stranger = SocketWire(rig.port)
    assert rig.listen(rig.enter_game(), 5) == [(5000, "\r\nHP: 11/30> ")]
    stranger.close()


def test_time_waits_for_a_busy_child_process(rig):
    server = """
        import subprocess
        player = listener.accept()[0]
        time.sleep(5)
        subprocess.run([sys.executable, "-Sc", "sum(range(5_000_000))"])
        player.send(b"done")
        time.sleep(99)
    """
    assert rig.listen(rig.boot(python(server)).connect(), 10) == [(5000, "done")]


def test_processes_started_side_by_side_are_one_server(rig):
    second = ["sh", "-c", "sleep 3; echo woke; sleep 99"]
    rig.boot(python("listener.accept()"), second).run_until_printed("woke")
    assert rig.clock.now == 3 * SECOND


def test_stopping_at_any_wake_runs_one_instant(rig):
    rig.boot(python("while True: time.sleep(0.25)"))
    rig.clock.advance(SECOND, [], stop_at_any_wake=True)
    assert rig.clock.now == SECOND // 4


@pytest.mark.soak
def test_a_launcher_may_run_more_programs_than_the_table_holds(rig):
    script = "for i in $(seq 1100); do (:); done; echo Listening on; sleep 5; echo woke; sleep 99"
    rig.boot(["sh", "-c", script]).run_until_printed("woke")
    assert rig.clock.now == 5 * SECOND
