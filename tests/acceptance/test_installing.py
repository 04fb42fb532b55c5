import subprocess
import sys

import pytest

from tests.projects import BIN, ROOT, Project


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def init_and_behave(programs, folder):
    run(programs / "mud-harness", "init", "demo", cwd=folder)
    assert "2 scenarios passed, 0 failed" in run(programs / "behave", cwd=folder / "demo")


def installed(requirement, folder):
    run(sys.executable, "-m", "venv", "venv", cwd=folder)
    run(folder / "venv/bin/pip", "install", "--quiet", requirement, cwd=folder)
    return folder / "venv/bin"


def test_init_writes_a_project_that_passes(tmp_path):
    init_and_behave(BIN, tmp_path)


@pytest.mark.soak
def test_it_works_installed_from_a_wheel(tmp_path):
    run(sys.executable, "-m", "build", "--outdir", "dist", ROOT, cwd=tmp_path)
    [wheel] = tmp_path.glob("dist/*.whl")
    programs = installed(wheel, tmp_path)
    init_and_behave(programs, tmp_path)
    run(programs / "mud-harness", "init", "other", "--profile", "evennia", cwd=tmp_path)
    assert run(programs / "mud-harness", "lint", cwd=tmp_path / "other")


@pytest.mark.soak
def test_it_works_installed_from_git(tmp_path):
    init_and_behave(installed(f"git+{ROOT.as_uri()}", tmp_path), tmp_path)


def test_init_overwrites_nothing(tmp_path):
    project = Project(tmp_path / "mine")
    project.write("environment.py", "mine")
    result = project.cli("init", ".")
    assert result.code == 2
    assert "environment.py" in result.out
    assert (project.path / "environment.py").read_text() == "mine"
    assert not list((project.path / "features").iterdir())


def test_the_template_holds_the_repositorys_own_files():
    template = ROOT / "harness" / "templates" / "reference"
    copies = [path for path in template.rglob("*") if path.is_file()]
    assert copies
    for copy in copies:
        assert copy.read_bytes() == (ROOT / copy.relative_to(template)).read_bytes()
