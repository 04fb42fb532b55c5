"""The state file and the environment that put a server under the clock."""

import os
import struct
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from harness.clock.binaries import LIBRARY, RUBY_SEED, STACKS_LIBRARY, library_folder
from harness.errors import CouldNotTell

# These follow native/state.h. The binaries refuse a state file of another version.
STATE_VERSION = 5
MAX_AWAITED_PORTS = 16
SETTINGS = struct.Struct(f"<qqqQqq{MAX_AWAITED_PORTS}q")
STATE_SIZE = 512 * 1024

FIRST_DATE = datetime(2030, 1, 1, tzinfo=UTC)
SECONDS_IN_YEAR = 365 * 86400
# It shares no factor with the year's length, so seeds take every second of the year before one repeats.
SECONDS_BETWEEN_SEEDS = 3_301_043
MILLISECONDS_BETWEEN_SEEDS = 617  # and this shares none with 999


@dataclass(frozen=True)
class Launch:
    env: dict[str, str]
    """For every process of the server."""
    launcher: str
    """The program that goes in front of each of their commands."""
    sidecar: list[str]
    """A command to run beside them, in the same pid and network namespaces, without `env`."""


def start_date(seed: int, *, mid_second: bool, date: datetime | None = None) -> datetime:
    milliseconds = seed * MILLISECONDS_BETWEEN_SEEDS % 999 + 1 if mid_second else 0
    date = date or FIRST_DATE + timedelta(seconds=seed * SECONDS_BETWEEN_SEEDS % SECONDS_IN_YEAR)
    return date + timedelta(milliseconds=milliseconds)


def _since_1970(date: datetime) -> int:
    return int(date.timestamp()) * 10**9 + date.microsecond * 1000


def write_state(
    folder: Path,
    *,
    seed: int,
    start: datetime,
    launch: int,
    now: int,
    game_port: int,
    one_cpu: bool,
    awaited_ports: Sequence[int],
) -> Path:
    """Each launch gets a new file, which stragglers of the last cannot touch, and a new random stream."""
    if len(awaited_ports) > MAX_AWAITED_PORTS:
        raise CouldNotTell(f"The stepped clock can wait for at most {MAX_AWAITED_PORTS} outside services.")
    ports = [*awaited_ports, *[0] * (MAX_AWAITED_PORTS - len(awaited_ports))]
    random_key = (seed * 0xD1342543DE82EF95 + launch * 0x2545F4914F6CDD1D) % 2**64
    settings = SETTINGS.pack(STATE_VERSION, now, _since_1970(start), random_key, game_port, one_cpu, *ports)
    path = folder / f"state-{os.urandom(8).hex()}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # Written in full: a hole in a mapped file would kill the server with SIGBUS once the disk is full.
        path.write_bytes(settings.ljust(STATE_SIZE, b"\0"))
        # In a container the server may be another user.
        folder.chmod(0o777)
        path.chmod(0o666)
    except OSError as error:
        raise CouldNotTell(f"Could not write the clock's state in {folder}: {error.strerror}.") from None
    return path


def stacks_file(state: Path) -> Path:
    """Where native/library/stacks.c writes."""
    return state.with_name(f"{state.name}.stacks")


def stacks_on_real_clock(name: Path) -> dict[str, str]:
    """The environment in which a process of this machine writes to `stacks_file(name)` as it crashes."""
    library = library_folder() / STACKS_LIBRARY
    if sys.platform != "linux" or not library.is_file():
        return {}
    by_name = {"LD_PRELOAD": library.name, "LD_LIBRARY_PATH": str(library.parent)}  # It splits at spaces.
    return {
        "MUD_HARNESS_STACKS": str(name),
        **(by_name if " " in str(library) else {"LD_PRELOAD": str(library)}),
    }


def server_environment(*, binaries: str, state: str, seed: int) -> dict[str, str]:
    env = {
        "LD_PRELOAD": f"{binaries}/{LIBRARY}",
        "RUBYOPT": f"-r{binaries}/{RUBY_SEED}",
        "MUD_HARNESS_CLOCK": state,
        "PYTHONHASHSEED": str(seed % 2**32),
        "PYTHONUNBUFFERED": "1",
        # Work handed to io_uring goes on while every thread sleeps.
        "UV_USE_IO_URING": "0",
    }
    if " " in binaries:
        # These two split at spaces, and the search paths do not.
        env |= {
            "LD_PRELOAD": LIBRARY,
            "RUBYOPT": f"-r{RUBY_SEED}",
            "LD_LIBRARY_PATH": binaries,
            "RUBYLIB": binaries,
        }
    return env


def date_for_commands(date: datetime, path: Callable[[Path], str], still_seconds: float) -> dict[str, str]:
    """The environment in which a one-off command sees that date stand still for a time. Waits are real."""
    server = server_environment(binaries=path(library_folder()), state="", seed=0)
    preload = {name: text for name, text in server.items() if name.startswith("LD_")}
    runs_from = _since_1970(datetime.now(UTC) + timedelta(seconds=still_seconds))
    return preload | {"MUD_HARNESS_DATE": f"{_since_1970(date)} {runs_from}"}
