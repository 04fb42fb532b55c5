"""Takes a project to a machine that does not have it."""

import hashlib
import io
import os
import tarfile
import threading
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from harness import runtime
from harness.engine.settings import Settings
from harness.engine.setup import cached_profile
from harness.errors import CouldNotTell
from harness.profile.loading import default_name
from harness.running.files import files_in
from harness.running.suite import SuiteSpec

MOST_MEGABYTES = 200


@dataclass(frozen=True)
class ProjectArchive:
    root: Path  # where it was packed
    spec: SuiteSpec
    data: bytes


def pack(spec: SuiteSpec, project: Path) -> ProjectArchive:
    # The behave.ini in force may be that of a folder above the project.
    root = spec.folder if project.is_relative_to(spec.folder) else project
    if not spec.folder.is_relative_to(root):
        raise CouldNotTell(f"With --cluster, run the command in the project's folder, {project}.")
    files = list(files_in(root))
    _require_small(root, files)
    if (spec.folder / ".behaverc").is_file():
        files.append(spec.folder / ".behaverc")
    features = [Path(os.path.normpath(spec.folder / file)) for file in spec.files]
    # A census keeps its probes in a hidden folder.
    files = list(dict.fromkeys([*files, *(file for file in features if file.is_relative_to(root))]))
    needed = features + _profile_files(spec.settings, project)
    if left_out := {file.resolve() for file in needed} - {file.resolve() for file in files}:
        raise CouldNotTell(
            f"{min(left_out)} cannot be sent to the cluster. Move it into {root}, and not to a hidden folder."
        )
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", dereference=True) as tar:
        for file in files:
            tar.add(file, file.relative_to(root))
    settings = dict(spec.settings)
    if Path(settings.get("profile", "")).is_absolute():
        settings["profile"] = os.path.relpath(settings["profile"], project)
    return ProjectArchive(root, replace(spec, settings=settings), buffer.getvalue())


def _profile_files(settings: Mapping[str, str], project: Path) -> list[Path]:
    """Those that do not come with the harness."""
    bundled = cached_profile(default_name(), project).files[0].parent
    with suppress(CouldNotTell):  # Each scenario reports it when it runs.
        files = cached_profile(Settings.parse(settings).profile, project).files
        return [file for file in files if file.parent != bundled]
    return []


def _require_small(root: Path, files: list[Path]) -> None:
    sizes: Counter[str] = Counter()
    for file in files:
        sizes[file.relative_to(root).parts[0]] += file.stat().st_size
    if sizes.total() > MOST_MEGABYTES * 1_000_000:
        [(largest, size)] = sizes.most_common(1)
        raise CouldNotTell(
            f"{root} is too large to send to the cluster: the limit is {MOST_MEGABYTES} MB, and "
            f"{largest} has {size // 1_000_000} MB. Install large things on the workers, outside the project."
        )


_guard = threading.Lock()
_copies: dict[bytes, Path] = {}
_users: Counter[bytes] = Counter()


@contextmanager
def unpacked(archive: ProjectArchive) -> Iterator[Path]:
    """The copy stays until another project comes, so what the server's `prepare` makes is made once."""
    key = hashlib.sha256(archive.data).digest()
    with _guard:
        for unused in [other for other in _copies if other != key and not _users[other]]:
            runtime.remove_scratch_folder(_copies.pop(unused))
        if key not in _copies:
            folder = runtime.scratch_folder()
            with tarfile.open(fileobj=io.BytesIO(archive.data)) as tar:
                tar.extractall(folder, filter="data")
            _copies[key] = folder
        _users[key] += 1
    try:
        yield _copies[key]
    finally:
        with _guard:
            _users[key] -= 1
