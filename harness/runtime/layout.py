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
from harness.runtime.resources import exclusively, remove_tree, resources
from harness.runtime.templates import place_in

# The harness's own files in a scratch folder, and in a project.
OWN_FOLDER = ".harness"
NOT_COPIED = {OWN_FOLDER, ".git", ".venv"}
_UNUSED_SECONDS = 7 * 24 * 3600
# By the run's folder and the cache's, so that a suite does not wait for the same failure in every scenario.
_failures: dict[tuple[Path, Path], str] = {}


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
        for file in _walk(source, follow_links=True)
        if file.is_file() and "__pycache__" not in file.parts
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
                _prepare_unless_failed(folder, draft, prepare_into)
                draft.rename(folder)
                _remove_unused(cache)
    os.utime(folder)
    _copy(folder, setup.workdir, _files_with_content(setup.workdir), follow_links=False)


def _prepare_unless_failed(folder: Path, draft: Path, prepare_into: Callable[[Path], None]) -> None:
    attempt = resources().folder, folder
    if attempt not in _failures:
        try:
            return prepare_into(draft)
        except CouldNotTell as error:
            _failures[attempt] = str(error)
    raise CouldNotTell(_failures[attempt])


def keep_prepared(workdir: Path, target: Path) -> None:
    _copy(workdir, target, set(), follow_links=False)


def _sources(setup: Setup, values: Mapping[str, str]) -> Iterator[tuple[str, Path]]:
    for place, template in setup.profile.server.copy.items():
        source = setup.local_path(template, values)
        if not source.exists():
            raise CouldNotTell(f"server.copy names {source}, which does not exist.")
        workdir, real = setup.workdir.resolve(), source.resolve()
        if workdir.is_relative_to(real) and not NOT_COPIED & {*workdir.relative_to(real).parts}:
            raise CouldNotTell(
                f"server.copy would never end: {workdir}, in {source}, is the scratch folder. "
                "Set TMPDIR to a folder outside it."
            )
        yield place, source


def _copy(source: Path, target: Path, protected: set[Path], *, follow_links: bool) -> None:
    """A user's links are followed, so that the server cannot write through one into their files."""
    for entry in list(_walk(source, follow_links=follow_links)):
        copy = target / entry.relative_to(source)
        if entry.is_symlink() and not follow_links:
            copy.symlink_to(entry.readlink())
        elif entry.is_dir():
            copy.mkdir(parents=True, exist_ok=True)
        elif entry.is_file():  # not a socket or a broken link
            if copy in protected:
                raise CouldNotTell(
                    f"server.copy or server.prepare would overwrite {copy.name}, which this scenario has "
                    "already filled. Give one of them another place."
                )
            copy.parent.mkdir(parents=True, exist_ok=True)
            status = entry.stat()
            shutil.copyfile(entry, copy)
            copy.chmod(stat.S_IMODE(status.st_mode) | stat.S_IWUSR)
            os.utime(copy, ns=(status.st_atime_ns, status.st_mtime_ns))  # keeps bytecode valid


def _walk(path: Path, *, follow_links: bool, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """`path` and all below it. `above` are the folders on the way here, resolved."""
    yield path
    if path.is_dir() and (follow_links or not path.is_symlink()):
        real = path.resolve()
        if any(folder.is_relative_to(real) for folder in above):
            raise CouldNotTell(
                f"server.copy would never end: {path} is a link to {real}, which holds it. "
                "Remove the link, or copy only the folders that the server needs."
            )
        for child in sorted(path.iterdir()):
            if child.name not in NOT_COPIED:
                yield from _walk(child, follow_links=follow_links, above=(*above, real))


def _files_with_content(folder: Path) -> set[Path]:
    return {file for file in _walk(folder, follow_links=False) if file.is_file() and file.stat().st_size}


def _remove_unused(cache: Path) -> None:
    for folder in cache.iterdir():
        if folder.is_dir() and folder.stat().st_mtime < time.time() - _UNUSED_SECONDS:
            doomed = folder.rename(cache / "draft")  # so that half a folder is never taken for whole
            remove_tree(doomed)
