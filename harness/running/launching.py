"""Starts a worker: by forking where that is safe, which saves loading everything again."""

import importlib
import multiprocessing
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from harness.running import worker
from harness.running.suite import Suite


class Process(Protocol):
    def wait(self, timeout: float | None = None) -> int: ...
    def kill(self) -> None: ...


def can_fork(suite: Suite) -> bool:
    """Not if the project's hooks have set something up, or there is a thread or a connection to share."""
    if sys.platform != "linux" or threading.active_count() > 1:
        return False
    if suite.own_hooks & {"before_all", "after_all"}:
        return False
    for link in Path("/proc/self/fd").glob("*"):
        with suppress(FileNotFoundError):  # the one that listed the folder
            if int(link.name) > 2 and not link.readlink().is_relative_to(suite.project / ".harness"):
                return False
    return True


def fork(suite: Suite, channel: int, lifeline: int, close_parents_ends: Callable[[], None]) -> Process:
    if (profile := suite.profile()) and profile.database:
        importlib.import_module("sqlalchemy")  # once, and not in each worker

    def become_worker() -> None:
        os.setsid()
        close_parents_ends()
        worker.main(channel, lifeline, suite)

    return _Fork(become_worker)


def spawn(folder: Path, channel: int, lifeline: int) -> Process:
    """Not through multiprocessing, which refuses to start a process from a Dask worker."""
    # With -P, a file in the project cannot hide a library.
    python = [sys.executable, "-PB" if sys.dont_write_bytecode else "-P"]
    return subprocess.Popen(
        [*python, "-m", worker.__name__, str(channel), str(lifeline)],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        pass_fds=[channel, lifeline],
        start_new_session=True,  # Ctrl-C reaches it once, by way of the parent.
    )


class _Fork:
    def __init__(self, target: Callable[[], None]) -> None:
        self._process = multiprocessing.get_context("fork").Process(target=target)
        self._process.start()

    def wait(self, timeout: float | None = None) -> int:
        self._process.join(timeout)
        if self._process.exitcode is None:
            raise subprocess.TimeoutExpired("a worker", timeout or 0)
        return self._process.exitcode

    def kill(self) -> None:
        self._process.kill()
