"""Builds the stepped clock's Linux binaries.

zig builds them for any Linux with musl or glibc 2.28, and needs no system compiler. Hatchling runs the hook
for wheels and editable installs, and `python hatch_build.py` rebuilds in place.

Fetching and starting zig takes a minute, so `make run` passes --quick, which tries the system's compiler.
What that builds is marked, and harness/clock/binaries.py has it replaced when it would not do.
"""

import argparse
import importlib.util
import os
import platform
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

CLOCK = Path(__file__).resolve().parent / "harness" / "clock"
ARCHITECTURES = {"x86_64": "x86_64", "amd64": "x86_64", "aarch64": "aarch64", "arm64": "aarch64"}
OLDEST_GLIBC = (2, 28)
ZIG = "ziglang>=0.13"
COMMON_FLAGS = ["-std=gnu11", "-D_GNU_SOURCE", "-U_FORTIFY_SOURCE", "-s"]
LIBRARY_FLAGS = ["-shared", "-fPIC", "-fvisibility=hidden", "-ldl", "-lpthread", "-lrt"]
WARNINGS_AS_ERRORS = ["-Wall", "-Wextra", "-Wshadow", "-Werror"]
MUSL_LIBRARY = "libsteppedclock-musl.so"
NOT_PORTABLE = "for-this-machine-only"
BUILT_BY_MAKE = "MUD_HARNESS_MAKE_BUILDS_CLOCK"  # If it is set, an editable install leaves the clock alone.


class NotBuilt(Exception):
    pass


def host_architecture() -> str | None:
    """On macOS and Windows too: their Linux containers have the host's architecture."""
    return ARCHITECTURES.get(platform.machine().lower())


def compile_binary(compiler: list[str], sources: list[str], flags: list[str], output: Path) -> None:
    """Each of `sources` is a folder or a file."""
    patterns = [part if part.endswith(".c") else f"{part}/*.c" for part in ("common", *sources)]
    files = sorted(str(path) for pattern in patterns for path in (CLOCK / "native").glob(pattern))
    # Renamed into place, because running servers have the old file mapped.
    with tempfile.TemporaryDirectory(dir=output.parent) as folder:
        fresh = Path(folder) / output.name
        command = [*compiler, *COMMON_FLAGS, *files, *flags, "-o", str(fresh)]
        # zig may leave a stray object file in the current folder.
        done = subprocess.run(command, cwd=folder, check=False, stderr=subprocess.PIPE, errors="replace")
        if done.returncode != 0:
            raise NotBuilt(f"{done.stderr}Could not build {output.name}.")
        fresh.chmod(0o755)
        fresh.replace(output)


def compile_all(
    folder: Path, architecture: str, *, glibc: list[str], musl: list[str] | None, static: list[str]
) -> None:
    """Takes a compiler's command for each kind of binary."""
    tracer = ["tracer"] if architecture == "x86_64" else []
    binaries = {
        "libsteppedclock.so": (glibc, ["library"], LIBRARY_FLAGS),
        MUSL_LIBRARY: (musl, ["library"], LIBRARY_FLAGS),
        "libstacks.so": (glibc, ["stacks_only", "library/faults.c", "library/stacks.c"], LIBRARY_FLAGS),
        "clock-sidecar": (static, ["sidecar"], ["-static"]),
        "clock-launcher": (static, ["launcher", *tracer], ["-static"]),
    }
    shutil.copyfile(CLOCK / "native" / "seed.rb", folder / "steppedclock_seed.rb")
    with ThreadPoolExecutor() as pool:
        jobs = [
            pool.submit(compile_binary, compiler, sources, flags, folder / name)
            for name, (compiler, sources, flags) in binaries.items()
            if compiler
        ]
    for job in jobs:
        job.result()


def has_zig() -> bool:
    return importlib.util.find_spec("ziglang") is not None


@contextmanager
def zig() -> Iterator[list[str]]:
    """Its command. If it is not installed, it is fetched for this once."""
    if has_zig():
        yield [sys.executable, "-m", "ziglang"]
        return
    with tempfile.TemporaryDirectory() as folder:
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-compile", "--target", folder, ZIG]
        if subprocess.run(pip, check=False).returncode != 0:
            raise NotBuilt(f"pip could not fetch {ZIG}, which builds the stepped clock.")
        yield [sys.executable, str(Path(folder, "ziglang"))]


