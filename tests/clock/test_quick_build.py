"""What `make run` builds with gcc, and its replacement when that would not do."""

import shutil

import pytest

import hatch_build
from harness.clock import binaries, stepping_problem
from tests.projects import ROOT

_PORTABLE_BUILD = f"""
import pathlib
(pathlib.Path(__file__).parent / "harness/clock/bin/{hatch_build.NOT_PORTABLE}").unlink()
"""


@pytest.fixture
def mark(tmp_path, monkeypatch):
    """That of a quick build with no musl library, on a machine without musl."""
    folder = tmp_path / "harness/clock/bin"
    folder.mkdir(parents=True)
    for name in (binaries.LIBRARY, binaries.SIDECAR, binaries.LAUNCHER, hatch_build.NOT_PORTABLE):
        (folder / name).touch()
    (tmp_path / "hatch_build.py").write_text(_PORTABLE_BUILD)
    monkeypatch.setattr(binaries, "library_folder", lambda: folder)
    monkeypatch.setattr(binaries, "_LOADERS", tmp_path)
    return folder / hatch_build.NOT_PORTABLE


def test_gccs_build_steps_the_reference_server(project, tmp_path):
    shutil.copytree(ROOT / "harness", tmp_path / "harness", ignore=shutil.ignore_patterns("bin"))
    (tmp_path / "refserver").symlink_to(ROOT / "refserver")
    folder = tmp_path / "harness/clock/bin"
    project.copy_feature()
    assert "binaries are not in" in project.behave(env={"PYTHONPATH": str(tmp_path)}).out
    hatch_build.build_for_this_machine(folder, hatch_build.host_architecture())
    result = project.behave(env={"PYTHONPATH": str(tmp_path)})
    assert result.code == 0, result
    assert (folder / hatch_build.NOT_PORTABLE).exists()


def test_a_container_gets_a_portable_build(mark):
    assert stepping_problem(in_container=False) is None and mark.exists()
    assert stepping_problem(in_container=True) is None and not mark.exists()


def test_so_does_a_machine_with_musl_and_no_library_for_it(mark, tmp_path):
    (tmp_path / "ld-musl-x86_64.so.1").touch()
    assert stepping_problem(in_container=False) is None and not mark.exists()


def test_a_portable_build_that_fails_says_why(mark, tmp_path):
    (tmp_path / "hatch_build.py").write_text("raise SystemExit('No network.')")
    problem = stepping_problem(in_container=True)
    assert "No network." in problem and "hatch_build.py" in problem
