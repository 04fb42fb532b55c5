"""A relay on the loopback in front of a test's own database, which can be slow or go away."""

import contextlib
import socket
import threading
import time

from sqlalchemy import make_url


class Proxy:
    def __init__(self, url, reply_delay=0):
        target = make_url(url)
        self._target, self._delay = (target.host, target.port), reply_delay
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._sockets = []
        self.url = target.set(port=self._listener.getsockname()[1]).render_as_string(hide_password=False)
        self.up = True
        self.replies = 0
        _in_background(self._accept)

    def go_away(self):
        self.up = False
        while self._sockets:
            with self._sockets.pop() as end, contextlib.suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def close(self):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()
        self.go_away()

    def _accept(self):
        while True:
            client = self._listener.accept()[0]
            if not self.up:
                client.close()
                continue
            database = socket.create_connection(self._target)
            self._sockets += [client, database]
            _in_background(self._relay, client, database, False)
            _in_background(self._relay, database, client, True)

    def _relay(self, source, target, is_reply):
        target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while data := source.recv(65536):
            if is_reply:
                self.replies += 1
                time.sleep(self._delay)
            target.sendall(data)
        target.shutdown(socket.SHUT_WR)


def _in_background(function, *arguments):
    def until_closed():
        with contextlib.suppress(OSError):
            function(*arguments)

    threading.Thread(target=until_closed, daemon=True).start()
