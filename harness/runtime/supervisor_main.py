"""The supervisor: a small program that is the parent of one server's processes.

On Linux it adopts every daemon that they leave, so that none can hide and each one's exit is seen.
When its input ends it kills them all, which holds even if the harness gets SIGKILL.
It runs as a script, and imports nothing from the harness. Both ways, a message is a line of JSON.
"""

import contextlib
import fcntl
import json
import os
import select
import signal
import struct
import sys
import time

_PR_SET_CHILD_SUBREAPER = 36
_PIDFD_GET_INFO, _PIDFD_INFO_EXIT = 0xC040FF0B, 8  # since Linux 6.15
_PIDFD_INFO = struct.Struct("Q52xi")  # what is asked for or given, and the status
_POLL_SECONDS = 0.1
_DISMISSALS = (0, -signal.SIGUSR1, -signal.SIGUSR2)  # Erlang ends its helpers by a signal of this kind.
_ORDERLY = (*_DISMISSALS, -signal.SIGTERM, -signal.SIGINT)
_CRASHES = (
    signal.SIGSEGV,
    signal.SIGBUS,
    signal.SIGABRT,
    signal.SIGFPE,
    signal.SIGILL,
    signal.SIGTRAP,
    signal.SIGSYS,
)


class Family:
    """The supervisor's descendants, found through /proc."""

    def children(self, pid: int) -> list[int]:
        found: list[int] = []
        with contextlib.suppress(OSError):
            for thread in os.scandir(f"/proc/{pid}/task"):
                with contextlib.suppress(OSError):
                    found += map(int, _read(f"{thread.path}/children").split())
        return found

    def with_descendants(self, pids: list[int]) -> list[int]:
        found = list(pids)
        for pid in found:
            found += self.children(pid)
        return found


class MarkedFamily(Family):
    """For a system that cannot adopt orphans: ps finds them, by a mark in their environment."""

    def __init__(self, mark: str) -> None:
        self._mark = mark.encode()

    def children(self, pid: int) -> list[int]:
        import subprocess

        command = ["/bin/ps", "axeww", "-o", "pid=", "-o", "ppid=", "-o", "command="]
        rows = [line.split() for line in subprocess.run(command, capture_output=True).stdout.splitlines()]
        marked = {int(row[0]): int(row[1]) for row in rows if self._mark in row[2:]}
        if pid == os.getpid():
            return [child for child, parent in marked.items() if parent not in marked and child != pid]
        return [int(row[0]) for row in rows if row[1:2] == [b"%d" % pid]]


