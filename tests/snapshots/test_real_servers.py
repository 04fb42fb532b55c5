"""Audits of each runtime, database and container, and many copies in a row."""

import json
import re
import shutil
from pathlib import Path

import pytest

from tests import servers
from tests.clock.conftest import busy_cores  # noqa: F401
from tests.profiles.games import Example, needs
from tests.projects import ROOT
from tests.running.support import PASSES, results
from tests.servers import runtimes

ROLLS = """
Given the server is started
When I log on as "Ann"
And I enter the game
And I type "roll"
Then after "3" turns I have a current HP of "13"
"""
NO_COPY = dict.fromkeys(("static", "static-musl", "go", "cgo"), "is traced")
MEASURING = """
import json, os
from pathlib import Path
from harness.hooks import *

def after_feature(context, feature):
    pids, found = [os.getpid()], []
    for pid in pids:
        folder = Path(f"/proc/{pid}")
        pids += [each for file in folder.glob("task/*/children") for each in file.read_text().split()]
        found.append([len(os.listdir(folder / "fd")), int((folder / "statm").read_text().split()[1])])
    with open("usage", "a") as file:
        print(json.dumps(found), file=file)
"""


def audit(project, *arguments):
    result = project.cli("run", "--audit", *arguments, timeout=580)
    count = len(project.timelines())
    assert (result.code, f"Audit: {count} of {count} were the same" in result.out) == (0, True), result


@pytest.mark.parametrize(
    "name",
    [*runtimes.IN_EVERY_RUN, *(pytest.param(name, marks=pytest.mark.soak) for name in runtimes.IN_SOAK)],
)
def test_each_runtime_is_copied_or_says_why_not(name, project, tmp_path):
    one_cpu = "one_cpu = true" * (name in runtimes.NEED_ONE_CPU)
    command = runtimes.command(name, tmp_path)
    project.write("game.toml", runtimes.profile(command, one_cpu))
    project.scenarios({"A": ROLLS, "B": ROLLS})
    if name.startswith("dotnet"):
        advice = re.search(
            r"server.env has (.*)\.", project.cli("run", "--audit", "--profile", "game.toml").out
        )
        project.write("game.toml", runtimes.profile(command, f"{one_cpu}\nenv.{advice[1]}"))
    if name in NO_COPY:
        assert NO_COPY[name] in project.cli("run", "--audit", "--profile", "game.toml").out
        assert project.cli("run", "--profile", "game.toml").code == 0
    else:
        audit(project, "--profile", "game.toml")


@pytest.mark.parametrize("name", [name for name in servers.NAMES if name not in ("select", "node")])
def test_each_way_of_waiting_is_copied(name, project, tmp_path):
    project.write("game.toml", runtimes.profile(servers.command(name, tmp_path)))
    project.scenarios({"A": ROLLS, "B": ROLLS})
    audit(project, "--profile", "game.toml")


@pytest.mark.parametrize("engine", ["postgresql", "mariadb"])
def test_a_database_server_is_renewed_for_each_copy(engine, project, request):
    project.copy_feature("balm.feature")
    saved = PASSES + '\nWhen I log off\nThen the query "SELECT count(*) FROM Player" returns "1"'
    project.scenarios({"A": saved, "B": saved})
    audit(project, "--database", request.getfixturevalue(f"{engine}_url"))


@pytest.mark.container
@pytest.mark.usefixtures("python_image")
def test_one_container_serves_every_copy(project):
    project.copy_feature("balm.feature")
    audit(project, "--runtime", "container")


@needs("tinymux")
def test_tinymux(tmp_path):
    audit(Example("tinymux", tmp_path))


@pytest.mark.soak
@needs("tinymux")
def test_tinymux_logs_the_same_at_every_stop(tmp_path):
    """It logs its helper's end only if it hears of that before its own, so the example fixes the order."""
    project = Example("tinymux", tmp_path)
    text = (project.path / "features/server.feature").read_text()
    head, *scenarios = text.split("  Scenario: ")
    [stopping] = [each for each in scenarios if each.startswith("Stopping saves the world")]
    project.write("features/stops.feature", head + "".join(f"  Scenario: {n}. {stopping}" for n in range(30)))
    audit(project, "features/stops.feature")


@pytest.mark.soak
@needs("tbamud")
def test_tbamud(tmp_path):
    audit(Example("tbamud", tmp_path))


@pytest.mark.soak
def test_evennia(evennia_project):
    audit(evennia_project)


@pytest.mark.soak
def test_the_projects_own_features(project):
    shutil.copytree(ROOT / "features", project.path / "features", dirs_exist_ok=True)
    audit(project)


@pytest.mark.soak
@pytest.mark.usefixtures("busy_cores")
def test_a_thousand_copies_are_alike_and_leave_nothing_behind(project):
    project.write("environment.py", MEASURING)
    for part in range(10):
        project.scenarios({f"Balm {part} {n}": PASSES for n in range(100)}, file=f"{part}.feature")
    assert project.cli("run", timeout=580).code == 0
    visits = [json.dumps(timeline["visits"]) for timeline in results(project).values()]
    assert (len(visits), len(set(visits))) == (1000, 1)
    first, *_, last = map(json.loads, Path(project.path, "usage").read_text().splitlines())
    assert [descriptors for descriptors, _ in last] == [descriptors for descriptors, _ in first]
    assert all(now <= before * 1.1 for (_, before), (_, now) in zip(first, last, strict=True)), (first, last)
