"""What a template's boot has read from outside its scratch folder. If that changes, it is out of date."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from harness.runtime import scratch_root
from harness.runtime.folder_state import version_of

# These change by themselves, and say nothing about the game.
_IGNORED = re.compile(r"/(?:proc|sys|dev(?!/shm/))(?:/|$)|.*(?:/__pycache__|\.pyc\b|/hsperfdata_)")


@dataclass(frozen=True)
class Inputs:
    versions: dict[str, list[int]]  # by path
    sources: str  # a digest of what the scratch folder was made from
    written: str = ""  # a file that the boot writes, which no copy would

    @classmethod
    def of(cls, uses: Iterable[tuple[str, str]], sources: str, *, since: int) -> "Inputs":
        ours, versions, written = str(scratch_root()), {}, ""
        for use, path in uses:
            if _IGNORED.match(path) or path.startswith(ours):
                continue
            version = version_of(key := path + "/" * (use == "listed"))
            is_new = use != "listed" and len(version) > 1 and version[-1] >= since
            if is_new or use == "open to write":
                written = path
            else:
                versions[key] = version
        versions.pop(written, None)
        return cls(versions, sources, written)

    def have_changed(self, sources: str) -> bool:
        return sources != self.sources or any(
            version_of(path) != version for path, version in self.versions.items()
        )
