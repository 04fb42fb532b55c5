"""Which run folders are ours, which are in use, and the removal of old ones."""

import fcntl
import re
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from harness.coverage.stored import LCOV, STORED
from harness.report.entries import TIMELINE

RUNS_KEPT = 20

REPORT = "report.html"
JUNIT = "junit.xml"
SHARD = "shard.json"
TRANSCRIPT = "transcript.txt"
SERVER_LOG = "server.log"

_MARKER = ".mud-harness-run"
_UNFINISHED = re.compile(r"^\.|\.\d+\.tmp$|\.part$")  # around the name of a file that was being written

# An open marker says that its run is being written. The system closes it however the process ends.
_claims: dict[Path, BinaryIO] = {}


def claim(run: Path) -> None:
    _claims[run] = (run / _MARKER).open("w+b")
    with suppress(OSError):  # on a file system without locks, every run counts as in use
        fcntl.flock(_claims[run], fcntl.LOCK_SH)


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
            with (run / _MARKER).open("r+b") as marker:
                fcntl.flock(marker, fcntl.LOCK_EX | fcntl.LOCK_NB)  # It fails if the run is in use.
            _remove_run(run)


def _remove_run(run: Path) -> None:
    for folder in run.iterdir():
        if folder.is_dir() and not folder.is_symlink():
            with suppress(OSError):
                _remove(folder, TIMELINE, TRANSCRIPT, SERVER_LOG)
    _remove(run, REPORT, JUNIT, SHARD, LCOV, STORED)


def _remove(folder: Path, *our_files: str) -> None:
    for path in list(folder.iterdir()):
        if _UNFINISHED.sub("", path.name) in our_files or path.name == _MARKER:
            path.unlink()
    folder.rmdir()
