import socket
import threading

import pytest

from harness.clock import RealClock
from tests.clock.rig import MILLISECOND, SECOND, SocketWire

FAR_AWAY = 3600 * SECOND


@pytest.fixture
def ends():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        wire = SocketWire(listener.getsockname()[1])
        with listener.accept()[0] as server:
            yield wire, server
        wire.close()


def test_silence_lasts_until_the_time_asked_for(ends):
    clock = RealClock()
    clock.advance(20 * MILLISECOND, ends[:1])
    assert clock.now >= 20 * MILLISECOND


def test_output_ends_the_wait(ends):
    wire, server = ends
    threading.Timer(0.01, server.send, [b"hello"]).start()
    RealClock().advance(FAR_AWAY, [wire])
    assert wire.take() == "hello"


def test_a_close_ends_the_wait(ends):
    wire, server = ends
    server.close()
    RealClock().advance(FAR_AWAY, [wire])
    assert wire.closed


def test_stopping_at_any_wake_only_glances():
    clock = RealClock()
    clock.advance(FAR_AWAY, [], stop_at_any_wake=True)
    assert clock.now < FAR_AWAY
