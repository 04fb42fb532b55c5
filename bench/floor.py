"""The least that a scenario could cost: the bare server started, logged into, and stopped."""

import re
import shutil
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

from bench.measuring import ROOT

READY = b"Starting main game loop."
_LOGIN = [(b"Login: ", b"ann"), (b"Password: ", b"secret1"), (b"Command: ", b"1")]


def seeded_database(folder):
    path = folder / "seeded.db"
    with closing(sqlite3.connect(path)) as database:
        database.executescript(
            (ROOT / "fixtures" / "minimal.sql").read_text()
            + """
            INSERT INTO Account (accountID, account, password, email)
            VALUES (1, 'ann', 'secret1', 'a@example.com');
            INSERT INTO Player (playerID, accountID, account, name, hits)
            VALUES (1, 1, 'ann', 'Ann', 1);
            INSERT INTO PlayerEffects (PlayerID, EffectSlot, EffectID, Amount, Duration)
            VALUES (1, 1, 57, 20, 3);
            """
        )
    return path


def floor_seconds(seeded):
    database = shutil.copy(seeded, seeded.with_name("floor.db"))
    started = time.perf_counter()
    command = [sys.executable, "-m", "refserver", "--port", "0", "--database", database]
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=seeded.parent) as server:
        try:
            port = int(re.search(rb"port (\d+)", read_until(server.stdout.read1, READY))[1])
            with socket.create_connection(("127.0.0.1", port)) as connection:
                for prompt, answer in _LOGIN:
                    read_until(connection.recv, prompt)
                    connection.sendall(answer + b"\r\n")
                read_until(connection.recv, b": 16/30")
        finally:
            server.kill()
    return time.perf_counter() - started


def read_until(read, text):
    received = b""
    while text not in received:
        chunk = read(65536)
        if not chunk:
            raise SystemExit(f"The server ended before {text!r}:\n{received.decode()}")
        received += chunk
    return received
