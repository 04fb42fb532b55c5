"""All that is the same for a server that we start, whether as local processes or in a container."""

import glob
import re
import shlex
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Protocol

from harness.errors import CouldNotTell
from harness.profile import fill
from harness.profile.server import Process
from harness.runtime import layout, sanitizers
from harness.runtime.folder_state import versions_under
from harness.runtime.hashing import digest
from harness.runtime.interface import Setup
from harness.runtime.logs import Line, Logs
from harness.runtime.preparing import Preparation, Twin, moved, scripts_in
from harness.runtime.resources import disk_errors, require_free_space, resources
from harness.runtime.supervisor import LISTS, SUCCESS, Exit, Job, Role, Supervisor, is_crash
from harness.runtime.templates import place_in, with_settings, write_templates

ONLY_PROCESS = "server"
_SIDECAR, _FROZEN_COMMAND = "clock-sidecar", "frozen-command"  # No process of a profile can have such a name.
# AddressSanitizer insists on loading first, but the clock's library and stdbuf's come before it.
_AFTER_PRELOADS = {"ASAN_OPTIONS": "verify_asan_link_order=0"}
_WITH_STACKS = {"PYTHONFAULTHANDLER": "1", "UBSAN_OPTIONS": "print_stacktrace=1"}
_SHOWN_BYTES, _SHOWN_LINES = 8192, 20


class Meter(Protocol):
    """Measures the coverage of the server's processes."""

    server_env: dict[str, str]
    command_env: dict[str, str]

    def save(self) -> None: ...


