"""Has one server's processes save their coverage in its scratch folder, and collects that."""

import os
import shutil
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from harness import processes
from harness.coverage import python
from harness.coverage.gcov import GcovReader
from harness.coverage.lines import NOTHING_MEASURED, Coverage, Source, add_source
from harness.coverage.origins import Origins, text_digest
from harness.errors import CouldNotTell

# These follow library/coverage.c and state.h.
_VARIABLE = "MUD_HARNESS_COVERAGE"
_MARK = "native.mark"
_NATIVE_SIGNAL, _PYTHON_SIGNALS = 57, [58, 59]
_PYTHON_TRACER = "/coverage/tracer."
# The C library lets no program block it. A frozen template has, and must not be signalled.
_FROZEN_SIGNAL = 32
_AT_EXIT = "%p-exit.gcov"  # GCC puts the pid in, and writes there in exit() and before an exec
_ANSWER_SECONDS = 10


class Meter:
    def __init__(
        self,
        folder: Path,
        preload: Mapping[str, str],
        ancestor: Callable[[], int | None],
        origins: Callable[[], Origins],
    ) -> None:
        """`folder` must be put back with the rest for each copy of a template."""
        self._folder, self._ancestor, self._origins = folder, ancestor, origins
        folder.mkdir(parents=True)
        (folder / _MARK).write_bytes(b"\0")
        # Without a prefix, the counters would be written where the game was built.
        self.command_env = {"GCOV_PREFIX": str(folder / "commands"), "GCOV_PREFIX_STRIP": "0"}
        self.server_env = {
            **preload,
            **self.command_env,
            "GCOV_PREFIX": str(folder / _AT_EXIT),
            "PYTHONPATH": str(Path(__file__).with_name("startup")),
            _VARIABLE: str(folder),
        }
        self.rewind()

    def rewind(self) -> None:
        """For a new copy of a template."""
        self._gcov, self._coverage = GcovReader(), Coverage()

    def take(self) -> Coverage:
        """Ends a scenario: what runs from now on is the next one's."""
        coverage, self._coverage = self.so_far(), Coverage()
        return coverage

    def so_far(self) -> Coverage:
        """What has run in this scenario. The server goes on as if it had not been asked."""
        self.save()
        coverage, origins = self._coverage, self._origins()
        self._note_unfinished()
        saves = [path for path in self._folder.iterdir() if path.suffix in (".gcov", ".lines")]
        saves.sort(key=lambda save: save.stat().st_mtime_ns)
        try:
            for path, source in self._read(saves, origins):
                add_source(coverage.files, origins.name_of(path), replace(source, digest=text_digest(path)))
            if not coverage.files and not coverage.problem:
                coverage.problem = NOTHING_MEASURED
        except (CouldNotTell, OSError) as error:
            coverage.problem = str(error)
        for save in saves:
            shutil.rmtree(save) if save.is_dir() else save.unlink()
        return Coverage(dict(coverage.files), coverage.problem)

    def _note_unfinished(self) -> None:
        """A writer works with a copy of the game's heap, and may die of it."""
        for part in self._folder.glob("*.gcov.part"):
            writer = part.name.partition("-")[2].removesuffix(".gcov.part")
            if not Path("/proc", writer).exists() and part.exists():
                shutil.rmtree(part)
                self._coverage.problem = (
                    "A process of the server did not finish saving its lines. "
                    "Its heap may be corrupt, or the machine too busy."
                )

    def _read(self, saves: list[Path], origins: Origins) -> Iterator[tuple[Path, Source]]:
        yield from python.read([save for save in saves if save.suffix == ".lines"], origins)
        for dump in (save for save in saves if save.suffix == ".gcov"):
            process, _, writer = dump.stem.partition("-")
            yield from self._gcov.read(dump, process, origins)
            if writer == "exit":
                self._gcov.forget(process)

    def save(self) -> None:
        """Due before the server is ended by a signal."""
        ancestor = self._ancestor()
        for pid in processes.descendants(ancestor) if ancestor else ():
            with suppress(ProcessLookupError, PermissionError):  # It has just ended.
                maps = processes.read(pid, "maps")
                if f"/{_MARK}" in maps:
                    self._ask(pid, [_NATIVE_SIGNAL], "gcov")
                if _PYTHON_TRACER in maps:
                    self._ask(pid, _PYTHON_SIGNALS, "lines")

    def _ask(self, pid: int, signals: list[int], suffix: str) -> None:
        """The handler of the first signal raises any other."""
        status = processes.status(pid)
        if not status or _has(status["SigBlk"], _FROZEN_SIGNAL):
            return
        if all(_has(status["SigCgt"], signal) for signal in signals):  # Otherwise it would end the process.
            earlier = set(self._folder.glob(pattern := f"{pid}-*.{suffix}"))
            os.kill(pid, signals[0])
            deadline = time.monotonic() + _ANSWER_SECONDS
            while time.monotonic() < deadline:
                if set(self._folder.glob(pattern)) - earlier or processes.has_ended(pid):
                    return
                time.sleep(0.002)
        self._coverage.problem = (
            f'The server\'s process "{status["Name"]}" did not save its lines when asked. It may be stuck, '
            f"or have blocked or reset signal {' or '.join(map(str, signals))}."
        )


def _has(mask: str, signal: int) -> bool:
    return bool(int(mask, 16) >> signal - 1 & 1)
