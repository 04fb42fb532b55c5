"""Sample servers that play the same little game and wait in different ways.

Each takes `--port N` and optionally `--host`, prints `Listening on`, and asks `Name: `, `Password: ` and
`Command: `. After `1` it sends `HP: 10/30> `, and one more HP every 5 s. A typed line gets `You typed: ...`.
Once it has been told `roll`, each round begins with `You roll N.`, except in the two that are in Python.
"""

import subprocess
import sys
from pathlib import Path

FOLDER = Path(__file__).parent
IN_C = ("select", "polling", "epoll_timerfd", "setitimer", "forking", "daemon")
NAMES = (*IN_C, "wrapper", "threads", "portal", "node")


def compile_c(source, folder, *flags, compiler="gcc"):
    """Builds `source` in `folder`, unless it is there already, and gives the program's path."""
    program = Path(folder) / source.stem
    if not program.exists():
        program.parent.mkdir(parents=True, exist_ok=True)
        warnings = ["-Wall", "-Wextra", "-Werror"]
        subprocess.run(
            [compiler, "-std=gnu2x", *warnings, "-pthread", source, *flags, "-o", program], check=True
        )
    return program


def command(name, folder):
    """The sample's command, without `--port`. What needs compiling is built in `folder`."""
    if name in IN_C:
        return [str(compile_c(FOLDER / f"{name}.c", folder))]
    if name == "wrapper":
        return ["/bin/sh", str(FOLDER / "wrapper.sh"), *command("select", folder)]
    if name == "node":
        return ["node", str(FOLDER / "node.js")]
    if name not in NAMES:
        raise ValueError(f"There is no sample server {name!r}. Choose from {', '.join(NAMES)}.")
    return [sys.executable, str(FOLDER / f"{name}.py")]
