"""Tells what has changed in a scratch folder, and puts it back as it was.

Paths are strings, since pathlib would take longer than all the rest. A folder's list of names is a path of
its own, which ends in a slash.
"""

import os
import shutil
import stat
import time
import zlib
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

_LEFT_ALONE, _BYTECODE = ".clock", "__pycache__"
# A file that is written again this soon may keep its time stamp, so its content is compared.
_COARSEST_TIME = 2 * 10**9

_Stamp = tuple[int, ...]


class FolderState:
    def __init__(self, root: Path, always_compared: Collection[str] = ()) -> None:
        """A write through a mapping need not change a file's time, so such files are `always_compared`."""
        self._root, self._always_compared = str(root), always_compared
        self._statuses = dict(walk(self._root))
        self._stamps = {path: _stamp(status) for path, status in self._statuses.items()}
        recent = time.time_ns() - _COARSEST_TIME
        self._checksums = {
            path: _checksum(path)
            for path, status in self._statuses.items()
            if stat.S_ISREG(status.st_mode) and (status.st_mtime_ns > recent or path in always_compared)
        }

    def changes(self) -> set[str]:
        """But for Python's bytecode, which follows from the rest."""
        changed, came_or_went = ({p for p in paths if f"/{_BYTECODE}" not in p} for paths in self._compare())
        return changed | {os.path.dirname(path) + "/" for path in came_or_went}

    def _compare(self) -> tuple[set[str], set[str]]:
        """All that has changed, and those of them that have come or gone."""
        recent = time.time_ns() - _COARSEST_TIME
        stamps = {path: _stamp(status) for path, status in walk(self._root)}
        changed = {path for path, _ in stamps.items() ^ self._stamps.items()}
        for path in changed & stamps.keys() & self._stamps.keys():
            # Some loggers set their file's mode each time that they open it.
            if stamps[path][:-1] == self._stamps[path][:-1] != () and self._has_old_content(path):
                self._stamps[path] = stamps[path]
                changed.remove(path)
        for path in self._checksums.keys() - changed:
            if _checksum(path) != self._checksums[path]:
                changed.add(path)
            elif self._statuses[path].st_mtime_ns < recent and path not in self._always_compared:
                del self._checksums[path]
        return changed, stamps.keys() ^ self._stamps.keys()

    def _has_old_content(self, path: str) -> bool:
        """Of a file whose size and time of writing are as they were."""
        return True


class WatchedFolder(FolderState):
    """Also tells what has been read, by whatever means, unless the disk keeps no times of access."""

    def __init__(self, root: Path) -> None:
        for path, status in reversed([(str(root), root.stat()), *walk(str(root))]):
            os.utime(path, ns=(0, status.st_mtime_ns), follow_symlinks=False)
        super().__init__(root)
        for path in [self._root, *self._checksums, *self._folders()]:  # We have just read these.
            status = os.lstat(path)
            os.utime(path, ns=(0, status.st_mtime_ns))
            if path != self._root:
                self._stamps[path] = _stamp(os.lstat(path))

    def used(self) -> set[str]:
        folders, read = {self._root, *self._folders()}, set()
        for path in [self._root, *self._statuses]:
            with suppress(OSError):
                if os.lstat(path).st_atime_ns:
                    read.add(path + "/" * (path in folders))
        return read | {path for path in self.changes() if not path.endswith("/")}

    def _folders(self) -> list[str]:
        return [path for path, status in self._statuses.items() if stat.S_ISDIR(status.st_mode)]


