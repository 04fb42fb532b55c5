"""Runs a suite again whenever its files change."""

import hashlib
import multiprocessing
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from functools import cache
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NoReturn

from harness.engine.settings import Settings
from harness.engine.setup import cached_profile
from harness.engine.snapshots.templates import Templates
from harness.errors import CouldNotTell
from harness.gherkin.command_runner import CommandRunner
from harness.profile import Profile, fill
from harness.running import interrupts
from harness.running.files import files_in
from harness.running.run import close_all

_LOOK_MILLISECONDS = 1000
_PROJECT_PARTS = ("features", "steps", "fixtures", "environment.py", "behave.ini")
_SOURCES = (".feature", ".py", ".sql", ".toml", ".ini")

_Snapshot = dict[Path, object]


def watch(run: Callable[[Templates], object], places: Callable[[], Iterable[Path]]) -> NoReturn:
    """`places` is asked before each run, as a change to behave.ini or a profile can add some."""
    interrupts.treat_sigterm_as_ctrl_c()
    files = _Files()
    while True:
        with closing(_Runner(run)) as runner:
            while True:
                files.add(places())
                read_by_server = runner.run()
                changed = files.changed_during_run()
                files.add(read_by_server)
                if not changed:
                    print("\nWatching for changes. Ctrl-C ends it.", flush=True)
                    changed = files.await_change()
                others = f" and {len(changed) - 1} more" if len(changed) > 1 else ""
                print(f"\n{os.path.relpath(min(changed))}{others} changed.\n", flush=True)
                if not runner.is_alive() or any(file.suffix != ".feature" for file in changed):
                    break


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
        profile = cached_profile(Settings.parse(settings).profile, project)
        places += [*profile.files, *_server_files(profile, project)]
    return places


def _server_files(profile: Profile, project: Path) -> Iterator[Path]:
    server = profile.server
    commands = [server.command, *(process.command for process in server.processes.values())]
    words = [word for command in commands for word in command if word.startswith("{")]
    for template in [*server.copy.values(), *server.templates.values(), *words]:
        with suppress(CouldNotTell):  # It has a placeholder that is no folder.
            path = project / fill(template, {**profile.folders, "project": project})
            if template not in words or os.path.isfile(path):  # noqa: PTH113  # Path's raises for a long word
                yield path


class _Files:
    """Tells edits from what the suite itself writes, which must not start run after run."""

    def __init__(self) -> None:
        self._places: set[Path] = set()
        self._seen: _Snapshot = {}
        self._output: set[Path] = set()
        self._follow_up = False  # whether this run is due to a change made during the one before

    def add(self, places: Iterable[Path]) -> None:
        new = set(places) - self._places
        self._places |= new
        self._seen |= {
            file: _version(file) for place in new for file in files_in(place) if file not in self._seen
        }

    def changed_during_run(self) -> set[Path]:
        changed = self._changes() - self._output
        if self._follow_up:
            self._output |= {file for file in changed if file.suffix not in _SOURCES}
            changed -= self._output
        self._follow_up = bool(changed)
        return changed

    def await_change(self) -> set[Path]:
        """Returns once the changes have stopped: an editor may save in several steps."""
        import watchfiles

        if changed := self._changes():
            return changed
        folders = {path.parent for path in [*self._seen, *self._places] if path.parent.is_dir()}
        # The time-out finds what came before the watch began, or in a new folder.
        events = watchfiles.watch(
            *folders,
            recursive=False,
            watch_filter=None,
            rust_timeout=_LOOK_MILLISECONDS,
            yield_on_timeout=True,
        )
        with closing(events):
            return next(changed for _ in events if (changed := self._changes()))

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


class _Runner:
    """A process that runs the suite, and keeps its templates in between.

    This one never loads the project's code, so each new fork reads all of it afresh.
    """

    def __init__(self, run: Callable[[Templates], object]) -> None:
        self._connection, theirs = multiprocessing.Pipe()
        self._process = multiprocessing.get_context("fork").Process(target=_as_child, args=[run, theirs])
        self._process.start()
        theirs.close()
        self._is_alive = True

    def run(self) -> list[Path]:
        """Returns the project's files that the server read while it booted."""
        try:
            self._connection.send(None)
            return list(self._connection.recv())
        except (EOFError, OSError):
            self._is_alive = False
            return []

    def is_alive(self) -> bool:
        return self._is_alive and self._process.is_alive()

    def close(self) -> None:
        with interrupts.held_back():
            self._process.terminate()
            self._process.join(2 * interrupts.CLEANUP_SECONDS)
            self._process.kill()
            self._connection.close()


def _as_child(run: Callable[[Templates], object], parent: Connection) -> None:
    os.setsid()  # Ctrl-C reaches it once, by way of the parent.
    sys.dont_write_bytecode = True  # Python's cache misses an edit within the second that keeps the size.
    templates = Templates()
    templates.expects_many = True
    try:
        with suppress(KeyboardInterrupt, EOFError, ConnectionError):
            if process := multiprocessing.parent_process():
                interrupts.end_with_parent(process.sentinel)
            while True:
                parent.recv()
                run(templates)
                sys.stdout.flush()
                parent.send(templates.files_read())
    finally:
        with suppress(KeyboardInterrupt), interrupts.held_back():
            close_all(templates)
