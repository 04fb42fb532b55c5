"""The files that people wrote, as against those that tools keep."""

import os
from collections.abc import Iterator
from pathlib import Path

_KEPT_BY_TOOLS = ("__pycache__", "node_modules")


def files_in(path: Path) -> Iterator[Path]:
    """In order of name, through links. Leaves out hidden names, editors' backups and virtual environments."""
    if path.is_file():
        yield path
    for folder, folders, files in os.walk(path, followlinks=True):
        here = Path(folder)
        folders[:] = [name for name in sorted(folders) if _is_written(name) and _may_enter(here / name, path)]
        yield from (here / name for name in sorted(files) if _is_written(name) and (here / name).is_file())


def _is_written(name: str) -> bool:
    return not name.startswith(".") and not name.endswith("~") and name not in _KEPT_BY_TOOLS


def _may_enter(folder: Path, top: Path) -> bool:
    if folder.is_symlink():
        on_the_way = (top / parent for parent in folder.relative_to(top).parents)
        if any(visited.resolve().is_relative_to(folder.resolve()) for visited in on_the_way):
            return False  # It leads round in a circle.
    return not os.path.exists(folder / "pyvenv.cfg")  # noqa: PTH110  # Path's raises if it may not look
