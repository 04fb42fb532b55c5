"""Services that run in the test's own process, outside the clock, and take real time."""

import contextlib
import socket
import threading
import time

DELAY = 0.06  # longer than the sidecar's interval between reports


@contextlib.contextmanager
def service(handle, path=None):
    """Runs `handle(connection)` for each connection, and yields the address."""
    listener = (
        socket.create_server(str(path), family=socket.AF_UNIX)
        if path
        else socket.create_server(("127.0.0.1", 0))
    )

    def serve(connection):
        with connection, contextlib.suppress(OSError):
            handle(connection)

    def accept():
        with contextlib.suppress(OSError):
            while True:
                threading.Thread(target=serve, args=(listener.accept()[0],), daemon=True).start()

    threading.Thread(target=accept, daemon=True).start()
    with listener:
        yield listener.getsockname()
        listener.shutdown(socket.SHUT_RDWR)


def replying(*parts):
    def handle(connection):
        while connection.recv(4096):
            for part in parts:
                time.sleep(DELAY)
                connection.sendall(part)

    return handle


def never_replying(connection):
    while connection.recv(4096):
        pass


def slow_proxy_to(port):
    def copy(source, target):
        with contextlib.suppress(OSError):
            while data := source.recv(65536):
                time.sleep(DELAY / 3)
                target.sendall(data)
            time.sleep(DELAY / 3)
            target.shutdown(socket.SHUT_WR)

    def handle(player):
        time.sleep(DELAY / 3)
        with socket.create_connection(("127.0.0.1", port)) as server:
            back = threading.Thread(target=copy, args=(server, player), daemon=True)
            back.start()
            copy(player, server)
            back.join()

    return handle
