"""The examples of docs/python-api.md and docs/own-steps.md work as printed."""

import re

import pytest

from harness.game import Game, Player
from tests.projects import BIN, ROOT

API = (ROOT / "docs/python-api.md").read_text(encoding="utf-8")
OWN_STEPS = (ROOT / "docs/own-steps.md").read_text(encoding="utf-8")


def test_the_pytest_example_passes(project):
    (code,) = re.findall(r"```python\n(.*?)```", API, re.DOTALL)
    project.write("test_balm.py", code)
    result = project.run([BIN / "pytest", "-q", "test_balm.py"])
    assert result.code == 0, result
    assert "3 passed" in result.out


@pytest.mark.parametrize(("kind", "heading"), [(Game, "## Game"), (Player, "## Player")])
def test_the_api_page_has_every_public_method_and_no_other(kind, heading):
    section = API.partition(f"\n{heading}\n")[2].partition("\n## ")[0]
    public = {name for name in vars(kind) if not name.startswith("_")}
    assert {name for name in public if not re.search(rf"`{name}[(`]", section)} == set()
    assert set(re.findall(r"`([a-z_]+)\(", section)) <= public


def test_the_example_steps_and_hooks_pass_when_true_and_fail_when_false(project):
    for name, text in re.findall(r"`([\w/.]+)`:\n\n```\w+\n(.*?)```", OWN_STEPS, re.DOTALL):
        project.write(name, text)
    feature = (project.path / "features/bottles.feature").read_text()
    project.write("features/heal.feature", feature.replace("is free", "heals more").replace("20", "23"))
    project.write("features/price.feature", feature.replace("is free", "costs").replace("100", "90"))
    result = project.behave()
    assert (project.path / "verdicts.txt").read_text().splitlines() == [
        "A balm is free: passed",
        "A balm heals more: failed",
        "A balm costs: failed",
    ], result
    assert "The character carries 100 gold, expected 90." in result.out
