"""What /proc says of a process on this machine. One that has ended has nothing to say."""

import re
from contextlib import suppress
from pathlib import Path


def read(pid: int, name: str) -> str:
    with suppress(OSError):
        return Path(f"/proc/{pid}/{name}").read_text(errors="replace")
    return ""


def read_threads(pid: int, name: str) -> list[str]:
    """That file of each thread."""
    with suppress(OSError):
        return [read(pid, f"task/{thread.name}/{name}") for thread in Path(f"/proc/{pid}/task").iterdir()]
    return []


def status(pid: int) -> dict[str, str]:
    return dict(re.findall(r"(?m)^(\w+):\t(.*)", read(pid, "status")))


def has_ended(pid: int) -> bool:
    return status(pid).get("State", "X")[0] in "ZX"


def descendants(pid: int) -> list[int]:
    children = [int(child) for listed in read_threads(pid, "children") for child in listed.split()]
    return [each for child in children for each in (child, *descendants(child))]
