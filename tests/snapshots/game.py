"""A little game that keeps its players in files, with habits that make it hard to copy.

Usage: game.py PORT [HABIT...]. Each login adds a line to NOTES: the pid, and whether it is a copy.
"""

import ctypes
import fcntl
import importlib
import mmap
import os
import select
import signal
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

port, *habits = sys.argv[1:]
HERE, PLAYERS = Path(__file__).parent, Path("players")
NOTES = HERE / "__pycache__" / "notes"  # where the harness does not take it for an outside effect


def is_copy():
    return os.getpid() != int(Path("/proc/self").readlink().name)


class Belongings:
    """One of each kind of thing that a process can hold. Using them changes them."""

    def __init__(self):
        self.pipe, self.pair = os.pipe(), socket.socketpair()
        os.write(self.pipe[1], b"ab")
        self.pair[0].send(b"cd")
        self.counter = os.eventfd(3, os.EFD_SEMAPHORE)
        self.poll = select.epoll()
        self.poll.register(self.counter, select.EPOLLIN)
        Path("data").write_text("0123456789")
        self.file = os.open("data", os.O_RDWR)
        self.same_file = os.dup(self.file)
        os.read(self.file, 2)
        fcntl.lockf(self.file, fcntl.LOCK_EX)
        self.mapped, self.shared = mmap.mmap(self.file, 10), mmap.mmap(-1, 1)
        self.udp = socket.socket(type=socket.SOCK_DGRAM)
        self.udp.bind(("127.0.0.1", 0))
        with socket.create_server(("127.0.0.1", 0)) as listener:
            self.link = socket.create_connection(listener.getsockname()), listener.accept()[0]
        self.link[0].send(b"ef")
        self.asked, self.answered = threading.Event(), threading.Event()
        self.thread = threading.Thread(target=self.work, daemon=True)
        self.thread.start()
        self.child = subprocess.Popen(["sh", "-c", "read word; exit 7"], stdin=subprocess.PIPE)

    def work(self):
        signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
        self.asked.wait()
        time.sleep(1)
        self.answered.set()

    def use(self):
        self.udp.sendto(b"g", self.udp.getsockname())
        self.mapped[9] += 1
        self.shared[0] += 1
        signal.pthread_kill(self.thread.ident, 0)
        self.asked.set()
        self.answered.wait()
        was_running = self.child.poll() is None
        self.child.communicate(b"\n")
        rival = "import fcntl; fcntl.lockf(open('data', 'r+'), fcntl.LOCK_EX | fcntl.LOCK_NB)"
        is_locked = subprocess.run([sys.executable, "-Sc", rival], capture_output=True).returncode
        read = [os.read(self.pipe[0], 1), self.pair[1].recv(1), self.link[1].recv(1), self.udp.recv(1)]
        read += [os.read(self.file, 1), os.read(self.same_file, 1), self.mapped[9:]]
        counts = [os.eventfd_read(self.counter), len(self.poll.poll(0)), self.shared[0], is_locked]
        Path("data").unlink()
        return f"{b''.join(read).decode()} {counts} {was_running} {self.child.returncode}"


def names_at_boot():
    if "lists by glob" in habits:  # The C library lists the folder without its own opendir.
        found = (ctypes.c_size_t * 16)()
        ctypes.CDLL(None).glob(b"players/*", 0, None, found)
        return [
            Path(each.decode()).name
            for each in ctypes.cast(found[1], ctypes.POINTER(ctypes.c_char_p))[: found[0]]
        ]
    if "looks for names" in habits:
        return [name for name in ("Ann", "Bob", "Cat", "Dan") if (PLAYERS / name).exists()]
    if "asks a helper" in habits:
        return subprocess.check_output(["ls", "players"], text=True).split()
    return [file.name for file in PLAYERS.iterdir()]


def answer(line):
    if line == "use":
        return belongings.use()
    if line == "crash":
        os.abort()
    if line == "mail":
        with (HERE / "outbox").open("a") as file:
            file.write("x")
    if line.startswith("call"):
        socket.create_connection(("127.0.0.1", int(line.split()[1]))).close()
    if line.startswith("stumble") and is_copy():  # as a race would, so many times in all
        with NOTES.with_name("stumbles").open("a") as file:
            if file.tell() < int(line.split()[1]):
                print("I stumbled.")
            file.write("x")
    if line == "import":
        return f"It is {importlib.import_module('Ann').hp}."
    if line == "save":
        for file in sorted(Path("lib").iterdir())[:2]:
            Path("draft").write_bytes(file.read_bytes())
            Path("draft").replace(file)
    if line == "order":
        return " ".join(file.name for file in Path("lib").iterdir())
    if line == "flag":
        return str((HERE / "steps" / "flag").exists())
    if line == "hung up":
        return f"{len(hangups)} times."
    if line == "visit":
        with Path("visits").open("a") as file:
            file.write("x")
        return f"Visit {Path('visits').stat().st_size}."
    return {
        "what": f"I am {'a copy' if is_copy() else 'fresh'}.",
        "motto": motto,
        "who": " ".join(sorted(hp)),
    }.get(line, "Huh?")


def play(connection):
    lines = connection.makefile()
    connection.sendall(b"Name: ")
    name = lines.readline().strip()
    with NOTES.open("a") as file:
        file.write(f"{os.getpid()} {'copy' if is_copy() else 'fresh'}\n")
    connection.sendall(f"HP: {hp.get(name, 0)}> ".encode())
    for line in lines:
        connection.sendall(f"{answer(line.strip())}\r\nHP: {hp.get(name, 0)}> ".encode())


hangups = []
signal.signal(signal.SIGHUP, lambda *_: hangups.append(1))
sys.path.append("code")
sys.dont_write_bytecode = False
motto = " ".join(file.read_text() for file in (HERE / "motto.txt", Path("lib/motto.txt")) if file.exists())
belongings = Belongings() if "holds things" in habits else None
if "writes outside" in habits:
    (HERE / "game.pid").write_text("running")
if "keeps a deleted file" in habits:
    kept = os.memfd_create("kept")
if "logs its pid" in habits:
    print("I am process", os.getpid())
listener = socket.socket()  # without SO_REUSEADDR
if "lists by glob" not in habits:
    PLAYERS.mkdir(exist_ok=True)
hp = {name: int((PLAYERS / name).read_text()) for name in names_at_boot()}
listener.bind(("127.0.0.1", int(port)))
listener.listen()
print("Listening on", port)
while True:
    threading.Thread(target=play, args=[listener.accept()[0]], daemon=True).start()