class SavedFolder(FolderState):
    def __init__(
        self, root: Path, store: Path, *, open_files: Collection[str], written: Collection[str]
    ) -> None:
        """`open_files` keep their inodes, on which mappings and SQLite depend."""
        self._store, self._numbers = store, {}
        store.mkdir()
        for number, (path, status) in enumerate(walk(str(root))):
            self._numbers[path] = number
            if stat.S_ISREG(status.st_mode):
                shutil.copyfile(path, store / str(number))
            if (path in open_files and not stat.S_ISDIR(status.st_mode)) or not _is_ordinary(status):
                os.link(path, store / f"{number}.link", follow_symlinks=False)
        super().__init__(root, written)

    def restore(self) -> None:
        changed, remade_in = sorted(self._compare()[0]), set()
        for path in changed:
            self._remove_if_replaced(path)
        for path in changed:
            if path in self._statuses:
                if not os.path.lexists(path):
                    remade_in.add(os.path.dirname(path))
                self._put_back(path, self._statuses[path])
                self._stamps[path] = _stamp(os.lstat(path))
        for folder in remade_in:
            self._put_in_order(folder)

    def _put_in_order(self, folder: str) -> None:
        """Some disks list a folder by age, and a game may load its files in that order."""
        paths = [path for path in self._statuses if os.path.dirname(path) == folder]
        for order in ([], paths, paths[::-1]):
            for path in order:
                os.rename(path, f"{self._store}/moved")
                os.rename(f"{self._store}/moved", path)
            if [f"{folder}/{name}" for name in os.listdir(folder) if name != _LEFT_ALONE] == paths:
                return
        raise OSError(f"{folder} cannot be put back in its order")

    def _has_old_content(self, path: str) -> bool:
        saved = f"{self._store}/{self._numbers[path]}"
        return not os.path.isfile(saved) or _checksum(path) == _checksum(saved)

    def _remove_if_replaced(self, path: str) -> None:
        with suppress(FileNotFoundError, NotADirectoryError):
            now, then = os.lstat(path), self._statuses.get(path)
            if stat.S_ISDIR(now.st_mode):
                os.chmod(path, 0o700)
                if not (then and stat.S_ISDIR(then.st_mode)):
                    shutil.rmtree(path)
            elif not (then and os.path.samestat(now, then) and now.st_mode == then.st_mode):
                os.unlink(path)

    def _put_back(self, path: str, status: os.stat_result) -> None:
        saved = f"{self._store}/{self._numbers[path]}"
        if stat.S_ISDIR(status.st_mode):
            os.makedirs(path, exist_ok=True)
        elif not os.path.lexists(path) and os.path.lexists(f"{saved}.link"):
            os.link(f"{saved}.link", path, follow_symlinks=False)
        if stat.S_ISREG(status.st_mode):
            # In place and never shorter than it was, since a template may have it mapped.
            with open(saved, "rb") as source, open(os.open(path, os.O_WRONLY | os.O_CREAT), "wb") as target:
                shutil.copyfileobj(source, target)
                target.truncate()
            os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
        if not stat.S_ISLNK(status.st_mode):
            os.chmod(path, stat.S_IMODE(status.st_mode))


def walk(folder: str) -> Iterator[tuple[str, os.stat_result]]:
    """A folder comes before what it holds. Links are not followed."""
    with os.scandir(folder) as entries:
        found = [(e.path, e.stat(follow_symlinks=False)) for e in entries if e.name != _LEFT_ALONE]
    for path, status in found:
        yield path, status
        if stat.S_ISDIR(status.st_mode):
            yield from walk(path)


def version_of(path: str) -> list[int]:
    """Of a file outside the scratch folder, or of a folder's list. It differs after any change."""
    try:
        status = os.stat(path)
    except OSError:
        return []
    if stat.S_ISREG(status.st_mode) or path.endswith("/"):
        return [status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns]
    return [stat.S_IFMT(status.st_mode)]


def versions_under(roots: Iterable[Path], left_out: Collection[str] = ()) -> list[tuple[str, list[int]]]:
    """Through links, as server.copy goes."""
    found, seen, pending = [], set(), [str(root) for root in roots]
    while pending:
        found.append((path := pending.pop(), version := version_of(path)))
        if version == [stat.S_IFDIR] and (real := os.path.realpath(path)) not in seen:
            seen.add(real)
            names = set(os.listdir(path)).difference([_BYTECODE], left_out)
            pending += [f"{path}/{name}" for name in sorted(names)]
    return found


def _is_ordinary(status: os.stat_result) -> bool:
    return stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode)


def _stamp(status: os.stat_result) -> _Stamp:
    if stat.S_ISDIR(status.st_mode):
        return (status.st_mode,)
    return status.st_mode, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _checksum(path: str) -> int:
    with open(path, "rb") as file:
        return zlib.crc32(file.read())
