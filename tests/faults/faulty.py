"""A game that breaks on request. HP starts at 10 and rises by 1 each round.

Usage: faulty.py HOST PORT ROUND_SECONDS AT_START. A fault is named by AT_START or by a typed command, and
"later FAULT" puts it off until the next round.
"""

import itertools
import os
import select
import signal
import socket
import sys
import threading
import time
import zlib

MIB = 1024 * 1024
host, port, round_seconds, at_start = sys.argv[1], int(sys.argv[2]), float(sys.argv[3]), sys.argv[4]
player = None


def say(text):
    player.sendall(text.encode("latin-1").replace(b"\xff", b"\xff\xff"))


def log(text):
    print(text, flush=True)


def send_a_gigabyte(unit, opening=b""):
    player.sendall(opening)
    for _ in range(1024):
        player.sendall(unit * (MIB // len(unit)))


def send_a_bomb():
    packer = zlib.compressobj()
    line = b"a" * 63 + b"\n"
    first, again = (packer.compress(line * (MIB // 64)) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    player.sendall(b"\xff\xfb\x56\xff\xfa\x56\xff\xf0" + first + again * 1023)


def log_a_gigabyte(unit):
    for _ in range(1024):
        os.write(1, unit * (MIB // len(unit)))
    log("The whole gigabyte is written.")


def log_steadily():
    """Too slowly for any one look at the log to find much."""
    while True:
        os.write(1, b"again\n" * 100)
        sum(range(5000))


def deadlock():
    lock = threading.Lock()
    lock.acquire()
    lock.acquire()


def spin():
    while True:
        pass


def exit_with(status):
    log("no such table: Player")
    os._exit(status)


def hang_up():
    player.close()
    signal.pause()


FAULTS = {
    "exit": lambda: exit_with(3),
    "exit quietly": lambda: exit_with(0),
    "segfault": lambda: os.kill(os.getpid(), signal.SIGSEGV),
    "stop": lambda: os.kill(os.getpid(), signal.SIGSTOP),
    "deadlock": deadlock,
    "sleep": lambda: time.sleep(10**8),
    "spin": spin,
    "hang up": hang_up,
    "flood": lambda: send_a_gigabyte(b"a"),
    "flood lines": lambda: send_a_gigabyte(b"again\r\n"),
    "flood colours": lambda: send_a_gigabyte(b"\x1b[1ma\n"),
    "flood prompts": lambda: send_a_gigabyte(b"HP: 1/30> "),
    "flood subnegotiation": lambda: send_a_gigabyte(b"a", b"\xff\xfa\xc9"),
    "bomb": send_a_bomb,
    "flood log": lambda: log_a_gigabyte(b"a" * 999 + b"\n"),
    "flood log lines": lambda: log_a_gigabyte(b"a\n"),
    "flood log steadily": log_steadily,
}


def break_down(fault):
    try:
        FAULTS[fault]()
    except ConnectionError:
        signal.pause()


def ask(question):
    say(question)
    return read_line()


def read_line():
    line = b""
    while not line.endswith(b"\r\n"):
        line += player.recv(1) or signal.pause()
    return line[:-2].replace(b"\xff\xff", b"\xff").decode("latin-1")


def play():
    hp, due, each_round = itertools.count(10), time.monotonic(), []
    while True:
        if time.monotonic() >= due - 1e-7:
            for action in each_round:
                action()
            due, prompt = due + round_seconds, f"\r\nHP: {next(hp)}/30> "
            say(prompt + "(round)")
        elif select.select([player], [], [], max(0, due - time.monotonic()))[0]:
            line = read_line()
            verb, _, rest = line.partition(" ")
            if line in FAULTS:
                break_down(line)
            elif verb == "later":
                each_round.append(lambda fault=rest: break_down(fault))
            say(f"You typed: {line}{prompt}")


if at_start in FAULTS:
    break_down(at_start)
listener = socket.create_server((host, port))
log(f"Listening on {port}")
player, _ = listener.accept()
player.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
log(f"[{ask('Name: ')}] has come")
ask("Command: ")
play()
