"""Usage: game.py PORT FAULT_AT_START HOST. game.c in Python."""

import ctypes
import logging
import select
import socket
import sys
import threading
import time


def drink():
    return {}["balm"]  # raises


def segfault():
    ctypes.string_at(0)  # reads nowhere


def busy():
    return True


def spin():
    while busy(): pass  # spins  # fmt: skip  # noqa: E701


def deadlock():
    lock = threading.Lock()
    lock.acquire()
    lock.acquire()  # locks again


def survive():
    try:
        drink()  # tries
    except KeyError:
        logging.exception("The command failed")


def recurse():
    follow()  # leads


def follow():
    recurse()  # follows


def obey(command):
    globals().get(command, busy)()  # obeys


obey(sys.argv[2])
listener = socket.create_server((sys.argv[3], int(sys.argv[1])))
print("Listening on")
player, _ = listener.accept()
player.sendall(b"Command: ")
player.recv(64)
due = time.monotonic()
while True:
    if select.select([player], [], [], max(0, due - time.monotonic()))[0]:
        obey(player.recv(64).decode().strip() or threading.Event().wait())
        player.sendall(b"Done.\r\n")
    else:
        player.sendall(b"\r\nHP: 10/30> (round)")
        due += 0.3
