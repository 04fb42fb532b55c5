"""Reads the counters of a C or C++ server with gcov."""

import hashlib
import json
import os
import re
import subprocess
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness.coverage.lines import Function, Source, as_bits
from harness.coverage.origins import Origins
from harness.errors import CouldNotTell

_LIBRARY_HEADER = re.compile(r"/usr/(?:local/)?(?:include|lib)/|.*/include/c\+\+/")
# It has the largest count of the whole program, so it differs where the object's own counters do not.
_SUMMARY = re.compile(rb"\A(.{12,16}?)\x00\x00\x00\xa1.{12}", re.DOTALL)
_MOST_KEPT = 2000


@dataclass(frozen=True)
class _Counted:
    """One source file's part in one object file."""

    path: Path
    code: int
    functions: frozenset[Function]
    counts: dict[int, int]  # of the lines that ran


_known: dict[bytes, list[_Counted]] = {}  # Most objects count the same in most scenarios, and gcov is slow.


class GcovReader:
    def __init__(self) -> None:
        self._earlier: dict[str, dict[tuple[Path, Path], dict[int, int]]] = {}  # by process

    def read(self, dump: Path, process: str, origins: Origins) -> Iterator[tuple[Path, Source]]:
        """A process's counters only grow. A line has run if its count is above that at the last reading."""
        latest = self._earlier.setdefault(process, {})
        for data, parts in _counted_in(dump, origins).items():
            for part in parts:
                key = data.relative_to(dump), part.path
                earlier, latest[key] = latest.get(key, {}), part.counts
                ran = as_bits(line for line, count in part.counts.items() if count > earlier.get(line, 0))
                if source := origins.source_of(part.path):
                    _require_built_from(origins.built(part.path), data.with_suffix(".gcno"))
                    yield source, Source(part.code, ran, part.functions)

    def forget(self, process: str) -> None:
        """After an exec, its counters start again."""
        self._earlier.pop(process, None)


def _require_built_from(source: Path, notes: Path) -> None:
    """Otherwise the numbers of the lines would be those of another text."""
    if source.stat().st_mtime_ns > notes.stat().st_mtime_ns:
        raise CouldNotTell(
            f"{source} is newer than its build. Build again. If only its date has changed, "
            "touch the .gcno files."
        )


def _counted_in(dump: Path, origins: Origins) -> dict[Path, list[_Counted]]:
    keys = {}
    for data in dump.rglob("*.gcda"):
        notes = origins.built(Path("/", data.relative_to(dump).with_suffix(".gcno")))
        if not notes.is_file():
            raise CouldNotTell(f"{notes} is missing. The compiler wrote it, and gcov needs it: build again.")
        data.with_suffix(".gcno").symlink_to(notes)
        counters = _SUMMARY.sub(rb"\1", data.read_bytes())  # They begin with the build's stamp.
        keys[data] = hashlib.sha256(bytes(data.relative_to(dump)) + counters).digest()
    if len(_known) > _MOST_KEPT:
        _known.clear()
    if unknown := [data for data, key in keys.items() if key not in _known]:
        for data, report in zip(unknown, _gcov(dump, unknown), strict=True):
            _known[keys[data]] = list(_parts_of(report))
    return {data: _known[key] for data, key in keys.items()}


def _gcov(dump: Path, files: list[Path]) -> list[Any]:
    program = os.environ.get("GCOV", "gcov")
    advice = "Set the variable GCOV to the gcov of the GCC that built the server, version 9 or later."
    try:
        done = subprocess.run(
            [program, "--json-format", "--stdout", *files],
            capture_output=True,
            errors="surrogateescape",
            env={**os.environ, "LC_ALL": "C"},
            check=False,
        )
    except OSError as error:
        raise CouldNotTell(f"Cannot run {program}: {error.strerror}. {advice}") from None
    # It may go on after these, and report that nothing ran.
    said = done.stderr.replace(str(dump), "")
    if stale := re.search(r"(.*)\.gcda:stamp mismatch", said):
        raise CouldNotTell(f"{stale[1]}.gcno is not from the build that ran. Build the whole server again.")
    if done.returncode or re.search(r"prefer|cannot open|corrupted|not a gcov|mismatch", said):
        first = said.strip().partition("\n")[0] or f"status {done.returncode}"
        raise CouldNotTell(f"{program} could not read the counters ({first}). {advice}")
    reports = [json.loads(line) for line in done.stdout.splitlines() if line.startswith("{")]
    if len(reports) != len(files):
        raise CouldNotTell(f"{program} reported on {len(reports)} of {len(files)} files. {advice}")
    return reports


def _parts_of(report: Any) -> Iterator[_Counted]:
    for file in report["files"]:
        path = Path(os.path.normpath(Path(report.get("current_working_directory", ""), file["file"])))
        if _LIBRARY_HEADER.match(str(path)) or not file["lines"]:
            continue
        counts: Counter[int] = Counter()
        bodies: dict[str, list[int]] = {}
        for line in file["lines"]:  # A template has its lines once for each instance.
            counts[line["line_number"]] += max(line["count"], 0)
            bodies.setdefault(line.get("function_name", ""), []).append(line["line_number"])
        functions = frozenset(
            Function(each["start_line"], each["demangled_name"], _entry(each, bodies[each["name"]]))
            for each in file["functions"]
            if each["name"] in bodies
        )
        yield _Counted(path, as_bits(counts), functions, dict(+counts))


def _entry(function: Any, body: list[int]) -> int:
    return min((line for line in body if line >= function["start_line"]), default=body[0])
