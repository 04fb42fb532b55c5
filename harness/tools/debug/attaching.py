"""The lines that attach a debugger to each of the server's processes."""

import json
import os
import re
import time
from pathlib import Path

from harness import processes
from harness.clock import SteppedClock
from harness.engine.world import World
from harness.profile import fill
from harness.report.words import one_line
from harness.tools.debug.startup.sitecustomize import HELD_THREAD, LOAD_SIGNAL, OWN_THREAD, answer_file

SERVER_ENV = {"PYTHONPATH": str(Path(__file__).with_name("startup"))}
# The clock's two signals, the harness's request to stop, and one that servers ignore.
_GDB = "gdb -q -p {pid} -ex 'handle SIG56 SIG57 SIGTERM SIGPIPE nostop noprint pass'"
_TRACER = "clock-tracer"
_VALGRIND = re.compile(r"\w+-\w+-linux")  # as in memcheck-amd64-linux
_LOAD_SECONDS = 60
_ESTABLISHED = "01"


class Debuggers:
    def __init__(self, world: World) -> None:
        self._world = world
        self._lines: dict[int, str] = {}  # by process id
        self._ports: list[int] = []  # of debugpy
        self._has_looked = False

    def look_for_processes(self) -> bool:
        """Makes debugpy listen in those that are new. Says whether there are any."""
        server, is_first = self._world.server, not self._has_looked
        self._has_looked = True
        if self._world.setup.settings.runtime != "process":
            return is_first
        assert isinstance(server.clock, SteppedClock)
        pids = server.clock.processes() if server.up and not server.death() else []
        new = [pid for pid in pids if pid not in self._lines and _name(pid) not in ("", _TRACER)]
        self._lines = {pid: line for pid, line in self._lines.items() if pid in pids}
        for pid in new:  # In turn, so that each gets the same port as the last time.
            self._lines[pid] = self._instruction(pid)
        return is_first or bool(new)

    def instructions(self) -> str:
        if self._world.setup.settings.runtime != "process":
            return "No debugger can attach to a server in a container. For that, use --runtime process."
        return (
            "\n".join(self._lines.values()) or "The server is not running, so there is nothing to attach to."
        )

    def are_attached(self) -> bool:
        if any(_tracer_of(pid) not in ("", _TRACER) for pid in self._lines):
            return True
        ends = {f"0100007F:{port:04X}" for port in self._ports}
        rows = map(str.split, processes.read(os.getpid(), "net/tcp").splitlines()) if ends else ()
        return any(row[1] in ends and row[3] == _ESTABLISHED for row in rows)

    def have_stopped_the_server(self) -> bool:
        return any(
            f"({HELD_THREAD})" in stat or (") t " in stat and _tracer_of(pid) != _TRACER)
            for pid in self._lines
            for stat in processes.read_threads(pid, "stat")
        )

    def _instruction(self, pid: int) -> str:
        name = f"{_name(pid)} (pid {pid})"
        program = Path(os.path.realpath(f"/proc/{pid}/exe")).name
        if _VALGRIND.fullmatch(program):
            return f"A debugger would see only valgrind in {name}. For that, run the server without it."
        if _tracer_of(pid) == _TRACER:
            return (
                f"No debugger can attach to {name}: it is static or written in Go, so the clock traces it, "
                "and a process can have only one tracer. A C or C++ server can be linked dynamically."
            )
        gdb = f"To attach gdb to {name}:\n  {_GDB.format(pid=pid)}"
        if not program.startswith("python"):
            return gdb
        answer = self._load_debugpy(pid)
        if not answer.isdecimal():
            return f"debugpy cannot attach to {name}: {one_line(answer)}\n{gdb}"
        self._ports.append(int(answer))
        configuration = {
            "name": _name(pid),
            "type": "debugpy",
            "request": "attach",
            "connect": {"host": "127.0.0.1", "port": int(answer)},
            "justMyCode": False,
            **({"pathMappings": mappings} if (mappings := self._copied_folders()) else {}),
        }
        return f"To attach debugpy to {name}, put this in launch.json:\n  {json.dumps(configuration)}"

    def _load_debugpy(self, pid: int) -> str:
        """Its port, or else why there is none."""
        file = answer_file(self._world.server.workdir / ".clock", pid)
        if not any(f"({OWN_THREAD})" in stat for stat in processes.read_threads(pid, "stat")):
            return "its Python ignored PYTHONPATH, as with -E, -I or -S, or has no ctypes."
        os.kill(pid, LOAD_SIGNAL)
        deadline = time.monotonic() + _LOAD_SECONDS
        while not (answer := file.read_text() if file.exists() else "") and not processes.has_ended(pid):
            if time.monotonic() > deadline:
                return f"it did not load in {_LOAD_SECONDS} s."
            time.sleep(0.02)
        return answer or "it has ended."

    def _copied_folders(self) -> list[dict[str, str]]:
        """The server runs copies of these, and the editor shows the originals."""
        setup, server = self._world.setup, self._world.server
        pairs = [
            ((setup.project / fill(source, server.values)).resolve(), (server.workdir / target).resolve())
            for target, source in setup.profile.server.copy.items()
        ]
        pairs.sort(key=lambda pair: -len(pair[1].parts))  # The first that fits is used.
        return [
            {"localRoot": str(source), "remoteRoot": str(copy)} for source, copy in pairs if source.is_dir()
        ]


def _name(pid: int) -> str:
    """The profile's name for it, or else its program's."""
    variables = dict(each.partition("=")[::2] for each in processes.read(pid, "environ").split("\0"))
    program = processes.status(pid).get("Name", "")
    return one_line(program if program == _TRACER else variables.get("MUD_HARNESS_PROCESS", program))


def _tracer_of(pid: int) -> str:
    return processes.status(int(processes.status(pid).get("TracerPid", 0))).get("Name", "")
