"""The stepped clock beside libfaketime at x100, idle and under load."""

from contextlib import nullcontext
from pathlib import Path

from bench.measuring import Target, every_core_busy, scratch_project, show, timed, write_balm_suite

SUITE = 50
SPED_UP = """
extends = "reference"
[server.env]
LD_PRELOAD = "{library}"
FAKETIME = "+0 x100"
[turn]
seconds = 0.05
setting = false
real_seconds = false
"""


def measure():
    library = next(Path("/usr/lib").glob("*/faketime/libfaketime.so.1"), None)
    if library is None:
        raise SystemExit("This part needs Debian's faketime package.")
    with scratch_project() as project:
        write_balm_suite(project, SUITE)
        project.write("fast.toml", SPED_UP.format(library=library))
        for state, conditions in (("idle", nullcontext()), ("under load", every_core_busy())):
            with conditions:
                stepped = timed(project, "behave", must_pass=False)
                scaled = timed(
                    project, "behave", "-D", "clock=real", "-D", "profile=fast.toml", must_pass=False
                )
            for name, run in (("stepped", stepped), ("libfaketime x100", scaled)):
                show(f"{name}, {state}", f"{run.each * 1000:.0f} ms, {run.passed} of {run.total} right")
            yield Target(f"libfaketime / stepped, {state}", scaled.each / stepped.each, at_least=1)
            yield Target(f"share of stepped runs right, {state}", stepped.passed / SUITE, at_least=1)
