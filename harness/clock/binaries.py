"""Where the built binaries are, and whether this system can use them."""

import platform
import sys
from pathlib import Path

LIBRARY = "libsteppedclock.so"
SIDECAR = "clock-sidecar"
LAUNCHER = "clock-launcher"
RUBY_SEED = "steppedclock_seed.rb"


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
    return None
