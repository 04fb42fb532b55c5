"""Runs a suite again whenever its files change."""

import hashlib
import multiprocessing
import os
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NoReturn

from harness.engine.settings import Settings
from harness.engine.setup import cached_profile
from harness.errors import CouldNotTell
from harness.gherkin.command_runner import CommandRunner
from harness.running import interrupts
from harness.running.files import files_in

_POLL_SECONDS = 0.2
_PROJECT_PARTS = ("features", "steps", "fixtures", "environment.py", "behave.ini")
_SOURCES = (".feature", ".py", ".sql", ".toml", ".ini")

_Snapshot = dict[Path, object]


def watch(run: Callable[[], object], places: Callable[[], Iterable[Path]]) -> NoReturn:
    """`places` is asked before each run, as a change to behave.ini or a profile can add some."""
    interrupts.treat_sigterm_as_ctrl_c()
    files = _Files()
    while True:
        files.add(places())
        _in_new_process(run)
        changed = files.changed_during_run()
        if not changed:
            print("\nWatching for changes. Ctrl-C ends it.", flush=True)
            changed = files.await_change()
        others = f" and {len(changed) - 1} more" if len(changed) > 1 else ""
        print(f"\n{os.path.relpath(min(changed))}{others} changed.\n", flush=True)


def places_of(paths: Sequence[str], settings: Mapping[str, str]) -> list[Path]:
    """Found without running any of the project's code, and as far as a broken project allows."""
    project = Path.cwd()
    places = [project / "behave.ini"]
    with suppress(Exception):  # The run itself says what is wrong.
        runner = CommandRunner(paths, (), settings)
        project, settings = runner.project, runner.settings
        given = [Path(path.removeprefix("@").split(":")[0]).absolute() for path in runner.paths]
        places += [path for path in given if path != project]
    places += [project / part for part in _PROJECT_PARTS]
    places += [*project.glob("*.py"), *project.glob("*.feature"), project / settings.get("profile", "steps")]
    with suppress(CouldNotTell):
        places += cached_profile(Settings.parse(settings).profile, project).files
    return places


class _Files:
    """Tells edits from what the suite itself writes, which must not start run after run."""

    def __init__(self) -> None:
        self._places: set[Path] = set()
        self._seen: _Snapshot = {}
        self._output: set[Path] = set()
        self._follow_up = False  # whether this run is due to a change made during the one before

    def add(self, places: Iterable[Path]) -> None:
        self._places.update(places)
        self._changes()

    def changed_during_run(self) -> set[Path]:
        changed = self._changes() - self._output
        if self._follow_up:
            self._output |= {file for file in changed if file.suffix not in _SOURCES}
            changed -= self._output
        self._follow_up = bool(changed)
        return changed

    def await_change(self) -> set[Path]:
        """Returns once the changes have stopped: an editor may save in several steps."""
        changed: set[Path] = set()
        while True:
            time.sleep(_POLL_SECONDS)
            latest = self._changes()
            if changed and not latest - changed:
                return changed
            changed |= latest

    def _changes(self) -> set[Path]:
        before = self._seen
        self._seen = {file: _version(file) for place in self._places for file in files_in(place)}
        return {file for file, _ in before.items() ^ self._seen.items()}


def _version(file: Path) -> object:
    try:
        status = file.stat()
        return _content(file, status.st_ctime_ns) if file.suffix in _SOURCES else status.st_mtime_ns
    except OSError:
        return None


@cache
def _content(file: Path, _changed_at: int) -> bytes:
    """A source that a hook generates anew for each run has not changed."""
    return hashlib.sha256(file.read_bytes()).digest()


def _in_new_process(run: Callable[[], object]) -> None:
    """This process never loads the project's code, so each fork reads all of it afresh."""
    process = multiprocessing.get_context("fork").Process(target=_as_child, args=[run])
    process.start()
    try:
        process.join()
    finally:
        with interrupts.held_back():
            process.terminate()
            process.join(2 * interrupts.CLEANUP_SECONDS)
            process.kill()


def _as_child(run: Callable[[], object]) -> None:
    os.setsid()  # Ctrl-C reaches it once, by way of the parent.
    sys.dont_write_bytecode = True  # Python's cache misses an edit within the second that keeps the size.
    with suppress(KeyboardInterrupt):
        if parent := multiprocessing.parent_process():
            interrupts.end_with_parent(parent.sentinel)
        run()
