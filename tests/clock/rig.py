"""The least that a runtime and a wire must do, so that the clock is tested by itself."""

import contextlib
import os
import signal
import socket
import subprocess
import sys
import textwrap
import time
from pathlib import Path

from harness.clock import SteppedClock, library_folder

SECOND = 10**9
MILLISECOND = 10**6
PROBES = Path(__file__).parent / "probes"


def free_ports(count):
    with contextlib.ExitStack() as stack:
        listeners = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [listener.getsockname()[1] for listener in listeners]


def python(source):
    """A command that runs `source`, with `listener` on the game port and the ready line printed."""
    start = """
        import os, socket, sys, threading, time
        listener = socket.create_server(("127.0.0.1", int(sys.argv[-1])))
        print("Listening on")
    """
    return [sys.executable, "-S", "-c", textwrap.dedent(start) + textwrap.dedent(source)]


class SocketWire:
    def __init__(self, port):
        self.socket = socket.create_connection(("127.0.0.1", port))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.bytes_sent = self.bytes_received = 0
        self.closed = False
        self._unread = bytearray()

    def fileno(self):
        return self.socket.fileno()

    def send(self, text):
        self.socket.sendall(text.encode())
        self.bytes_sent += len(text.encode())

    def drain(self):
        with contextlib.suppress(BlockingIOError):
            while data := self.socket.recv(1 << 20, socket.MSG_DONTWAIT):
                self._unread += data
                self.bytes_received += len(data)
            self.close()

    def take(self):
        text, self._unread = self._unread.decode(), bytearray()
        return text

    def close(self):
        self.closed = True
        self.socket.close()


class Rig:
    def __init__(self, workdir, *, seed=1, binaries=None, watchdog_seconds=60, **options):
        workdir.mkdir(parents=True)
        self.clock = SteppedClock(seed=seed, workdir=workdir, watchdog_seconds=watchdog_seconds, **options)
        self.wires = []
        self._binaries = binaries or library_folder()
        self._log = workdir / "output"
        self._children = []
        self._mark = f"CLOCK_TEST_RIG={workdir}"

    def start(self, *commands, awaited_ports=(), before_sidecar=()):
        self.port, control = free_ports(2)
        launch = self.clock.launch(
            path=self._path, host="127.0.0.1", port=control, game_port=self.port, awaited_ports=awaited_ports
        )
        self.state_file = Path(launch.env["MUD_HARNESS_CLOCK"])
        self._log.write_text("")
        for command in commands:
            self.server = self._spawn([launch.launcher, *command, "--port", str(self.port)], launch.env)
        self.sidecar = self._spawn([*before_sidecar, *launch.sidecar], {})
        self.clock.connect("127.0.0.1", control)
        return self

    def boot(self, *commands, **options):
        self.start(*commands, **options).run_until_printed("Listening on")
        self.clock.check_reach()
        return self

    def run_until_printed(self, text):
        deadline = time.monotonic() + 60
        self.clock.settle(self.wires)
        while text not in self.output():
            assert time.monotonic() < deadline, self.output()
            assert self.server.poll() in (None, 0), self.output()
            self.clock.advance(self.clock.now + 60 * SECOND, self.wires, stop_at_any_wake=True)
        return self.output()

    def output(self):
        return self._log.read_text()

    def connect(self, port=None):
        self.wires.append(SocketWire(port or self.port))
        self.settle()
        return self.wires[-1]

    def settle(self):
        self.clock.settle(self.wires)

    def listen(self, wire, seconds):
        """What the wire hears in that much game time, as (milliseconds from now, text)."""
        start = self.clock.now
        until = start + round(seconds * SECOND)
        heard = []
        while self.clock.now < until:
            self.clock.advance(until, self.wires)
            if text := wire.take():
                heard.append(((self.clock.now - start) / MILLISECOND, text))
        return heard

    def reply(self, wire, line=None):
        if line is not None:
            wire.send(line + "\r\n")
        self.settle()
        if text := wire.take():
            return text
        self.clock.advance(self.clock.now + SECOND, self.wires)
        return wire.take()

    def enter_game(self, port=None):
        wire = self.connect(port)
        said = [self.reply(wire, line) for line in (None, "Ann", "secret", "1")]
        assert said == ["Name: ", "Password: ", "Command: ", "HP: 10/30> "]
        return wire

    def stop(self):
        self.clock.close()
        for wire in self.wires:
            wire.close()
        for child in self._children:
            if child.poll() is None:
                os.killpg(child.pid, signal.SIGKILL)
            child.wait()
        for pid in self._own_daemons():
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        self.wires, self._children = [], []

    def _path(self, path):
        return str(self._binaries if path == library_folder() else path)

    def _spawn(self, command, env):
        name, _, value = self._mark.partition("=")
        with self._log.open("a") as log:
            env = {**os.environ, **env, name: value, "ASAN_OPTIONS": "verify_asan_link_order=0"}
            child = subprocess.Popen(
                command, env=env, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True
            )
        self._children.append(child)
        return child

    def _own_daemons(self):
        for process in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if self._mark.encode() in (process / "environ").read_bytes().split(b"\0"):
                    yield int(process.name)
