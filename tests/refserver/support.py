"""A real server process and a bare socket client, independent of the harness."""

import os
import re
import socket
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from refserver.effects.names import NAMES

FIXTURES = Path(__file__).parents[2] / "fixtures"
FRAME_END = "\x1b[21;1H ->"
PASSWORD = "secret1"


class Frame:
    def __init__(self, raw):
        self.raw = raw
        self.hp, self.max_hp = map(int, re.search(r"Hits +: (-?\d+)/(\d+)", raw).groups())
        self.stamina = int(re.search(r"Stamina +: (\d+)", raw)[1])
        mana = re.search(r"Magic Points: (\d+)", raw)
        self.mana = int(mana[1]) if mana else None
        self.messages = raw.rpartition("\x1b[11;1H")[2].split("\n\r")[:-1]


class Client:
    def __init__(self, port):
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=30)
        self.unread = b""

    def send(self, *lines):
        self.socket.sendall("".join(f"{line}\r\n" for line in lines).encode())

    def until(self, text):
        while text.encode() not in self.unread:
            received = self.socket.recv(65536)
            assert received, f"closed before {text!r}; got {self.unread!r}"
            self.unread += received
        before, found, self.unread = self.unread.partition(text.encode())
        return (before + found).decode()

    def until_closed(self):
        while received := self.socket.recv(65536):
            self.unread += received
        return self.unread.decode()

    def answer(self, prompt, line):
        seen = self.until(prompt)
        self.send(line)
        return seen

    def frame(self):
        return Frame(self.until(FRAME_END))

    def frames(self, count):
        return [self.frame() for _ in range(count)]

    def ask(self, line):
        """The reply to a free command: the first frame after its echo."""
        self.send(line)
        self.until(f"{line}\r\n")
        return self.frame().messages


class Server:
    def __init__(self, folder):
        self.path = folder / "game.db"
        self.url = f"sqlite:///{self.path}"
        self.database = sqlite3.connect(self.path, isolation_level=None)
        self.database.execute("PRAGMA synchronous = OFF")
        self.process = None
        self.clients = []
        self.load("minimal")

    def load(self, fixture):
        self.database.executescript((FIXTURES / f"{fixture}.sql").read_text())

    def query(self, sql, *parameters):
        return self.database.execute(sql, parameters).fetchall()

    def insert(self, table, **columns):
        sql = f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
        return self.database.execute(sql, list(columns.values())).lastrowid

    def add(self, name, *effects, **columns):
        account = self.insert("Account", account=name, password=PASSWORD)
        player = self.insert("Player", accountID=account, account=name, name=f"{name}_name", **columns)
        for slot, (effect, amount, duration) in enumerate(effects, 1):
            self.query(
                "INSERT INTO PlayerEffects VALUES (?, ?, ?, ?, ?)",
                *(player, slot, NAMES.index(effect), amount, duration),
            )

    def start(self, round_seconds=0.02, fault=""):
        command = [sys.executable, "-m", "refserver", "--database", self.url, "--port", "0"]
        self.process = subprocess.Popen(
            [*command, "--round-seconds", str(round_seconds)],
            stdout=subprocess.PIPE,
            env=os.environ | {"REFSERVER_FAULT": fault},
            encoding="utf-8",
        )
        listening = self.process.stdout.readline()
        assert "Listening" in listening, listening
        self.port = int(re.search(r"port (\d+)", listening)[1])
        assert self.process.stdout.readline().endswith(": {SystemGo} Starting main game loop.\n")
        reader = ThreadPoolExecutor(1)  # A full pipe would stall the server.
        self.log = reader.submit(self.process.communicate)
        reader.shutdown(wait=False)

    def connect(self):
        self.clients.append(Client(self.port))
        return self.clients[-1]

    def log_on(self, name):
        client = self.connect()
        client.answer("Login: ", name)
        client.answer("Password: ", PASSWORD)
        client.menu = client.until("Command: ")
        return client

    def enter(self, name, *commands):
        """Commands go in the same packet as the choice, so they are sure to come before turn 1."""
        client = self.log_on(name)
        client.send("1", *commands)
        return client

    def stop(self):
        """Returns the log."""
        self.process.terminate()
        return self.log.result(timeout=30)[0]

    def close(self):
        if self.process:
            self.process.kill()
            self.process.wait()
        for client in self.clients:
            client.socket.close()
        self.database.close()


def hp_changes(log, name):
    """(cause, amount) for each Hits line of one character."""
    found = re.findall(rf"{{Hits}} round \d+: {re.escape(name)}_name (.+) ([+-]\d+) = -?\d+$", log, re.M)
    return [(cause, int(amount)) for cause, amount in found]


def turns_with(frames, message):
    return [turn for turn, frame in enumerate(frames) if message in frame.messages]