class Program:
    def __init__(self, family: Family) -> None:
        self._family = family
        self._started: dict[int, tuple[str, str]] = {}  # pid: name and role
        self._launchers: list[str] = []  # exited with status 0, so their daemons are the server now
        self._members: dict[int, tuple[str, int]] = {}  # pid: program and pidfd

    def serve(self) -> None:
        woken, waker = os.pipe()
        os.set_blocking(waker, False)
        signal.set_wakeup_fd(waker, warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        while True:
            # Where daemons are not our children, nothing signals their end.
            polling = self._members or (self._launchers and isinstance(self._family, MarkedFamily))
            readable, _, _ = select.select([0, woken], [], [], _POLL_SECONDS if polling else None)
            if woken in readable:
                os.read(woken, 4096)
            self._reap()
            if 0 in readable:
                request = sys.stdin.buffer.readline()  # One at a time, so none waits in the buffer.
                if not request.endswith(b"\n"):
                    return
                verb, *arguments = json.loads(request)
                _send("reply", getattr(self, verb)(*arguments))

    def spawn(
        self, name: str, role: str, command: list[str], env: dict[str, str], folder: str, files: list[str]
    ) -> str | None:
        """Returns what went wrong, if anything. `files` are the input and the output."""
        actions = [
            (os.POSIX_SPAWN_OPEN, 0, files[0], os.O_RDONLY, 0),
            (os.POSIX_SPAWN_OPEN, 1, files[1], os.O_WRONLY | os.O_APPEND, 0),
            (os.POSIX_SPAWN_DUP2, 1, 2),
        ]
        # Whatever we or our ancestors ignore, the server would ignore too.
        defaults = (signal.SIGPIPE, signal.SIGXFSZ, signal.SIGINT, signal.SIGQUIT, signal.SIGHUP)
        try:
            os.chdir(folder)
            pid = os.posix_spawn(
                command[0], command, env, file_actions=actions, setpgroup=0, setsigdef=defaults, setsigmask=()
            )
        except OSError as error:
            return error.strerror
        except ValueError as error:
            return str(error)
        finally:
            os.chdir("/")
        self._started[pid] = (name, role)
        return None

    def watch_members(self) -> None:
        """Descendants with a TCP socket are part of the game, and a wrapper must not hide how they end."""
        if sys.platform == "linux":
            for pid in self._family.with_descendants(self._server()):
                with contextlib.suppress(OSError):
                    if pid not in self._started and _has_tcp_socket(pid):
                        self._members[pid] = (_read(f"/proc/{pid}/comm").strip(), os.pidfd_open(pid))

    def terminate(self, names: list[str]) -> None:
        by_name = {name: pid for pid, (name, _) in self._started.items()}
        roots = [by_name[name] for name in names if name in by_name]
        if not names or any(name in self._launchers for name in names):
            roots += self._daemons() if names else self._server()
        _signal(self._family.with_descendants(roots), signal.SIGTERM)

    def running(self) -> bool:
        return bool(self._server())

    def kill(self, leave_debugged: bool = False) -> bool:
        """Says whether it left any uncollected: a debugger at its prompt keeps even a dead process."""
        left: set[int] = set()
        # Each round makes the next generation our children, so a process cannot fork its way out.
        while pids := {*self._started, *self._family.children(os.getpid())} - left:
            family = self._family.with_descendants(list(pids))
            left |= {pid for pid in pids if leave_debugged and _tracer_of(pid) not in (0, *family)}
            _signal(family, signal.SIGKILL)
            for pid in pids - left:
                try:
                    os.waitpid(pid, 0)
                except ChildProcessError:
                    time.sleep(0.005)
            self._started.clear()
        self._launchers.clear()
        while self._members:
            os.close(self._members.popitem()[1][1])
        return bool(left)

    def _server(self) -> list[int]:
        return [pid for pid, (_, role) in self._started.items() if role == "server"] + self._daemons()

    def _daemons(self) -> list[int]:
        return [pid for pid in self._family.children(os.getpid()) if pid not in self._started]

    def _is_death(self, status: int) -> bool:
        """Of an orphan. While the processes that we started live, it is only their helper."""
        return -status in _CRASHES or (bool(self._launchers) and status not in _DISMISSALS)

    def _end_member(self, pid: int, status: int) -> None:
        program, pidfd = self._members.pop(pid)
        os.close(pidfd)
        if status not in _ORDERLY:
            _send("exit", [program, "member", status])

    def _reap(self) -> None:
        while exited := _next_exit():
            pid, status, program = exited
            name, role = self._started.pop(pid, (program, "daemon"))
            if role == "server" and status == 0:
                self._launchers.append(name)
            elif role != "daemon" or self._is_death(status):
                _send("exit", [name, role, status])
            if pid in self._members:
                self._end_member(pid, status)
        for pid, (_, pidfd) in list(self._members.items()):
            if (collected := _collected_status(pidfd)) is not None:
                self._end_member(pid, collected)
        if self._launchers and not self._daemons():
            _send("exit", [self._launchers[-1], "server", 0])
            self._launchers.clear()


def _next_exit() -> tuple[int, int, str] | None:
    """The pid, status and program of a child that has ended."""
    pid, program = -1, ""
    try:
        if sys.platform == "linux":  # Look before reaping, which takes the name away.
            if not (ended := os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)):
                return None
            pid = ended.si_pid
            with contextlib.suppress(OSError):
                program = _read(f"/proc/{pid}/comm").strip()
        pid, status = os.waitpid(pid, os.WNOHANG)
    except ChildProcessError:
        return None
    return (pid, os.waitstatus_to_exitcode(status), program) if pid else None


def _has_tcp_socket(pid: int) -> bool:
    for file in os.scandir(f"/proc/{pid}/fd"):
        with contextlib.suppress(OSError):
            if os.getxattr(file.path, "system.sockprotoname").startswith(b"TCP"):
                return True
    return False


def _tracer_of(pid: int) -> int:
    with contextlib.suppress(OSError, IndexError):
        return int(_read(f"/proc/{pid}/status").split("\nTracerPid:")[1].split()[0])
    return 0


def _collected_status(pidfd: int) -> int | None:
    """Of a process that its own parent has collected."""
    with contextlib.suppress(OSError):
        info = fcntl.ioctl(pidfd, _PIDFD_GET_INFO, _PIDFD_INFO.pack(_PIDFD_INFO_EXIT, 0))
        given, status = _PIDFD_INFO.unpack(info)
        if given & _PIDFD_INFO_EXIT:
            return os.waitstatus_to_exitcode(status)
    return None


def _read(path: str) -> str:
    with open(path, errors="replace") as file:  # noqa: PTH123 - pathlib would slow the start
        return file.read()


def _signal(pids: list[int], number: int) -> None:
    for pid in pids:
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, number)


def _send(kind: str, content: object) -> None:
    os.write(1, json.dumps([kind, content]).encode() + b"\n")


def _adopt_orphans() -> bool:
    try:
        import ctypes

        _read(f"/proc/self/task/{os.getpid()}/children")
    except (ImportError, OSError):
        return False
    return bool(ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) == 0)


def main(lifeline: str, mark: str, method: str) -> None:
    # The clean-up process waits for us through this pipe, and must not wait for a server.
    os.set_inheritable(int(lifeline), False)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    supervisor = Program(Family() if method == "adopt" and _adopt_orphans() else MarkedFamily(mark))
    try:
        with contextlib.suppress(ConnectionError):
            supervisor.serve()
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        supervisor.kill(leave_debugged=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
