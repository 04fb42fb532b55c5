import re
import subprocess
import sys

from harness.clock import library_folder, stepping_problem


def readelf(option, name):
    return subprocess.check_output(["readelf", "--wide", option, library_folder() / name], text=True)


def test_the_library_needs_nothing_newer_than_glibc_2_28():
    versions = re.findall(r"GLIBC_2\.(\d+)", readelf("--version-info", "libsteppedclock.so"))
    assert max(map(int, versions)) <= 28


def test_the_sidecar_needs_no_loader():
    segments = readelf("--program-headers", "clock-sidecar")
    assert "LOAD" in segments
    assert "INTERP" not in segments


def test_other_systems_step_only_in_a_container(monkeypatch):
    assert stepping_problem(in_container=False) is None
    monkeypatch.setattr(sys, "platform", "darwin")
    assert "runtime=container" in stepping_problem(in_container=False)
    assert stepping_problem(in_container=True) is None