def build(folder: Path, architecture: str, extra_flags: list[str]) -> None:
    folder.mkdir(exist_ok=True)
    glibc = "{}.{}".format(*OLDEST_GLIBC)
    with zig() as command:
        cc = [*command, "cc", "-O2", *extra_flags, "-target"]
        for_glibc, for_musl = [*cc, f"{architecture}-linux-gnu.{glibc}"], [*cc, f"{architecture}-linux-musl"]
        compile_all(folder, architecture, glibc=for_glibc, musl=[*for_musl, "-dynamic"], static=for_musl)
    (folder / NOT_PORTABLE).unlink(missing_ok=True)


def build_for_this_machine(folder: Path, architecture: str) -> None:
    if platform.libc_ver()[0] != "glibc" or not shutil.which("gcc"):
        raise NotBuilt("There is no gcc for glibc.")
    folder.mkdir(exist_ok=True)
    (folder / NOT_PORTABLE).touch()
    (folder / MUSL_LIBRARY).unlink(missing_ok=True)  # It may be of older sources.
    # Some systems' gcc adds guards of its own, which zig's build does not have.
    like_zig = ["-fno-stack-protector", "-fcf-protection=none"]
    flags = ["-pipe", "-O1", *like_zig]  # -O2 takes a quarter longer, and the clock's time is the kernel's.
    gcc = ["gcc", *flags]
    # musl-gcc does not look for the kernel's headers.
    headers = ["-idirafter/usr/include", f"-idirafter/usr/include/{architecture}-linux-gnu"]
    musl = ["musl-gcc", *flags, *headers] if shutil.which("musl-gcc") else None
    compile_all(folder, architecture, glibc=gcc, musl=musl, static=gcc)


def platform_tag(architecture: str) -> str:
    if sys.platform == "linux" and platform.libc_ver()[0] == "glibc":
        return "manylinux_{}_{}_{}".format(*OLDEST_GLIBC, architecture)
    if sys.platform == "darwin":  # The binaries are for its containers, so any version of macOS will do.
        return "macosx_11_0_arm64" if architecture == "aarch64" else "macosx_10_9_x86_64"
    return sysconfig.get_platform().replace("-", "_").replace(".", "_")


def get_build_hook() -> type:
    """Hatchling calls this. By hand, the file runs without it."""
    from hatchling.builders.hooks.plugin.interface import BuildHookInterface

    class ClockBuildHook(BuildHookInterface):  # type: ignore[type-arg]
        def dependencies(self) -> list[str]:
            return [ZIG] if host_architecture() and BUILT_BY_MAKE not in os.environ else []

        def initialize(self, version: str, build_data: dict[str, Any]) -> None:
            architecture = host_architecture()
            if architecture is None:
                return  # the harness then says that this system has only the real clock
            if version == "editable" and BUILT_BY_MAKE in os.environ:
                return
            build(CLOCK / "bin", architecture, [])
            build_data["artifacts"].append("/harness/clock/bin/")
            build_data["pure_python"] = False
            build_data["tag"] = f"py3-none-{platform_tag(architecture)}"

    return ClockBuildHook


def main() -> None:
    parser = argparse.ArgumentParser(description="Build the stepped clock's binaries in place.")
    how = parser.add_mutually_exclusive_group()
    how.add_argument("--check", action="store_true", help="only compile, with warnings as errors")
    how.add_argument("--quick", action="store_true", help="use gcc, unless zig is installed; fetch nothing")
    args = parser.parse_args()
    architecture = host_architecture()
    if architecture is None:
        print(f"The stepped clock supports x86-64 and aarch64, not {platform.machine()}.", file=sys.stderr)
        raise SystemExit(args.check)  # The harness still works, on the real clock.
    try:
        if args.check:
            with tempfile.TemporaryDirectory() as folder:
                build(Path(folder), architecture, WARNINGS_AS_ERRORS)
        elif args.quick and not has_zig():
            build_for_this_machine(CLOCK / "bin", architecture)
        else:
            build(CLOCK / "bin", architecture, [])
    except NotBuilt as error:
        raise SystemExit(str(error)) from None


if __name__ == "__main__":
    main()
