"""A server that sends or logs a gigabyte is refused, and the harness stays small."""

import sys

import pytest

from tests.faults.site import CLEAN, PASSED, UNTOLD, at_start, on_command
from tests.projects import BIN

# In a process of its own, so that the peak is not that of pytest or of an earlier child.
MEASURED = """
import resource, subprocess, sys
code = subprocess.call(sys.argv[1:])
print("peak", resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024)
sys.exit(code)
"""
FLOODS = {
    "no line end": (on_command("flood"), "more than 1 MiB"),
    "lines": (on_command("flood lines"), "more than 8 MiB in one turn"),
    "colours": (on_command("flood colours"), "more than 8 MiB in one turn"),
    "prompts": (on_command("flood prompts"), "more than 100,000 prompts"),
    "subnegotiation": (on_command("flood subnegotiation"), "more than 1 MiB"),
    "bomb": (on_command("bomb"), "after decompression"),
    "log": (on_command("flood log"), "more than 32 MiB of log"),
    "short log lines": (on_command("flood log lines"), "of log"),
    "log before ready": (at_start("flood log steadily"), "lines of log"),
}
ORDINARY = {"stepped": ("no line end", "bomb", "log", "log before ready"), "real": ("lines",)}


@pytest.mark.parametrize(
    ("clock", "flood"),
    [
        pytest.param(clock, flood, marks=[] if flood in floods else pytest.mark.soak)
        for clock, floods in ORDINARY.items()
        for flood in FLOODS
    ],
)
def test_a_flood_is_refused_in_under_300_mb(site, clock, flood):
    site.profile("[turn]\nreal_seconds = 5")
    steps, words = FLOODS[flood]
    site.scenarios({"flood": steps, "next": CLEAN})
    result = site.run([sys.executable, "-c", MEASURED, BIN / "behave", "-D", f"clock={clock}"])
    site.assert_outcomes({"flood": (UNTOLD, words), "next": PASSED}, result)
    assert result.code == 1
    assert int(result.out.split()[-1]) < 300_000_000
    assert "The whole gigabyte is written" not in result.out
