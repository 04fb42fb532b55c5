"""Names for cached things, made from all that went into them."""

import functools
import hashlib
from pathlib import Path


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def file_digest(path: Path) -> str:
    status = path.stat()
    return _file_digest(path, status.st_mode & 0o111, (status.st_size, status.st_ctime_ns, status.st_ino))


@functools.lru_cache(maxsize=65536)
def _file_digest(path: Path, executable: int, _version: object) -> str:
    with path.open("rb") as file:
        return f"{executable}:{hashlib.file_digest(file, 'sha256').hexdigest()}"
