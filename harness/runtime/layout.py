"""Fills a scratch folder: server.copy, and the cached result of server.prepare."""

import os
import shutil
import stat
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from harness.errors import CouldNotTell
from harness.runtime.hashing import file_digest
from harness.runtime.interface import Setup
from harness.runtime.resources import exclusively, remove_tree
from harness.runtime.templates import place_in

# The harness's own files in a scratch folder, and in a project.
OWN_FOLDER = ".harness"
_NOT_COPIED = {OWN_FOLDER, ".git", ".venv"}
_UNUSED_SECONDS = 7 * 24 * 3600


def copy_sources(setup: Setup, values: Mapping[str, str]) -> None:
    if not setup.profile.server.copy:
        return
    earlier = _files_with_content(setup.workdir)
    for place, source in _sources(setup, values):
        _copy(source, place_in(setup, place, values), earlier, follow_links=True)


def source_digests(setup: Setup, values: Mapping[str, str]) -> list[tuple[str, str, str]]:
    return [
        (place, str(file.relative_to(source)), file_digest(file))
        for place, source in _sources(setup, values)
        for file in _files(source)
        if "__pycache__" not in file.parts
    ]


def copy_prepared(setup: Setup, key: str, prepare_into: Callable[[Path], None]) -> None:
    """Copy the folder cached under `key`. The first worker to need it makes it, and the others wait."""
    cache = setup.project / OWN_FOLDER / "prepared"
    folder = cache / key
    if not folder.is_dir():
        cache.mkdir(parents=True, exist_ok=True)
        with exclusively(cache / "lock"):
            if not folder.is_dir():
                draft = cache / "draft"
                remove_tree(draft)
                prepare_into(draft)
                draft.rename(folder)
                _remove_unused(cache)
    os.utime(folder)
    _copy(folder, setup.workdir, _files_with_content(setup.workdir), follow_links=False)


def keep_prepared(workdir: Path, target: Path) -> None:
    _copy(workdir, target, set(), follow_links=False)


def _sources(setup: Setup, values: Mapping[str, str]) -> Iterator[tuple[str, Path]]:
    for place, template in setup.profile.server.copy.items():
        source = setup.local_path(template, values)
        if not source.exists():
            raise CouldNotTell(f"server.copy names {source}, which does not exist.")
        yield place, source


def _copy(source: Path, target: Path, protected: set[Path], *, follow_links: bool) -> None:
    """A user's links are followed, so that the server cannot write through one into their files."""
    if source.is_symlink() and not follow_links:
        target.symlink_to(source.readlink())
    elif source.is_dir():
        target.mkdir(parents=True, exist_ok=True)
        for child in source.iterdir():
            if child.name not in _NOT_COPIED:
                _copy(child, target / child.name, protected, follow_links=follow_links)
    elif source.is_file():  # not a socket or a broken link
        if target in protected:
            raise CouldNotTell(
                f"server.copy or server.prepare would overwrite {target.name}, which this scenario has "
                "already filled. Give one of them another place."
            )
        target.parent.mkdir(parents=True, exist_ok=True)
        status = source.stat()
        shutil.copyfile(source, target)
        target.chmod(stat.S_IMODE(status.st_mode) | stat.S_IWUSR)
        os.utime(target, ns=(status.st_atime_ns, status.st_mtime_ns))  # keeps bytecode valid


def _files(source: Path) -> Iterator[Path]:
    if source.is_file():
        yield source
    elif source.is_dir():
        for child in sorted(source.iterdir()):
            if child.name not in _NOT_COPIED:
                yield from _files(child)


def _files_with_content(folder: Path) -> set[Path]:
    return {file for file in _files(folder) if file.stat().st_size}


def _remove_unused(cache: Path) -> None:
    for folder in cache.iterdir():
        if folder.is_dir() and folder.stat().st_mtime < time.time() - _UNUSED_SECONDS:
            doomed = folder.rename(cache / "draft")  # so that half a folder is never taken for whole
            remove_tree(doomed)
