"""Follows the files that a server writes. Reading them on demand keeps the log in step with game time."""

import glob
import os
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from harness import limits
from harness.errors import CouldNotTell

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_WILDCARD = re.compile(r"[*?[]")

Line = tuple[str, str]  # source and text


class _Tail:
    def __init__(self, source: str, path: Path) -> None:
        self.source, self.path = source, path
        self.descriptor = os.open(path, os.O_RDONLY)
        self.offset = 0
        self.unfinished = b""

    def size(self) -> int:
        return os.lseek(self.descriptor, 0, os.SEEK_END)

    def read(self, size: int) -> bytes:
        start, self.offset = self.offset, size
        return os.pread(self.descriptor, size - start, start)

    def split(self, data: bytes) -> list[Line]:
        finished, newline, self.unfinished = (self.unfinished + data).rpartition(b"\n")
        lines = [(self.source, line) for line in _decode(finished + newline).split("\n")[:-1]]
        return lines + self.finish() if len(self.unfinished) > limits.LINE_LENGTH else lines

    def finish(self) -> list[Line]:
        rest, self.unfinished = self.unfinished, b""
        return [(self.source, _decode(rest))] if rest else []


class Logs:
    def __init__(self, workdir: Path, patterns: Sequence[str]) -> None:
        """`patterns` are globs, absolute or relative to `workdir`."""
        self._workdir = workdir
        self._patterns = patterns
        self._outputs: dict[Path, _Tail] = {}
        self._files: dict[tuple[int, int], _Tail] = {}  # by inode, so a rotated file is not read twice
        self._listings: dict[str, set[tuple[str, int]] | None] = {}
        self.new_turn()

    def new_turn(self) -> None:
        self._bytes_left, self._lines_left = limits.LOG_PER_TURN, limits.LOG_LINES_PER_TURN

    def follow_output(self, source: str, path: Path) -> None:
        if path not in self._outputs:
            path.touch()
            self._outputs[path] = _Tail(source, path)

    def skip_the_past(self) -> None:
        """An old ready line or error, as in a copied folder, must not count for this start."""
        for path, tail in self._find_files():
            # A server that writes its log afresh may soon be past the old end, so ours are emptied.
            if path.resolve().is_relative_to(self._workdir.resolve()) and os.access(path, os.W_OK):
                os.truncate(path, 0)
            tail.offset = tail.size()

    def read(self, *, to_the_end: bool = False) -> list[Line]:
        """New lines. `to_the_end` includes those that have no line end."""
        self._notice_new_files()
        lines: list[Line] = []
        for tail in self._tails():
            size = tail.size()
            if size < tail.offset:
                lines += tail.finish()
                tail.offset = 0
            if size > tail.offset:
                lines += self._read_within_limits(tail, size)
            if to_the_end:
                lines += tail.finish()
        return lines

    def check_size(self) -> None:
        """Refuse a flood without reading, which would date its lines too early."""
        self._notice_new_files()
        for tail in self._tails():
            self._require_room(tail, tail.size())

    def _read_within_limits(self, tail: _Tail, size: int) -> list[Line]:
        self._require_room(tail, size)
        data = tail.read(size)
        self._bytes_left -= len(data)
        self._lines_left -= data.count(b"\n")
        if self._lines_left < 0:
            raise _flood(f"{limits.LOG_LINES_PER_TURN:,} lines", tail)
        return tail.split(data)

    def _require_room(self, tail: _Tail, size: int) -> None:
        if size - tail.offset > self._bytes_left:
            tail.offset = size
            raise _flood(f"{limits.LOG_PER_TURN // limits.MIB} MiB", tail)

    def _notice_new_files(self) -> None:
        if any(_listing(folder) != known for folder, known in self._listings.items()):
            self._find_files()

    def unfinished(self) -> list[Line]:
        return [(tail.source, _decode(tail.unfinished)) for tail in self._tails() if tail.unfinished]

    def folders(self) -> set[str]:
        return {f"{folder}/" for folder in self._listings}

    def bookmark(self) -> Callable[[], None]:
        places = {tail.path: (tail.offset, tail.unfinished) for tail in self._tails()}

        def rewind() -> None:
            while self._files:  # Each may be another file by now.
                os.close(self._files.popitem()[1].descriptor)
            self._find_files()
            for tail in self._tails():
                tail.offset, tail.unfinished = places.get(tail.path, (0, b""))
            self.new_turn()

        return rewind

    def close(self) -> None:
        tails = self._tails()
        self._outputs, self._files, self._listings = {}, {}, {}
        for tail in tails:
            os.close(tail.descriptor)

    def _tails(self) -> list[_Tail]:
        return [*self._outputs.values(), *self._files.values()]

    def _find_files(self) -> list[tuple[Path, _Tail]]:
        # Listings come first: a file that appears after them shows as a change on the next read.
        self._listings = {}
        for pattern in self._patterns:
            for folder in self._folders_to_watch(pattern):
                self._listings[str(folder)] = _listing(str(folder))
        found = []
        for pattern in self._patterns:
            for name in self._glob(pattern):
                path = self._workdir / name
                try:
                    status = path.stat()
                    identity = (status.st_dev, status.st_ino)
                    if identity not in self._files and path.is_file():
                        self._files[identity] = _Tail(name.removeprefix("./"), path)
                except FileNotFoundError:
                    continue
                except OSError as error:
                    raise CouldNotTell(f"Cannot read the log {path}: {error.strerror}.") from None
                if identity in self._files:
                    found.append((path, self._files[identity]))
        return found

    def _folders_to_watch(self, pattern: str) -> Iterator[Path]:
        """From the last folder that has no wildcard, down to those that hold the files."""
        parents = Path(pattern).parents
        for parent in reversed(parents):
            if _WILDCARD.search(str(parent)):
                yield from (self._workdir / name for name in self._glob(f"{parent}/"))
            elif parent == next(fixed for fixed in parents if not _WILDCARD.search(str(fixed))):
                yield self._workdir / parent

    def _glob(self, pattern: str) -> list[str]:
        # Path.glob takes no absolute pattern.
        return sorted(glob.glob(pattern, root_dir=self._workdir, recursive=True))  # noqa: PTH207


def _flood(amount: str, tail: _Tail) -> CouldNotTell:
    return CouldNotTell(
        f"The server wrote more than {amount} of log ({tail.source}) in one turn, which is the limit. "
        "Look for a loop, or make it log less."
    )


def _listing(folder: str) -> set[tuple[str, int]] | None:
    """A folder's time stamp is too coarse to show a file made in the same few milliseconds."""
    try:
        return {(entry.name, entry.inode()) for entry in os.scandir(folder)}
    except OSError:
        return None


def _decode(data: bytes) -> str:
    return _COLOUR.sub("", data.decode(errors="replace")).replace("\r\n", "\n")
