import time

import pytest

from harness.errors import CouldNotTell
from tests.clock.outside import DELAY, never_replying, replying, service
from tests.clock.rig import SECOND, python

TWO_ROUNDS = [(5000, "row;"), (10000, "row;")]
BLOCKING = """
    player = listener.accept()[0]
    database = socket.socket(socket.AF_UNIX if isinstance({address!r}, str) else socket.AF_INET)
    time.sleep(5)
    database.connect({address!r})
    while True:
        database.send(b"query")
        reply = b""
        while not reply.endswith(b";"):
            reply += database.recv(100)
        player.send(reply)
        time.sleep(5)
"""
EVENT_LOOP = """
    import asyncio
    async def main(player):
        await asyncio.sleep(5)
        reader, writer = await asyncio.open_connection(*{address!r})
        while True:
            writer.write({query!r})
            reply = await asyncio.wait_for(reader.readuntil({end!r}), 1)
            player.send(reply[:4])
            await asyncio.sleep(5)
    asyncio.run(main(listener.accept()[0]))
"""
ONE_WAY = """
    player = listener.accept()[0]
    while True:
        time.sleep(5)
        with socket.create_connection({address!r}) as other:
            other.send(b"metric")
        kept = socket.create_connection({address!r})
        kept.send(b"metric")
        player.send(b"row;")
"""


def two_rounds(rig, server, awaited_ports=()):
    wire = rig.boot(python(server), awaited_ports=awaited_ports).connect()
    return rig.listen(wire, 10)


@pytest.mark.parametrize("declared", [True, False])
def test_time_waits_for_a_thread_blocked_on_a_reply_in_parts(new_rig, binaries, declared):
    with service(replying(b"ro", b"w;")) as address:
        ports = address[1:] if declared else ()
        assert two_rounds(new_rig(binaries=binaries), BLOCKING.format(address=address), ports) == TWO_ROUNDS


@pytest.mark.parametrize("declared", [True, False])
def test_time_waits_for_an_event_loop_that_expects_a_reply(rig, declared):
    with service(replying(b"row;")) as address:
        server = EVENT_LOOP.format(address=address, query=b"query", end=b";")
        assert two_rounds(rig, server, address[1:] if declared else ()) == TWO_ROUNDS


def test_an_event_loop_gets_all_of_a_postgresql_reply(new_rig, binaries):
    start_up, ready = b"\0\0\0\x09\0\3\0\0\0", b"Z\0\0\0\5I"
    with service(replying(b"row;", ready[:2], ready[2:])) as address:
        server = EVENT_LOOP.format(address=address, query=start_up, end=ready)
        assert two_rounds(new_rig(binaries=binaries), server, address[1:]) == TWO_ROUNDS


def test_time_waits_for_a_reply_on_a_unix_socket(new_rig, binaries, tmp_path_factory):
    with service(replying(b"row;"), tmp_path_factory.mktemp("unix") / "db") as address:
        assert two_rounds(new_rig(binaries=binaries), BLOCKING.format(address=address)) == TWO_ROUNDS


def test_time_waits_for_a_service_that_speaks_first(rig):
    def greet(connection):
        time.sleep(DELAY)
        connection.sendall(b"hello")

    with service(greet) as address:
        server = f"""
            player = listener.accept()[0]
            time.sleep(5)
            player.send(socket.create_connection({address!r}, timeout=1).recv(9))
            time.sleep(60)
        """
        assert two_rounds(rig, server, address[1:]) == [(5000, "hello")]


def test_a_peer_that_never_replies_does_not_stop_time(rig):
    with service(never_replying) as address:
        wire = rig.boot(python(ONE_WAY.format(address=address))).connect()
        assert rig.listen(wire, 5000) == [(5000 * turn, "row;") for turn in range(1, 1001)]


def test_a_declared_database_that_never_replies_is_reported(rig):
    with service(never_replying) as address:
        rig.boot(python(BLOCKING.format(address=address)), awaited_ports=address[1:]).connect()
        rig.clock.watchdog_seconds = 0.5
        with pytest.raises(CouldNotTell, match=f"waited for a reply from the service on port {address[1]}"):
            rig.clock.advance(10 * SECOND, rig.wires)
        assert rig.clock.now == 5 * SECOND
