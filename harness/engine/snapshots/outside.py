"""What a server has to do with the world outside its scratch folder."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass

from harness.runtime import scratch_root
from harness.runtime.folder_state import version_of

# These change by themselves, and say nothing about the game.
_IGNORED = re.compile(r"/(?:proc|sys|dev(?!/shm/))(?:/|$)|.*(?:/__pycache__|\.pyc\b|/hsperfdata_)")
_READS = ("looked at", "listed", "open")
_TICK = 20_000_000  # A file's time may be this many nanoseconds behind the clock.


def outside_effect(
    uses: Collection[tuple[str, str]],
    local_path: Callable[[str], str | None],
    ports: Collection[str],
    since: int,
) -> str:
    """One thing that would outlast a copy, and that a replay would do twice. `ports` are the server's own."""
    for use, seen in sorted(uses):
        if use == "called" and seen not in ports:
            return f"it calls another program, on port {seen}"
        if use in (*_READS, "called") or not _is_outside(path := local_path(seen) or seen):
            continue
        is_temporary = ("created", seen) in uses and ("removed", seen) in uses
        if use in ("created", "modified") and local_path(seen):  # It may have failed, or only read.
            version = version_of(path)
            if not version or (len(version) > 1 and version[-1] < since - _TICK):
                continue
        if not is_temporary:
            return f"it writes {path}, outside its scratch folder"
    return ""


def _is_outside(path: str) -> bool:
    return path.startswith("/") and not _IGNORED.match(path) and not path.startswith(str(scratch_root()))


@dataclass(frozen=True)
class Inputs:
    """What a template's boot has read. If that changes, it is out of date."""

    versions: dict[str, list[int]]  # by path
    sources: str  # a digest of what the scratch folder was made from

    @classmethod
    def of(cls, uses: Iterable[tuple[str, str]], sources: str, *, since: int) -> "Inputs":
        versions = {}
        for use, path in uses:
            if use in _READS and _is_outside(path):
                version = version_of(key := path + "/" * (use == "listed"))
                # Of a file that was saved meanwhile, the boot may have read either version.
                versions[key] = (
                    [-1] if use != "listed" and len(version) > 1 and version[-1] >= since else version
                )
        return cls(versions, sources)

    def have_changed(self, sources: str) -> bool:
        return sources != self.sources or any(
            version_of(path) != version for path, version in self.versions.items()
        )
