"""The harness's side of supervisor_main.py. Each is reused, so a scenario does not wait for one to start."""

import contextlib
import functools
import json
import os
import select
import shutil
import socket
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from harness.errors import CouldNotTell
from harness.runtime.resources import MARK_VARIABLE, resources
from harness.runtime.supervisor import LISTS, Exit, Job, describe_status

_LOST = "lost the helper process that watched it"
_SAME_EVERYWHERE = {"TZ": "UTC", "LANG": "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"}
_method = "adopt" if sys.platform == "linux" else "mark"
_supervisors: list["ProcessSupervisor"] = []


def take_supervisor() -> "ProcessSupervisor":
    for supervisor in list(_supervisors):
        if supervisor.take():
            return supervisor
    return ProcessSupervisor()


class ProcessSupervisor:
    def __init__(self) -> None:
        self._resources = resources()
        self._mark = f"{self._resources.folder.name}.{os.urandom(4).hex()}"
        self._socket, theirs = socket.socketpair()
        self._poll = select.poll()
        self._poll.register(self._socket, select.POLLIN)
        self._unread = b""
        self._exits: list[Exit] = []
        self._replies: list[Any] = []
        self._in_step = True  # false once an interrupt has come between a request and its reply
        self._vacancy: list[bool] = []  # holds a token while idle; pop() is atomic between threads
        with theirs:
            self._process = self._start(_method, theirs.fileno())
        _supervisors.append(self)
        self._resources.closers.append(self._dismiss)

    @property
    def pid(self) -> int:
        return self._process.pid

    def take(self) -> bool:
        try:
            return self._vacancy.pop() and self._process.poll() is None
        except IndexError:
            return False

    def spawn(self, job: Job) -> None:
        env = {
            **{
                name: text
                for name, text in os.environ.items()
                if not name.startswith("LC_") and name != "LANGUAGE"
            },
            **_SAME_EVERYWHERE,
            "PATH": _search_path(),
            **job.env,
            MARK_VARIABLE: self._mark,
            "PWD": job.directory,
        }
        for name, text in job.in_front.items():
            env[name] = LISTS[name].join(filter(None, [text, env.get(name)]))
        if not Path(job.directory).is_dir():
            raise CouldNotTell(f"The server's folder {job.directory} does not exist. See server.directory.")
        command = [_find_program(job.command[0], job.directory, env["PATH"]), *job.command[1:]]
        program = Path(job.directory, command[0])
        if job.unbuffer and (stdbuf := _stdbuf()) and _uses_musl(stdbuf) == _uses_musl(program):
            command = [stdbuf, "-o0", *command]
        if job.launcher:
            command = [job.launcher, *command]
        problem = self._ask("spawn", job.name, job.role, command, env, job.directory, [job.input, job.output])
        if problem:
            hint = "If it is a script, check its #! line, and that its lines do not end in CRLF."
            raise CouldNotTell(f"Cannot run {job.command[0]}: {problem}. {hint}")
        if not self._in_step:
            raise CouldNotTell(f"The server {_LOST}.")

    def exits(self, wait_seconds: float = 0) -> list[Exit]:
        if self._in_step and self._poll.poll(0 if self._exits else wait_seconds * 1000):
            self._receive()
        exits, self._exits = self._exits, []
        return exits

    def watch_members(self) -> None:
        self._ask("watch_members")

    def terminate(self, names: Sequence[str]) -> None:
        self._ask("terminate", list(names))

    def running(self) -> bool:
        return bool(self._ask("running"))

    def kill(self, *, leave_debugged: bool = False) -> None:
        if self._ask("kill", leave_debugged):
            self._in_step = False  # It would take what it left for a daemon of the next server.
        self._exits.clear()
        if not self._in_step:
            self._dismiss()

    def close(self) -> None:
        self.kill(leave_debugged=True)
        if self._in_step:
            self._vacancy.append(True)

    def let_go(self) -> None:
        self._in_step = False
        self._socket.close()

    def _ask(self, *request: object) -> Any:
        if not self._in_step:
            return None
        self._in_step = False
        with contextlib.suppress(ConnectionError):  # _receive() reports it
            self._socket.sendall(json.dumps(request).encode() + b"\n")
        while not self._replies:
            if not self._receive():
                return None
        reply = self._replies.pop()
        self._in_step = True
        return reply

    def _receive(self) -> bool:
        try:
            data = self._socket.recv(65536)
        except ConnectionError:
            data = b""
        if not data:
            self._in_step = False
            self._exits.append(Exit("", "supervisor", _LOST))
            return False
        *lines, self._unread = (self._unread + data).split(b"\n")
        for kind, content in map(json.loads, lines):
            if kind == "reply":
                self._replies.append(content)
            else:
                name, role, status = content
                self._exits.append(Exit(name, role, describe_status(status)))
        return True

    def _dismiss(self) -> None:
        """At the end of its input the supervisor kills all that it has, and exits."""
        if self in _supervisors:
            _supervisors.remove(self)
        self.let_go()
        if self._process.wait() != 0:  # It was killed, so another must find its server by the mark.
            self._process = self._start("mark", subprocess.DEVNULL)
            self._process.wait()

    def _start(self, method: str, channel: int) -> subprocess.Popen[bytes]:
        script, lifeline = Path(__file__).with_name("supervisor_main.py"), self._resources.lifeline
        return subprocess.Popen(
            [sys.executable, "-I", "-S", script, str(lifeline), f"{MARK_VARIABLE}={self._mark}", method],
            stdin=channel,
            stdout=channel,
            stderr=subprocess.DEVNULL,
            cwd="/",
            pass_fds=[lifeline],
            start_new_session=True,
        )


def _search_path() -> str:
    """A server that pip installed beside the harness is found even if the environment is not activated."""
    folders, ours = os.get_exec_path(), str(Path(sys.executable).parent)
    return os.pathsep.join(folders if ours in folders else [ours, *folders])


def _find_program(program: str, directory: str, search_path: str) -> str:
    if "/" not in program:
        if found := shutil.which(program, path=search_path):
            return str(Path(found).absolute())
        raise CouldNotTell(f'Cannot run "{program}": there is no such program on the PATH.')
    path = Path(directory, program)
    if not path.is_file():
        raise CouldNotTell(f"Cannot run {path}: there is no such file. Has it been built?")
    if not os.access(path, os.X_OK):
        raise CouldNotTell(f"Cannot run {path}: it is not executable. Try chmod +x.")
    return program


@functools.cache
def _stdbuf() -> str | None:
    return shutil.which("stdbuf") or shutil.which("gstdbuf")


def _uses_musl(program: str | Path) -> bool:
    """stdbuf's library is for its own C library, and musl refuses to start with another's."""
    with contextlib.suppress(OSError), Path(program).open("rb") as file:
        start = file.read(4096)
        return start.startswith(b"\x7fELF") and b"/ld-musl-" in start
    return False


def _leave_to_parent() -> None:
    while _supervisors:
        _supervisors.pop().let_go()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_leave_to_parent)
