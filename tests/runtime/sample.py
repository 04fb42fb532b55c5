"""A server that runs each line it gets as a Python expression of the tests, and answers with the result."""

import os
import signal
import socket
import sys


def daemonize():
    if os.fork():
        os._exit(0)
    os.setsid()
    if os.fork():
        os._exit(0)


def stop(*_):
    print("stopping")
    sys.exit()


host, port, *flags = sys.argv[1:]
if "daemon" in flags:
    daemonize()
signal.signal(signal.SIGTERM, stop)
listener = socket.socket()
listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, "no-reuse" not in flags)
listener.bind((host, int(port)))
listener.listen()
print(f"Listening on {port}\n", end="")  # in one write, so that no test sees half of it
while True:
    with listener.accept()[0] as connection, connection.makefile("rw") as stream:
        for line in stream:
            print(eval(line), file=stream, flush=True)
