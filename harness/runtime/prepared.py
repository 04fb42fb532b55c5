"""The project's cache of what server.prepare and server.after_prepare have made."""

import json
import os
import time
from collections.abc import Callable, Iterable, Mapping
from fnmatch import fnmatchcase
from pathlib import Path

from harness.errors import CouldNotTell, did_you_mean
from harness.runtime.layout import OWN_FOLDER, copy_tree
from harness.runtime.resources import exclusively, remove_tree, resources

_UNUSED_SECONDS = 7 * 24 * 3600
_FILES, _RECORD = "files", "changes.json"
# By the run's folder and the cache's, so that a suite does not wait for the same failure in every scenario.
_failures: dict[tuple[Path, Path], str] = {}


def cached(
    project: Path, key: str, make: Callable[[Path], None], is_sound: Callable[[Path], bool] = Path.is_dir
) -> Path:
    """The folder cached under `key`. The first worker to need it makes it, and the others wait."""
    cache = project / OWN_FOLDER / "prepared"
    folder = cache / key
    if not is_sound(folder):
        cache.mkdir(parents=True, exist_ok=True)
        with exclusively(cache / "lock"):
            if not is_sound(folder):
                _remove(folder)
                remove_tree(draft := cache / "draft")
                _make_unless_failed(folder, draft, make)
                draft.rename(folder)
                for other in cache.iterdir():
                    if other.stat().st_mtime < time.time() - _UNUSED_SECONDS:
                        _remove(other)
    os.utime(folder)
    return folder


def _make_unless_failed(folder: Path, draft: Path, make: Callable[[Path], None]) -> None:
    attempt = resources().folder, folder
    if attempt not in _failures:
        try:
            return make(draft)
        except CouldNotTell as error:
            _failures[attempt] = str(error)
    raise CouldNotTell(_failures[attempt])


def _remove(folder: Path) -> None:
    if folder.is_dir():
        remove_tree(doomed := folder.with_name("draft"))
        remove_tree(folder.rename(doomed))  # so that half a folder is never taken for whole


def inputs_among(sources: Mapping[str, str], patterns: Iterable[str]) -> dict[str, str]:
    """A pattern that names a folder takes all that is in it."""
    inputs: dict[str, str] = {}
    for pattern in patterns:
        plain = os.path.normpath(pattern)
        places = [place for place in sources if fnmatchcase(place, plain) or fnmatchcase(place, f"{plain}/*")]
        if not places and ("*" not in pattern or "{" in pattern):
            raise CouldNotTell(
                f'server.prepare_inputs has "{pattern}", and server.copy puts nothing there. Give a place in '
                f"the scratch folder.{did_you_mean(plain, sources)}"
            )
        inputs |= {place: sources[place] for place in places}
    return inputs


def keep_changes(workdir: Path, changed: Iterable[str], sources: Mapping[str, str], target: Path) -> None:
    """With what each file was made from, since the change would hide an edit to that."""
    places = sorted(os.path.relpath(path, workdir) for path in changed if not path.endswith("/"))
    places = [place for place in places if Path(place).parts[0] != OWN_FOLDER]
    (target / _FILES).mkdir(parents=True)
    for place in places:
        made, kept = workdir / place, target / _FILES / place
        kept.parent.mkdir(parents=True, exist_ok=True)
        if made.is_dir() and not made.is_symlink():
            kept.mkdir(exist_ok=True)
        elif os.path.lexists(made):
            copy_tree(made, kept, overwriting=True)
    removed = [place for place in places if not os.path.lexists(workdir / place)]
    record = {"made_from": {place: sources.get(place) for place in places}, "removed": removed}
    (target / _RECORD).write_text(json.dumps(record), encoding="ascii")


def changes_fit(folder: Path, sources: Mapping[str, str]) -> bool:
    if not folder.is_dir():
        return False
    made_from = json.loads((folder / _RECORD).read_bytes())["made_from"]
    return all(sources.get(place) == digest for place, digest in made_from.items())


def apply_changes(folder: Path, workdir: Path) -> None:
    for place in reversed(json.loads((folder / _RECORD).read_bytes())["removed"]):
        remove_tree(path) if (path := workdir / place).is_dir() else path.unlink(missing_ok=True)
    copy_tree(folder / _FILES, workdir, overwriting=True)
