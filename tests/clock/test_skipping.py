"""A server of one thread skips its own waits. That must never take time past something that matters."""

import pytest

from tests.clock.outside import replying, service
from tests.clock.rig import SECOND, python

POLLING = """
    import _thread, select, signal
    player = listener.accept()[0]
    def speak(*_):
        player.send(b"now")
    def work_then_speak():
        sum(range(1_000_000))
        speak()
    for pulse in range(1000):
        if pulse == 20:
            {action}
        {wait}
"""
WAITS = [
    "time.sleep(0.1)",
    "select.select([player], [], [], 0.1)",
    "select.poll().poll(100)",
    "select.epoll().poll(0.1)",
]
ACTIONS = {
    "output": ("speak()", 2000),
    "thread": ("_thread.start_new_thread(work_then_speak, ())", 2000),
    "fork": ("os.fork() or (work_then_speak(), os._exit(0))", 2000),
    "spawn": (
        "os.posix_spawnp('printf', ['p', 'now'], os.environ, file_actions=[(2, player.fileno(), 1)])",
        2000,
    ),
    "alarm": ("signal.signal(signal.SIGALRM, speak); signal.setitimer(0, 1.25)", 3250),
}


@pytest.mark.parametrize("wait", WAITS)
def test_skipping_stops_at_output_and_at_the_time_asked_for(new_rig, binaries, wait):
    rig = new_rig(binaries=binaries).boot(python(POLLING.format(action="speak()", wait=wait)))
    assert rig.listen(rig.connect(), 5.05) == [(2000, "now")]
    assert rig.clock.now == 5050 * SECOND // 1000


@pytest.mark.parametrize("name", ACTIONS)
def test_skipping_stops_for_what_the_server_sets_going(rig, name):
    action, milliseconds = ACTIONS[name]
    rig.boot(python(POLLING.format(action=action, wait=WAITS[0])))
    assert rig.listen(rig.connect(), 5) == [(milliseconds, "now")]


def test_skipping_stops_at_a_close(rig):
    rig.boot(python(POLLING.format(action="player.close()", wait=WAITS[0]))).connect()
    rig.clock.advance(5 * SECOND, rig.wires)
    assert rig.clock.now == 2 * SECOND


def test_skipping_stops_for_a_reply(rig):
    with service(replying(b"row")) as address:
        action = f"db = socket.create_connection({address!r}, 1); db.send(b'?'); player.send(db.recv(9))"
        rig.boot(python(POLLING.format(action=action, wait=WAITS[0])))
        assert rig.listen(rig.connect(), 5) == [(2000, "row")]
