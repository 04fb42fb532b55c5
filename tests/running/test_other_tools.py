"""behave and its reports work as they do without the harness."""

import re
import sys
from xml.etree import ElementTree

import pytest

from tests.projects import BALM_START, BIN, Project

OWN_STEPS = """
from behave import then
from harness import ANSWER

@then("the answer is known")
def _(context):
    assert ANSWER == 42
"""


@pytest.mark.parametrize(
    ("module", "command", "path"),
    [
        ("steps/harness.py", [BIN / "behave"], ""),
        ("harness/__init__.py", [sys.executable, "-m", "behave"], ""),
        ("lib/harness.py", [BIN / "behave"], "lib"),
        ("lib/harness/__init__.py", [BIN / "behave"], "lib"),
    ],
)
def test_another_project_may_have_a_module_called_harness(project, module, command, path):
    for ours in project.path / "environment.py", *project.path.glob("steps/*.py"):
        ours.unlink()
    project.write(module, "ANSWER = 42")
    project.write("steps/own.py", OWN_STEPS)
    project.scenarios({"A": "Then the answer is known"})
    result = project.run(command, env={"PYTHONPATH": path})
    assert result.code == 0 and "1 scenario passed" in result.out and "Error" not in result.out, result


@pytest.mark.parametrize("has_own_files", [False, True])
def test_init_joins_a_project_whose_steps_are_inside_features(project, tmp_path, has_own_files):
    project.path = tmp_path / "shop"
    project.write("features/steps/own.py", "import behave\nbehave.then('it is old')(lambda context: None)")
    project.scenarios({"Old": "Then it is old"})
    own = {"features/environment.py": "def before_tag(context, tag): pass\n", "behave.ini": "[behave]\n"}
    for name, text in own.items() if has_own_files else ():
        project.write(name, text)

    result = project.cli("init", ".")

    assert result.code == 0, result
    if has_own_files:
        assert {name: (project.path / name).read_text() for name in own} == own
        assert "features/environment.py" in result.out and "profile = reference" in result.out
        (line,) = re.findall("from harness.*", result.out)
        project.write("features/environment.py", f"{line}\n{own['features/environment.py']}")
    result = project.behave()
    assert result.code == 0 and "3 scenarios passed" in result.out, result


def test_behaves_junit_file_lists_a_known_bug(tmp_path):
    project = Project(tmp_path / "old")
    project.cli("init", tmp_path / "new")
    project.path = tmp_path / "new"
    file = project.scenarios({"Broken": f'{BALM_START}Then I have a current HP of "99"'})
    file.write_text(f"@known-bug\n{file.read_text()}")
    assert project.behave("--junit", file).code == 0
    (report,) = project.path.glob("reports/*.xml")
    assert ElementTree.parse(report).find("testcase[@name='Broken']/skipped") is not None
