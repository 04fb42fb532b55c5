"""Where the built binaries are, and whether this system can use them."""

import platform
import subprocess
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

LIBRARY = "libsteppedclock.so"
STACKS_LIBRARY = "libstacks.so"
SIDECAR = "clock-sidecar"
LAUNCHER = "clock-launcher"
RUBY_SEED = "steppedclock_seed.rb"
_MUSL_LIBRARY = "libsteppedclock-musl.so"
_NOT_PORTABLE = "for-this-machine-only"  # `make run` leaves this beside what gcc has built
_LOADERS = Path("/lib")


def library_folder() -> Path:
    return Path(__file__).resolve().parent / "bin"


def stepping_problem(*, in_container: bool) -> str | None:
    """Why no server at all can be stepped here, with the way out."""
    if sys.platform != "linux" and not in_container:
        return (
            f"The stepped clock needs Linux, and this is {platform.system()}. "
            "Use runtime=container to step the server in a Linux container, or clock=real."
        )
    if not all((library_folder() / name).is_file() for name in (LIBRARY, SIDECAR, LAUNCHER)):
        return (
            f"The stepped clock's binaries are not in {library_folder()}. They are built when mud-harness "
            f"is installed on x86-64 or aarch64 (this is {platform.machine()}). "
            "Install it again, or use clock=real."
        )
    if (library_folder() / _NOT_PORTABLE).exists() and (in_container or _lacks_musl_library()):
        return _make_portable(library_folder())
    return None


def _lacks_musl_library() -> bool:
    return not (library_folder() / _MUSL_LIBRARY).exists() and any(_LOADERS.glob("ld-musl-*"))


@cache
def _make_portable(folder: Path) -> str | None:
    """Returns what went wrong. Of several workers, one builds and the rest wait."""
    import fcntl

    command = [sys.executable, str(folder.parents[2] / "hatch_build.py")]
    with suppress(FileNotFoundError), (folder / _NOT_PORTABLE).open() as mark:
        fcntl.flock(mark, fcntl.LOCK_EX)
        if (folder / _NOT_PORTABLE).exists():
            print("mud-harness: building the clock for containers and musl, once.", file=sys.__stderr__)
            done = subprocess.run(command, capture_output=True, errors="replace", check=False)
            if done.returncode:
                return (
                    "The stepped clock was built for this machine only, and building it for containers and "
                    f"musl failed. To try again, run: {' '.join(command)}\n{done.stderr.strip()}"
                )
    return None