class ManagedRuntime(ABC):
    COMMAND_INPUT = f"{layout.OWN_FOLDER}/command.input"
    values: dict[str, str]
    meter: Meter | None = None

    def __init__(
        self, setup: Setup, processes: Mapping[str, Process], directory: str, env: Mapping[str, str]
    ):
        self._setup = setup
        self._server = setup.profile.server
        self._processes, self._directory, self._env = processes, directory, env
        if not self._server.ready and not any(process.ready for process in processes.values()):
            raise CouldNotTell(
                "The profile needs server.ready: a pattern for the line that the server prints once it "
                "takes connections."
            )
        self._supervisor: Supervisor | None = None
        self._logs: Logs | None = None
        self._earlier_lines: list[Line] = []
        self._awaited: list[tuple[str | None, re.Pattern[str]]] = []
        self._death: str | None = None
        self._laid_out = self._started = self._dirty = self._command_has_ended = False
        self._laid_out_with: Mapping[str, str] = {}
        self._template_values: dict[str, str] | None = None
        self._resources = resources()
        self._resources.closers.append(self.close)

    @property
    def setup(self) -> Setup:
        return self._setup

    @abstractmethod
    def path(self, path: Path) -> str: ...

    @abstractmethod
    def address(self, port_name: str = "") -> tuple[str, int]: ...

    @abstractmethod
    def local_path(self, seen: str) -> str | None:
        """The reverse of `path`. None for a file that only the server can see."""

    @abstractmethod
    def _new_supervisor(self) -> Supervisor: ...

    @abstractmethod
    def _installation(self) -> object:
        """What server.prepare depends on besides the profile and its files."""

    @abstractmethod
    def _twin(self, setup: Setup) -> "ManagedRuntime": ...

    def prepare(self, values: Mapping[str, str]) -> None:
        values = self._complete(values)
        with disk_errors("lay out the server's folder"):
            if not self._laid_out and (self._server.prepare or self._server.after_prepare):
                layout.copy_tree(self._prepared(values), self._setup.workdir)
            elif not self._laid_out:
                layout.copy_sources(self._setup, values)
        self._laid_out, self._laid_out_with = True, values
        self._write_templates(values)

    def run(
        self,
        command: Sequence[str],
        values: Mapping[str, str],
        *,
        stdin: str,
        env: Mapping[str, str] | None = None,
    ) -> str:
        def spawn() -> str:
            supervisor = self._supervise()
            supervisor.spawn(self._command_job("command", "once", command, values, env or {}))
            return self._await_command(supervisor)

        return self.run_by(spawn, command, stdin=stdin)

    def run_by(self, execute: Callable[[], str], command: Sequence[str], *, stdin: str) -> str:
        """`execute` runs the command on the files of a one-off command, and says how it ended."""
        self._write_input(stdin)
        output = self._own_file("command.output")
        if (how := execute()) != SUCCESS:
            raise CouldNotTell(f"The command {shlex.join(command)} {how}.{_last_lines(output)}")
        return output.read_text(errors="replace")

    def start_command(
        self, command: Sequence[str], values: Mapping[str, str], *, env: Mapping[str, str]
    ) -> None:
        """Beside the server and no part of it, to be frozen. One that reads its input unseen takes a byte."""
        self._write_input(" ")
        self._supervise().spawn(self._command_job(_FROZEN_COMMAND, "sidecar", command, values, env))

    def command_has_ended(self) -> bool:
        self.death()
        return self._command_has_ended

    def _write_input(self, text: str) -> None:
        with disk_errors("write a command's input"):
            self._own_file("command.output").write_bytes(b"")
            (self._setup.workdir / self.COMMAND_INPUT).write_text(text, "utf-8", "surrogateescape")

    def _command_job(
        self,
        name: str,
        role: Role,
        command: Sequence[str],
        values: Mapping[str, str],
        ours: Mapping[str, str],
    ) -> Job:
        values = self._complete(values)
        ours = {**ours, **self.meter.command_env} if self.meter else ours
        env, in_front = _split(self._environment(values), {**_AFTER_PRELOADS, **ours} if ours else {})
        output, given = self._own_file("command.output"), self._setup.workdir / self.COMMAND_INPUT
        files = self.path(output), self.path(given)
        return Job(name, role, command, env, self._folder(values), *files, in_front=in_front)

    def start(
        self, values: Mapping[str, str], *, env: Mapping[str, str], sidecar: Sequence[str], launcher: str = ""
    ) -> None:
        if self._dirty:  # What a one-off command left behind would pass for a daemon of the server.
            self.kill()
        values = self._complete(values)
        if self._template_values is not None:
            self._write_templates(values)
        directory = self._folder(values)
        env = _both(self.meter.server_env, env) if self.meter else env
        with disk_errors("open the server's log"):
            if self._logs:
                self._earlier_lines += self._logs.read(to_the_end=True)
            logs = self._logs = self._logs or Logs(self._setup.workdir, self._setup.log_patterns(values))
            logs.skip_the_past()
            workdir = glob.escape(self.values["workdir"])
            log_files = [str(Path(workdir, pattern)) for pattern in self._setup.log_patterns(values)]
            jobs = []
            if sidecar:
                jobs.append(Job(_SIDECAR, "sidecar", sidecar, {}, directory, self._output(logs, _SIDECAR)))
            for name, process in self._processes.items():
                command = [fill(word, values) for word in process.command]
                ours = {**_AFTER_PRELOADS, **_WITH_STACKS, **env}
                merged, in_front = _split(self._environment(values, process), ours)
                merged |= sanitizers.redirected({**self._inherited(), **merged}, directory, log_files)
                if len(self._processes) > 1:  # The stepped clock gives each name its own random stream.
                    merged["MUD_HARNESS_PROCESS"] = name
                output = self._output(logs, name)
                # The clock's library sets line buffering itself.
                jobs.append(
                    Job(
                        name,
                        "server",
                        command,
                        merged,
                        directory,
                        output,
                        unbuffer=not sidecar,
                        in_front=in_front,
                        launcher=launcher,
                    )
                )
        patterns = [(None, self._server.ready), *((name, p.ready) for name, p in self._processes.items())]
        self._awaited = [(name, pattern) for name, pattern in patterns if pattern]
        self._death, self._started = None, True
        for job in jobs:
            self._supervise().spawn(job)

    def read_log(self) -> list[Line]:
        if not self._logs:
            return []
        require_free_space(self._resources.folder)
        lines = self._logs.read(to_the_end=self._death is not None or not self._started)
        if self._awaited:
            seen = lines + self._logs.unfinished()
            self._awaited = [awaited for awaited in self._awaited if not self._has_ready_line(seen, *awaited)]
        earlier, self._earlier_lines = self._earlier_lines, []
        return earlier + lines

    def unfinished_log(self) -> list[Line]:
        return self._logs.unfinished() if self._logs else []

    def log_folders(self) -> set[str]:
        """Those that the harness itself keeps listing."""
        return self._logs.folders() if self._logs else set()

    def bookmark(self) -> Callable[[], None]:
        """The result forgets all that is read from now on. Call it once the files are as they are now."""
        assert self._logs
        awaited, rewind_logs = self._awaited, self._logs.bookmark()

        def rewind() -> None:
            self._awaited = awaited
            rewind_logs()

        return rewind

    def check_log_size(self) -> None:
        if self._logs:
            self._logs.check_size()

    def new_turn(self) -> None:
        if self._logs:
            self._logs.new_turn()

    def ready(self) -> bool:
        return self._started and not self._awaited

    def death(self) -> str | None:
        if self._started and self._supervisor:
            self._note(self._supervisor.exits())
        return self._death

    def terminate(self) -> None:
        if self._started and self._supervisor:
            self._save_coverage()
            self._supervisor.terminate([name for name in self._server.stop if name in self._processes])

    def running(self) -> bool:
        return self._started and self._supervisor is not None and self._supervisor.running()

    def kill(self) -> None:
        if self._dirty and self._supervisor:
            self.death()
            self._save_coverage()
            self._supervisor.kill()
        self._started = self._dirty = False

    def _save_coverage(self) -> None:
        if self.meter and self._started:
            self.meter.save()

    def close(self) -> None:
        supervisor, self._supervisor = self._supervisor, None
        self._started = self._dirty = False
        if supervisor:
            supervisor.close()
        if self._logs:
            self._logs.close()
        if self.close in self._resources.closers:
            self._resources.closers.remove(self.close)

    def _supervise(self) -> Supervisor:
        self._supervisor = self._supervisor or self._new_supervisor()
        self._dirty = True
        return self._supervisor

    def _complete(self, values: Mapping[str, str]) -> dict[str, str]:
        return with_settings(self._server, {**values, **self.values})

    def _write_templates(self, values: dict[str, str]) -> None:
        if values != self._template_values:
            with disk_errors("write the server's config"):
                write_templates(self._setup, values)
            self._template_values = values

    def _environment(self, values: Mapping[str, str], process: Process | None = None) -> dict[str, str]:
        templates = {**self._server.env, **(process.env if process else {}), **self._env}
        return {"PYTHONUNBUFFERED": "1"} | {name: fill(text, values) for name, text in templates.items()}

    def _inherited(self) -> Mapping[str, str]:
        """What the server gets of our own environment."""
        return {}

    def _folder(self, values: Mapping[str, str]) -> str:
        return str(Path(self.values["workdir"], fill(self._directory, values)))

    def _own_file(self, name: str) -> Path:
        folder = self._setup.workdir / layout.OWN_FOLDER
        folder.mkdir(exist_ok=True)
        return folder / name

    def _output(self, logs: Logs, name: str) -> str:
        file = self._own_file(f"{name}.out")
        logs.follow_output(name, file)
        return self.path(file)

    def _has_ready_line(self, lines: list[Line], process: str | None, pattern: re.Pattern[str]) -> bool:
        others = {_SIDECAR, *(self._processes.keys() - {process} if process else ())}
        return any(source not in others and pattern.search(text) for source, text in lines)

    def _note(self, exits: list[Exit]) -> None:
        for ended in exits:
            self._command_has_ended |= ended.name == _FROZEN_COMMAND
            # The first counts, except that a crash must not hide behind the end of its wrapper.
            if not self._started or (self._death and (is_crash(self._death) or not is_crash(ended.how))):
                continue
            if ended.role in ("daemon", "member") or (ended.role == "server" and len(self._processes) > 1):
                kind = "daemon" if ended.role == "daemon" else "process"
                self._death = f'{ended.how} (its {kind} "{ended.name}")'
            elif ended.role in ("server", "supervisor"):
                self._death = ended.how
            # Without a status, a daemon that ends during the boot may well have done its work.
            elif ended.role == "vanished" and self.ready():
                self._death = f'{ended.how} "{ended.name}"'

    def _await_command(self, supervisor: Supervisor) -> str:
        deadline = time.monotonic() + self._server.prepare_seconds
        while (left := deadline - time.monotonic()) > 0:
            exits = supervisor.exits(min(left, 1))
            self._note(exits)
            for ended in exits:
                if ended.role in ("once", "supervisor"):
                    return ended.how
        self.kill()
        return f"did not end within {self._server.prepare_seconds:g} s (server.prepare_seconds)"

    def copied(self) -> dict[Path, Path]:
        """The sources in server.copy, by their places in the scratch folder."""
        setup, values = self._setup, self._laid_out_with
        return {
            place_in(setup, to, values): setup.local_path(of, values) for to, of in self._server.copy.items()
        }

    def sources(self, values: Mapping[str, str]) -> str:
        """A digest that changes with the files from which the scratch folder is laid out."""
        values, server = self._complete(values), self._server
        files = [*server.copy.values(), *server.templates.values()]
        named = [self._setup.local_path(each, values) for each in files]
        scripts = scripts_in(server.prepare + server.after_prepare, self._setup, values)
        return digest(versions_under([*named, *scripts], layout.NOT_COPIED))

    def _prepared(self, values: Mapping[str, str]) -> Path:
        def circumstances(steady: Mapping[str, str]) -> tuple[object, ...]:
            return self._environment(steady), self._installation()

        return Preparation(self._setup, values, self._twin_for, circumstances).folder()

    @contextmanager
    def _twin_for(self, setup: Setup, values: Mapping[str, str]) -> Iterator[tuple[Twin, Mapping[str, str]]]:
        with closing(self._twin(setup)) as twin:
            twin.meter = self.meter
            yield twin, twin._complete(moved(values, twin.values["workdir"]))


def _both(first: Mapping[str, str], second: Mapping[str, str]) -> dict[str, str]:
    shared = [name for name in LISTS if name in first and name in second and first[name] != second[name]]
    return {**first, **second} | {name: first[name] + LISTS[name] + second[name] for name in shared}


def _split(env: dict[str, str], ours: Mapping[str, str]) -> tuple[dict[str, str], dict[str, str]]:
    """A job's `env` and `in_front`. The profile's LD_PRELOAD, like our lists, adds to what is inherited."""
    in_front = {name: text for name, text in ours.items() if name in LISTS}
    if preload := env.pop("LD_PRELOAD", None):
        in_front["LD_PRELOAD"] = ":".join(filter(None, [in_front.get("LD_PRELOAD"), preload]))
    return env | {name: text for name, text in ours.items() if name not in LISTS}, in_front


def _last_lines(output: Path) -> str:
    with output.open("rb") as file:
        file.seek(max(0, output.stat().st_size - _SHOWN_BYTES))
        lines = file.read().decode(errors="replace").splitlines()[-_SHOWN_LINES:]
    return " Its last lines:\n" + "\n".join(f"  {line}" for line in lines) if lines else ""
