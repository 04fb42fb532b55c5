"""Runs at the start of each Python process of a server, in the server's own Python, and notes its lines.

Only coverage.py's tracer is loaded. The rest imports `random` and others that draw from the seeded stream,
which would change the game's dice. harness/coverage/python.py reads what is written here.
"""

from __future__ import annotations

import atexit
import importlib.machinery
import importlib.util
import os
import signal
import sys
import threading

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

SAVE_SIGNAL = 59  # from ask_python in library/coverage.c
HERE = os.path.dirname(__file__)


class Recorder:
    def __init__(self, folder: str, tracing: Any, library: str) -> None:
        self._folder, self._tracing, self._library = folder, tracing, library
        self._lines: dict[str, set[int]] = {}
        self._decisions: dict[str, Any] = {}
        self._tracers: list[Any] = []  # One that is freed turns tracing off, in whichever thread frees it.
        self._saves = 0
        self._greenlet = importlib.import_module("greenlet") if importlib.util.find_spec("greenlet") else None
        self._not_the_games = (os.path.dirname(os.__file__) + "/", os.path.dirname(sys.executable) + "/")
        self._packages = {*os.environ.get("MUD_HARNESS_COVERAGE_PACKAGES", "").split(), main_package()}

    def start(self) -> None:
        signal.signal(SAVE_SIGNAL, self.save)
        atexit.register(self.save)
        for name in ("_exit", "abort", "kill", "execv", "execve"):
            setattr(os, name, self._saving_first(getattr(os, name)))
        threading.settrace(self._trace_thread)
        self._start_thread()
        self.save()  # If it is killed, this still shows that it was measured.

    def _saving_first(self, end: Callable[..., Any]) -> Callable[..., Any]:
        def save_and_end(*arguments: Any, **keywords: Any) -> Any:
            self.save()
            return end(*arguments, **keywords)

        return save_and_end

    def _new_tracer(self) -> Any:
        self._tracers.append(tracer := self._tracing.CTracer())
        tracer.data, tracer.trace_arcs, tracer.file_tracers = self._lines, False, {}
        tracer.should_trace, tracer.should_trace_cache = self._decide, self._decisions
        tracer.concur_id_func = tracer.should_start_context = tracer.switch_context = None
        if hasattr(type(tracer), "lock_data"):
            tracer.lock_data = tracer.unlock_data = lambda: None
        return tracer

    def _trace_thread(self, frame: Any, event: str, argument: Any) -> Any:
        sys.settrace(None)
        return self._start_thread()(frame, event, argument)

    def _start_thread(self) -> Any:
        if self._greenlet:
            self._greenlet.settrace(self._switch_greenlet)
        return self._new_tracer().start()

    def _switch_greenlet(self, event: str, greenlets: Any) -> None:
        """A tracer follows one stack. With two, it would give the lines of one to the file of the other."""
        origin, target = (each.__dict__ for each in greenlets)
        origin["_coverage_tracer"] = sys.gettrace()
        tracer = target.get("_coverage_tracer")
        (tracer if isinstance(tracer, self._tracing.CTracer) else self._new_tracer()).start()

    def _decide(self, filename: str, frame: Any) -> Any:
        path = os.path.abspath(filename)
        _, installed, within = path.replace("/dist-packages/", "/site-packages/").rpartition(
            "/site-packages/"
        )
        if installed:
            is_the_games = within.partition("/")[0].partition(".")[0] in self._packages
        else:
            is_the_games = not path.startswith((*self._not_the_games, HERE))
        decision = self._tracing.CFileDisposition()
        decision.trace = is_the_games and path.endswith(".py")
        decision.source_filename, decision.file_tracer, decision.has_dynamic_filename = path, None, False
        return decision

    def save(self, *_: object) -> None:
        """Writes the lines since the last time."""
        ran = {}
        for path, lines in list(self._lines.items()):
            ran[path] = list(lines)
            lines.difference_update(ran[path])  # Running frames hold this very set.
        self._saves += 1
        write(self._folder, self._saves, {"library": self._library, "ran": ran})


def write(folder: str, number: int, content: dict[str, Any]) -> None:
    try:
        # In a copy of a template, getpid gives the template's. An exec keeps the pid, and starts at 1 again.
        name = f"{folder}/{os.readlink('/proc/self')}-{number}"
        while os.path.exists(f"{name}.lines"):
            name += "+"
        with open(f"{name}.part", "w", encoding="ascii") as file:
            file.write(ascii({"python": sys.executable, **content}))
        os.rename(f"{name}.part", f"{name}.lines")
    except OSError:
        pass  # The harness tells that no answer came. An exception here would be the game's.


def main_package() -> str:
    """The one that `python -m` runs."""
    with open("/proc/self/cmdline", "rb") as file:
        words = os.fsdecode(file.read()).split("\0")
    return words[words.index("-m") + 1].partition(".")[0] if sys.argv[:1] == ["-m"] and "-m" in words else ""


def load(name: str, folders: list[str]) -> Any:
    spec = importlib.machinery.PathFinder.find_spec(name, folders)
    if not spec or not spec.loader:
        return None
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def measure(folder: str) -> None:
    package = importlib.util.find_spec("coverage")
    places = list(package.submodule_search_locations or ()) if package else []
    tracing = load("coverage.tracer", places)
    sys.modules.pop("coverage.tracer", None)
    if tracing:
        Recorder(folder, tracing, os.path.dirname(places[0])).start()
    else:
        write(folder, 0, {"library": None, "ran": {}})


if __name__ == "sitecustomize":
    sys.path[:] = [entry for entry in sys.path if entry != HERE]
    if "MUD_HARNESS_COVERAGE" in os.environ:
        measure(os.environ["MUD_HARNESS_COVERAGE"])
    load("sitecustomize", sys.path)  # the one that this file hides
