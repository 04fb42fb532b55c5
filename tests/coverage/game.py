"""game.c in Python, with a thread for each player. Any byte on its wake-up descriptor ends it."""

import os
import select
import signal
import socket
import sys
import threading

FIRST_DRAW = os.urandom(4).hex()

import random  # noqa: E402  # It draws its seed now, unless something has imported it before.


def wave():
    print(  # wave
        "waved"
    )


def bow():
    print("bowed")  # bow


def sulk():
    print("sulked")  # sulk


def crash():
    print("crashing")  # crash
    os.abort()


def vanish():
    print("vanishing")  # vanish
    os._exit(3)


def serve(connection):
    lines = connection.makefile("r")
    for question in ("Name: ", "Password: ", "Command: ", "HP: 10/30> "):
        connection.sendall(question.encode())
        line = lines.readline()
    while line:
        {each.__name__: each for each in (wave, bow, sulk, crash, vanish)}.get(line.strip(), str)()
        roll = f"You roll {FIRST_DRAW} {random.random()} {os.urandom(4).hex()}."
        connection.sendall(f"You typed: {line.strip()}\r\n{roll}\r\nHP: 10/30> ".encode())
        line = lines.readline()


def main():
    listener = socket.create_server(("127.0.0.1", int(sys.argv[-1])))  # boot
    signals, wake = socket.socketpair()
    wake.setblocking(False)
    signal.set_wakeup_fd(wake.fileno())
    print("Listening on", listener.getsockname())
    while signals not in select.select([listener, signals], [], [])[0]:
        threading.Thread(target=serve, args=[listener.accept()[0]], daemon=True).start()


if __name__ == "__main__":
    main()
