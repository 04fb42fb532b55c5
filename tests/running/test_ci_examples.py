"""The examples' own commands, run by a shell. The CI services themselves are out of reach."""

import os
from xml.etree import ElementTree

import pytest
import yaml

from tests.projects import BIN, ROOT
from tests.running.support import FAILS, QUICK


def github():
    jobs = yaml.safe_load((ROOT / "examples/ci/github-actions.yml").read_text())["jobs"]
    shard, report = ("\n".join(step.get("run", "") for step in job["steps"]) for job in jobs.values())
    shard = shard.replace("${{ matrix.shard }}", "$CI_NODE_INDEX")
    shard = shard.replace("${{ strategy.job-total }}", "$CI_NODE_TOTAL")
    return [script.replace("pip install -r requirements.txt", "") for script in (shard, report)]


def gitlab():
    jobs = yaml.safe_load((ROOT / "examples/ci/gitlab-ci.yml").read_text())
    return ["\n".join(jobs[name]["script"] + jobs[name]["after_script"]) for name in ("shard", "report")]


@pytest.mark.soak
@pytest.mark.parametrize("service", [github, gitlab])
def test_the_commands_make_one_report(project, service):
    project.scenarios({"A": QUICK, "B": FAILS, "C": QUICK})
    shard, report = service()
    env = {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}", "CI_NODE_TOTAL": "2"}
    for index in "12":
        project.run(["sh", "-c", shard], env={**env, "CI_NODE_INDEX": index})
    project.run(["sh", "-c", report], env=env)

    junit = ElementTree.parse(project.path / "report/junit.xml").getroot()
    assert (junit.get("tests"), junit.get("failures")) == ("3", "1")
