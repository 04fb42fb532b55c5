"""The main loop: one thread that sleeps until a client speaks, a timer is due or a signal comes."""

import select
import signal
import socket

from refserver import log
from refserver.connection import Connection
from refserver.login import log_in
from refserver.session import Session
from refserver.settings import CannotStart
from refserver.world import World

MOST_CLIENTS = 500  # Well inside what select() can watch.


def listen(host: str, port: int) -> socket.socket:
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((host, port))
        listener.listen()
    except OSError as problem:
        raise CannotStart(f"cannot listen on {host} port {port}: {problem}") from None
    listener.setblocking(False)
    return listener


def serve(listener: socket.socket, world: World) -> None:
    """Run until SIGTERM or SIGINT, then save everyone."""
    stop_signal, signal_sender = socket.socketpair()
    _report_signals_to(signal_sender)
    log.write("SystemGo", f"Listening for connections on port {listener.getsockname()[1]}.")
    log.write("SystemGo", "Starting main game loop.")
    while True:
        connections = [session.connection for session in world.sessions]
        readers = [stop_signal, listener, *(connection.socket for connection in connections)]
        writers = [connection.socket for connection in connections if connection.unsent]
        readable, _, _ = select.select(readers, writers, [], world.timers.seconds_to_wait())
        if stop_signal in readable:
            break
        for session in world.sessions:
            if session.connection.socket in readable:
                session.read()
        if listener in readable:
            _accept(listener, world)
        _flush(world)  # Whoever has hung up must not play the round that is due.
        world.timers.run_due()
        _flush(world)
    for session in world.sessions:
        session.end()
    _flush(world)
    log.write("SystemGo", "Stopped.")


def _report_signals_to(sender: socket.socket) -> None:
    sender.setblocking(False)
    signal.set_wakeup_fd(sender.fileno())
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda _number, _frame: None)


def _accept(listener: socket.socket, world: World) -> None:
    try:
        client, address = listener.accept()
    except (BlockingIOError, ConnectionError):
        return
    if len(world.sessions) >= MOST_CLIENTS:
        log.warning(f"Refused {address[0]}: {MOST_CLIENTS} clients are connected.")
        client.close()
        return
    client.setblocking(False)
    client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    session = Session(Connection(client, address[0]), world)
    world.sessions.append(session)
    session.begin(log_in(session))


def _flush(world: World) -> None:
    for session in tuple(world.sessions):
        session.connection.flush()
        if session.connection.closing:
            session.end()  # First, so that a client that sees the close can rely on the save.
            session.connection.socket.close()
            world.sessions.remove(session)
