"""Copies files into a scratch folder."""

import os
import shutil
import stat
from collections.abc import Iterator, Mapping
from pathlib import Path

from harness.errors import CouldNotTell
from harness.profile import fill
from harness.runtime.hashing import file_digest
from harness.runtime.interface import Setup
from harness.runtime.templates import place_in

# The harness's own files in a scratch folder, and in a project.
OWN_FOLDER = ".harness"
NOT_COPIED = {OWN_FOLDER, ".git", ".venv"}


def copy_sources(setup: Setup, values: Mapping[str, str]) -> None:
    if not setup.profile.server.copy:
        return
    earlier = _files_with_content(setup.workdir)
    for place, source in _sources(setup, values):
        _copy(source, place_in(setup, place, values), earlier, follow_links=True)


def source_digests(setup: Setup, values: Mapping[str, str]) -> dict[str, str]:
    """By each file's place in the scratch folder."""
    return {
        str(Path(fill(place, values), file.relative_to(source))): file_digest(file)
        for place, source in _sources(setup, values)
        for file in _walk(source, follow_links=True)
        if file.is_file() and "__pycache__" not in file.parts
    }


def copy_tree(source: Path, target: Path, *, overwriting: bool = False) -> None:
    """Links stay links."""
    _copy(source, target, set() if overwriting else _files_with_content(target), follow_links=False)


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
            copy.unlink(missing_ok=True)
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
