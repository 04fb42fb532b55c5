"""Reads the lines that a Python server has noted, and adds the game's files that it never imported."""

import ast
import json
import os
import subprocess
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from harness.coverage.lines import Function, Source, as_bits
from harness.coverage.origins import Origins, text_digest
from harness.errors import CouldNotTell

_SCRIPT = Path(__file__).with_name("statements.py")
_NEVER_ENTERED = ("__pycache__", "node_modules", "site-packages")
_TESTS = ("environment.py", "steps", "features")  # in the project


@dataclass(frozen=True)
class _Statements:
    code: int
    functions: frozenset[Function]
    starts: list[int]  # for each line, the one on which its statement begins


_known: dict[tuple[Path, str], _Statements | None] = {}  # None for what is not valid Python


def read(saves: Collection[Path], origins: Origins) -> Iterator[tuple[Path, Source]]:
    noted: dict[tuple[str, str], dict[str, set[int]]] = {}
    for save in (ast.literal_eval(file.read_text("ascii")) for file in saves):
        if save["library"] is None:
            raise CouldNotTell(
                "The server's Python lacks coverage.py, or its C extension. "
                f"Install it with: {save['python']} -m pip install 'coverage>=7'"
            )
        files = noted.setdefault((save["python"], save["library"]), {})
        for seen, lines in save["ran"].items():
            files.setdefault(seen, set()).update(lines)
    for (python, library), files in noted.items():
        ran = [(source, lines) for seen, lines in files.items() if (source := origins.source_of(Path(seen)))]
        imported = {source for source, _ in ran}
        ran += [(source, set()) for source in _around(imported, origins) - imported]
        statements = _statements_of({source for source, _ in ran}, python, library)
        for source, lines in ran:
            if (found := statements[source]) and found.code:
                starts = as_bits(found.starts[line] for line in lines if 0 < line < len(found.starts))
                yield source, Source(found.code, starts & found.code, found.functions)


def _around(imported: set[Path], origins: Origins) -> set[Path]:
    """The files of the packages, plain folders and folders in server.copy that have an imported one."""
    copied = {folder.resolve() for folder in origins.copied.values()}
    found = {file for root in copied if any(root in f.parents for f in imported) for file in _files_in(root)}
    roots = set()
    for folder in {file.parent for file in imported}:
        while _is_package(folder) and _is_package(folder.parent) and folder != folder.parent:
            folder = folder.parent
        if folder.name not in ("site-packages", "dist-packages"):
            roots.add(folder)
    found.update(file for root in roots for file in _files_in(root, only_packages=not _is_package(root)))
    tests = [origins.project / name for name in _TESTS]
    sources = filter(None, map(origins.source_of, found))
    return {file for file in sources if not any(map(file.is_relative_to, tests))}


def _is_package(folder: Path) -> bool:
    return os.path.isfile(folder / "__init__.py")  # noqa: PTH113  # Path's raises if it may not look


def _files_in(root: Path, *, only_packages: bool = False) -> Iterator[Path]:
    for folder, folders, files in os.walk(root):
        if "pyvenv.cfg" in files and folder != str(root):
            folders.clear()
            continue
        folders[:] = [name for name in folders if name[0] != "." and name not in _NEVER_ENTERED]
        if only_packages and folder == str(root):
            folders[:] = [name for name in folders if _is_package(root / name)]
        yield from (Path(folder, name) for name in files if name.endswith(".py") and name[0] != ".")


def _statements_of(sources: set[Path], python: str, library: str) -> dict[Path, _Statements | None]:
    keys = {source: (source, text_digest(source)) for source in sources}
    if unknown := [str(source) for source, key in keys.items() if key not in _known]:
        command = [python, "-I", str(_SCRIPT), library]
        done = subprocess.run(command, input=json.dumps(unknown), capture_output=True, text=True, check=False)
        if done.returncode:
            last = done.stderr.strip().rpartition("\n")[2]
            raise CouldNotTell(f"coverage.py could not read the source in {python}: {last}")
        for path, found in json.loads(done.stdout).items():
            _known[keys[Path(path)]] = found and _Statements(
                as_bits(found["code"]), frozenset(Function(*f) for f in found["functions"]), found["starts"]
            )
    return {source: _known[key] for source, key in keys.items()}
