"""Which run folders are ours, which are in use, and the removal of old ones."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from harness.report.entries import TIMELINE

RUNS_KEPT = 20

REPORT = "report.html"
JUNIT = "junit.xml"
SHARD = "shard.json"
TRANSCRIPT = "transcript.txt"
SERVER_LOG = "server.log"
UNFINISHED = ".part"

_MARKER = ".mud-harness-run"

# An open marker says that its run is being written. The system closes it however the process ends.
_claims: dict[Path, BinaryIO] = {}

if sys.platform == "win32":

    def _lock(file: BinaryIO) -> None:
        """Holding the file open is enough."""

    def _in_use(marker: Path) -> bool:
        try:
            marker.rename(marker)
        except OSError:
            return True
        return False

else:
    import fcntl

    def _lock(file: BinaryIO) -> None:
        with suppress(OSError):  # on a file system without locks, every run counts as in use
            fcntl.flock(file, fcntl.LOCK_SH)

    def _in_use(marker: Path) -> bool:
        try:
            with marker.open("r+b") as file:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            return True
        return False


def claim(run: Path) -> None:
    _claims[run] = (run / _MARKER).open("w+b")
    _lock(_claims[run])


def release(run: Path) -> None:
    if file := _claims.pop(run, None):
        file.close()


def our_runs(runs: Path) -> list[Path]:
    """Oldest first."""
    return sorted(marker.parent for marker in runs.glob(f"*/{_MARKER}") if not marker.parent.is_symlink())


def prune(runs: Path) -> None:
    for run in our_runs(runs)[:-RUNS_KEPT]:
        # Another process may be pruning too, and a folder with someone's own files in it stays.
        with suppress(OSError):
            if not _in_use(run / _MARKER):
                _remove_run(run)


def _remove_run(run: Path) -> None:
    for folder in run.iterdir():
        if folder.is_dir() and not folder.is_symlink():
            with suppress(OSError):
                _remove(folder, TIMELINE, TRANSCRIPT, SERVER_LOG)
    _remove(run, REPORT, JUNIT, SHARD, _MARKER)


def _remove(folder: Path, *our_files: str) -> None:
    for path in list(folder.iterdir()):
        if path.name.removesuffix(UNFINISHED) in our_files:
            path.unlink()
    folder.rmdir()
