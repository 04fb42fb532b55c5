import itertools
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import harness.clock
from harness.clock import library_folder
from tests.clock.rig import Rig

NATIVE = Path(harness.clock.__file__).parent / "native"


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """A folder for compiled samples and probes."""
    return tmp_path_factory.mktemp("built")


@pytest.fixture(scope="session")
def sanitized(tmp_path_factory):
    """The glibc library, the sidecar and the tracer, built to die at any undefined behaviour."""
    folder = shutil.copytree(library_folder(), tmp_path_factory.mktemp("sanitized") / "bin")
    gcc = ["gcc", "-D_GNU_SOURCE", "-U_FORTIFY_SOURCE", "-fsanitize=undefined", "-fno-sanitize-recover=all"]
    gcc += NATIVE.glob("common/*.c")
    library = ["-shared", "-fPIC", "-fvisibility=hidden", "-o", folder / "libsteppedclock.so"]
    builds = [
        subprocess.Popen([*gcc, *NATIVE.glob("library/*.c"), *library]),
        subprocess.Popen([*gcc, *NATIVE.glob("sidecar/*.c"), "-o", folder / "clock-sidecar"]),
    ]
    if platform.machine() == "x86_64":
        sources = [*NATIVE.glob("launcher/*.c"), *NATIVE.glob("tracer/*.c")]
        builds.append(
            subprocess.Popen(
                [*gcc, *sources, "-static", "-o", folder / "clock-launcher"], stderr=subprocess.DEVNULL
            )
        )
    assert {build.wait() for build in builds} == {0}
    return folder


@pytest.fixture(scope="session", params=["shipped", "sanitized"])
def binaries(request):
    return library_folder() if request.param == "shipped" else request.getfixturevalue("sanitized")


@pytest.fixture
def new_rig(tmp_path):
    rigs = []
    numbers = itertools.count()

    def create(**options):
        rigs.append(Rig(tmp_path / str(next(numbers)), **options))
        return rigs[-1]

    yield create
    for rig in rigs:
        rig.stop()


@pytest.fixture
def rig(new_rig):
    return new_rig()


@pytest.fixture
def busy_cores():
    spin = f"import os\nwhile os.getppid() == {os.getpid()}: sum(range(10_000))"
    spinners = [subprocess.Popen([sys.executable, "-c", spin]) for _ in range(2)]
    yield
    for spinner in spinners:
        spinner.kill()
        spinner.wait()
