"""behave and its reports work as they do without the harness."""

import sys

import pytest

from tests.projects import BIN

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
