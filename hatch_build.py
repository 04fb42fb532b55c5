"""Builds the stepped clock's Linux binaries with zig, so that no system compiler is needed.

Hatchling runs the hook for wheels and editable installs. By hand, `python hatch_build.py` rebuilds in place,
and `python hatch_build.py --check` compiles with warnings as errors and keeps nothing.
"""

import argparse
import platform
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

CLOCK = Path(__file__).resolve().parent / "harness" / "clock"
ARCHITECTURES = {"x86_64": "x86_64", "amd64": "x86_64", "aarch64": "aarch64", "arm64": "aarch64"}
OLDEST_GLIBC = (2, 28)
COMMON_FLAGS = ["-std=gnu11", "-D_GNU_SOURCE", "-U_FORTIFY_SOURCE", "-O2", "-s"]
LIBRARY_FLAGS = ["-shared", "-fPIC", "-fvisibility=hidden", "-ldl", "-lpthread", "-lrt"]
WARNINGS_AS_ERRORS = ["-Wall", "-Wextra", "-Wshadow", "-Werror"]


def host_architecture() -> str | None:
    """On macOS and Windows too: their Linux containers have the host's architecture."""
    return ARCHITECTURES.get(platform.machine().lower())


def compile_binary(sources: list[str], output: Path, flags: list[str]) -> None:
    files = sorted(
        str(path) for part in ("common", *sources) for path in (CLOCK / "native" / part).glob("*.c")
    )
    # Renamed into place, because running servers have the old file mapped.
    with tempfile.TemporaryDirectory(dir=output.parent) as folder:
        fresh = Path(folder) / output.name
        command = [sys.executable, "-m", "ziglang", "cc", *COMMON_FLAGS, *files, *flags, "-o", str(fresh)]
        # zig may leave a stray object file in the current folder.
        if subprocess.run(command, cwd=folder, check=False).returncode != 0:
            raise SystemExit(f"Could not build {output.name}: see the compiler's messages above.")
        fresh.chmod(0o755)
        fresh.replace(output)


def build(folder: Path, architecture: str, extra_flags: list[str]) -> None:
    folder.mkdir(exist_ok=True)
    glibc = "{}.{}".format(*OLDEST_GLIBC)
    for_glibc = ["-target", f"{architecture}-linux-gnu.{glibc}", *extra_flags]
    for_musl = ["-target", f"{architecture}-linux-musl", *extra_flags]
    tracer = ["tracer"] if architecture == "x86_64" else []
    binaries = {
        "libsteppedclock.so": (["library"], [*for_glibc, *LIBRARY_FLAGS]),
        "libsteppedclock-musl.so": (["library"], [*for_musl, "-dynamic", *LIBRARY_FLAGS]),
        "clock-sidecar": (["sidecar"], [*for_musl, "-static"]),
        "clock-launcher": (["launcher", *tracer], [*for_musl, "-static"]),
    }
    shutil.copyfile(CLOCK / "native" / "seed.rb", folder / "steppedclock_seed.rb")
    with ThreadPoolExecutor() as pool:
        jobs = [
            pool.submit(compile_binary, sources, folder / name, flags)
            for name, (sources, flags) in binaries.items()
        ]
    for job in jobs:
        job.result()


def platform_tag(architecture: str) -> str:
    if sys.platform == "linux" and platform.libc_ver()[0] == "glibc":
        return "manylinux_{}_{}_{}".format(*OLDEST_GLIBC, architecture)
    if sys.platform == "darwin":  # The binaries are for its containers, so any version of macOS will do.
        return "macosx_11_0_arm64" if architecture == "aarch64" else "macosx_10_9_x86_64"
    return sysconfig.get_platform().replace("-", "_").replace(".", "_")


class ClockBuildHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        architecture = host_architecture()
        if architecture is None:
            return  # the harness then says that this system has only the real clock
        build(CLOCK / "bin", architecture, [])
        build_data["artifacts"].append("/harness/clock/bin/")
        build_data["pure_python"] = False
        build_data["tag"] = f"py3-none-{platform_tag(architecture)}"


def main() -> None:
    parser = argparse.ArgumentParser(description="Build the stepped clock's binaries in place.")
    parser.add_argument("--check", action="store_true", help="only compile, with warnings as errors")
    checking = parser.parse_args().check
    architecture = host_architecture()
    if architecture is None:
        raise SystemExit(f"The stepped clock supports x86-64 and aarch64, not {platform.machine()}.")
    if checking:
        with tempfile.TemporaryDirectory() as folder:
            build(Path(folder), architecture, WARNINGS_AS_ERRORS)
    else:
        build(CLOCK / "bin", architecture, [])


if __name__ == "__main__":
    main()
