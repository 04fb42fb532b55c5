"""The harness's side of shell.sh. One connection to the container starts, watches and ends its processes."""

import contextlib
import functools
import os
import select
import shlex
import signal
import weakref
from collections.abc import Sequence
from pathlib import Path

from harness.errors import CouldNotTell
from harness.runtime.engine import Started
from harness.runtime.interface import LOST_CONTAINER
from harness.runtime.supervisor import LISTS, Exit, Job, describe_status

_FRAME_HEADER = 8  # Docker's: the stream, then the length in the last four bytes
_REPLY_SECONDS = 30
_INIT = 1
_shells: "weakref.WeakSet[Shell]" = weakref.WeakSet()


class Shell:
    def __init__(self, container: Started, image: str, last_command: str) -> None:
        """`last_command` runs whenever the processes have been killed."""
        self._container, self._image = container, image
        self._clean_up = f"kill_all; {last_command}"
        self._frames = self._text = b""
        self._exits: list[Exit] = []
        self._replies: list[list[str]] = []
        self._jobs: dict[str, tuple[int, str]] = {}  # name: pid and role
        self._in_step = True  # false once it is lost, or an interrupt has come before a reply
        self._loss = f"{LOST_CONTAINER}, which was interrupted"
        if container.ending():
            raise CouldNotTell(
                f"A container of {image} ended at once. The image needs /bin/sh, for this kind of "
                f"processor. Its last lines:\n{container.last_lines()}"
            )
        self._socket = container.attach()
        self._poll = select.poll()
        self._poll.register(self._socket, select.POLLIN)
        _shells.add(self)
        self._ask(f"{_script()}\ntrap {shlex.quote(self._clean_up)} EXIT; echo reply")

    def spawn(self, job: Job) -> None:
        exports = [f"export {name}={shlex.quote(text)}" for name, text in job.env.items()]
        for name, text in job.in_front.items():
            exports.append(f'export {name}={shlex.quote(text)}"${{{name}:+{LISTS[name]}${name}}}"')
        files = [job.directory, job.input, job.output]
        options = ["yes" if job.unbuffer else "no", "; ".join(exports), job.launcher]
        reply = self._ask(shlex.join(["spawn", job.name, job.role, *files, *options, *job.command]))
        if reply is None:
            raise CouldNotTell(f"The server {self._loss}.")
        if reply == ["no-access"]:
            raise CouldNotTell(
                "The server's container cannot write to the scratch folder. Docker must run on this machine "
                "and may have to be allowed to share the temporary folder, which TMPDIR chooses."
            )
        if reply == ["no-folder"]:
            raise CouldNotTell(f"The server's folder {job.directory} does not exist in its container.")
        if reply == ["no-program"]:
            raise CouldNotTell(
                f'Cannot run "{job.command[0]}": a container of {self._image} has no such program, or it is '
                "not executable. See container.command and container.python."
            )
        self._jobs[job.name] = (int(reply[0]), job.role)

    def exits(self, wait_seconds: float = 0) -> list[Exit]:
        if self._in_step and self._poll.poll(0 if self._exits else wait_seconds * 1000):
            self._receive()
        exits, self._exits = self._exits, []
        return exits

    def terminate(self, names: Sequence[str]) -> None:
        if pids := self._processes(names):
            self._ask(f"terminate {' '.join(map(str, pids))}")

    def running(self) -> bool:
        return bool(self._processes(()))

    def kill(self) -> None:
        self._ask(f"{self._clean_up}; echo reply")
        self._exits.clear()
        self._jobs.clear()
        if not self._in_step:
            self._container.remove()

    def close(self) -> None:
        try:
            self.kill()
        finally:
            self._container.remove()
            self.let_go()

    def let_go(self) -> None:
        self._in_step = False
        self._socket.close()

    def _processes(self, names: Sequence[str]) -> list[int]:
        """Those of the named jobs, or of the whole server, with their descendants."""
        if not (reply := self._ask("list_processes")):
            return []
        shell, *pairs = reply
        parents = {int(pid): int(parent) for pid, parent in (pair.split(":") for pair in pairs)}
        wanted = names or [name for name, (_, role) in self._jobs.items() if role == "server"]
        found = [pid for name in wanted if (pid := self._jobs[name][0]) in parents]
        if not names or len(found) < len(names):  # A launcher has gone, and its daemons stand for it.
            found += [pid for pid, parent in parents.items() if parent == _INIT and pid != int(shell)]
        for ancestor in found:
            found += [pid for pid, parent in parents.items() if parent == ancestor]
        return found

    def _ask(self, command: str) -> list[str] | None:
        if not self._in_step:
            return None
        self._in_step = False
        with contextlib.suppress(ConnectionError):  # _receive() reports it
            self._socket.sendall(os.fsencode(command) + b"\n")
        while not self._replies:
            if not self._poll.poll(_REPLY_SECONDS * 1000):
                self._lose(f"has not answered for {_REPLY_SECONDS} s")
                return None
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
            out_of_memory = self._container.ending() == "ran out of memory"
            self._lose("ran out of memory" if out_of_memory else "was stopped from outside")
            return False
        self._frames += data
        while len(self._frames) >= (end := _FRAME_HEADER + int.from_bytes(self._frames[4:_FRAME_HEADER])):
            self._text += self._frames[_FRAME_HEADER:end]
            self._frames = self._frames[end:]
        *lines, self._text = self._text.split(b"\n")
        for line in lines:
            self._understand(line.decode(errors="replace").split())
        return True

    def _understand(self, words: list[str]) -> None:
        match words:
            case ["reply", *content]:
                self._replies.append(content)
            case ["vanished", name]:
                self._exits.append(Exit(name, "vanished", "lost its daemon"))
            case ["exit", name, role, status]:
                self._exits.append(Exit(name, role, _describe(int(status))))

    def _lose(self, how: str) -> None:
        self._in_step = False
        self._loss = f"{LOST_CONTAINER}, which {how}"
        self._exits.append(Exit("", "supervisor", self._loss))


def _describe(status: int) -> str:
    """A shell gives a signal as 128 more than its number, which on Linux may differ from ours."""
    names = {6: "SIGABRT", 7: "SIGBUS", 10: "SIGUSR1", 12: "SIGUSR2", 31: "SIGSYS"}
    if status - 128 in names:
        return f"was killed by {names[status - 128]}"
    return describe_status(128 - status if 128 < status < 128 + signal.NSIG else status)


@functools.cache
def _script() -> str:
    return Path(__file__).with_name("shell.sh").read_text(encoding="utf-8")


def _leave_to_parent() -> None:
    for shell in _shells:
        shell.let_go()


os.register_at_fork(after_in_child=_leave_to_parent)
