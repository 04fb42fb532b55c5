"""What the process and container runtimes need from the parent of the server's processes."""

import re
import signal
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

Role = Literal["server", "sidecar", "once"]
# Variables that hold lists, and their separators.
LISTS = {
    "LD_PRELOAD": ":",
    "LD_LIBRARY_PATH": ":",
    "ASAN_OPTIONS": ":",
    "UBSAN_OPTIONS": ":",
    "PYTHONPATH": ":",
    "RUBYLIB": ":",
    "RUBYOPT": " ",
}


@dataclass(frozen=True)
class Job:
    """One process to start. Its paths are as the server sees them."""

    name: str
    role: Role
    command: Sequence[str]
    env: Mapping[str, str]  # on top of the inherited one
    directory: str
    output: str
    input: str = "/dev/null"
    unbuffer: bool = False
    in_front: Mapping[str, str] = field(default_factory=dict)  # of what these LISTS then hold
    launcher: str = ""  # a program to go in front of the command


@dataclass(frozen=True)
class Exit:
    name: str
    # A job's role; "daemon"; "member" for a process behind a wrapper; "vanished" for a daemon whose status is
    # unknown; "supervisor" if that is lost.
    role: str
    how: str


class Supervisor(Protocol):
    def spawn(self, job: Job) -> None:
        """CouldNotTell if the program or the folder is missing."""

    def exits(self, wait_seconds: float = 0) -> list[Exit]:
        """Those since the last call. A launcher's is held back for as long as it has daemons."""

    def terminate(self, names: Sequence[str]) -> None:
        """SIGTERM to these jobs and their descendants. With no names, to all but the sidecar."""

    def running(self) -> bool: ...

    def kill(self) -> None: ...

    def close(self) -> None: ...


def describe_status(status: int) -> str:
    """`status` is negative for a signal."""
    if status >= 0:
        return f"exited with status {status}"
    try:
        return f"was killed by {signal.Signals(-status).name}"
    except ValueError:
        return f"was killed by signal {-status}"


SUCCESS = describe_status(0)
# A shell gives 128 and the signal. Other statuses prove nothing: many games exit with 1 on SIGTERM.
_CRASH = re.compile(r"\bSIG(?:SEGV|ABRT|BUS|FPE|ILL|TRAP|SYS)\b|status 13[2-69]\b")


def is_crash(how: str) -> bool:
    return bool(_CRASH.search(how))
