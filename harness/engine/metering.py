"""Joins a server's runtime to what measures its coverage."""

import sys
from typing import TYPE_CHECKING

from harness.clock import library_folder, stepping_problem
from harness.clock.launch import server_environment
from harness.errors import CouldNotTell
from harness.runtime import Runtime
from harness.runtime.layout import OWN_FOLDER
from harness.runtime.process import ProcessRuntime

if TYPE_CHECKING:
    from harness.coverage.meter import Meter


def require_measurable(runtime: str) -> None:
    if runtime != "process":
        where = "in a container" if runtime == "container" else "that is already running"
        raise CouldNotTell(f"Coverage cannot be measured of a server {where}. Use --runtime process.")
    if sys.platform != "linux" or stepping_problem(in_container=False):
        raise CouldNotTell(
            "Coverage needs Linux, and the binaries of the stepped clock even on the real one."
        )


def meter_for(runtime: Runtime) -> "Meter":
    from harness.coverage.meter import Meter
    from harness.coverage.origins import Origins

    assert isinstance(runtime, ProcessRuntime)
    project, workdir = runtime.setup.project.resolve(), runtime.setup.workdir.resolve()
    # With no state the clock's library leaves time alone, so it serves on the real clock too.
    env = server_environment(binaries=str(library_folder()), state="", seed=0)
    runtime.meter = meter = Meter(
        workdir / OWN_FOLDER / "coverage",
        {name: text for name, text in env.items() if name.startswith("LD_")},
        runtime.ancestor,
        lambda: Origins(project, workdir, {to.resolve(): of for to, of in runtime.copied().items()}),
    )
    return meter
