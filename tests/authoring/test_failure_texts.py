"""What behave shows for a wrong value, exactly, from real runs of the reference server."""

from textwrap import indent

import pytest

from tests.authoring.support import balm_steps
from tests.projects import BALM_START, Project


def timeline_of(values):
    rows = "".join(f"  | {turn} | {hp} |\n" for turn, hp in enumerate(values))
    return f"{BALM_START}Then I have this timeline:\n  | turn | HP |\n{rows}"


SCENARIOS = {
    "Balm limited by duration": balm_steps([16, 18, 20, 20]),
    "Late": balm_steps([16, 20]),
    "Shifted": timeline_of([18, 20, 22]),
    "Unrecorded": balm_steps(["?"]),
    "Change": f'{BALM_START}Then after "2" turns my HP has changed by "+3"',
}
MESSAGES = {
    "Balm limited by duration": """\
HP after turn 3 is 22, expected 20. It was 20 one turn earlier.

  turn  HP  change  cause
     0  16          balm +10, balm +5
     1  18      +2  balm +2
     2  20      +2  balm +1, third round +1
     3  22      +2  balm catch-up +2        <- expected 20""",
    "Late": """\
HP after turn 1 is 18, expected 20. It was 20 one turn later.

  turn  HP  change  cause
     0  16          balm +10, balm +5
     1  18      +2  balm +2                 <- expected 20
     2  20      +2  balm +1, third round +1""",
    "Shifted": """\
HP after turn 0 is 16, expected 18.
HP after turn 1 is 18, expected 20.
HP after turn 2 is 20, expected 22.
The whole sequence is shifted: each expected HP came one turn later.

  turn  HP  change  cause
     0  16          balm +10, balm +5       <- expected 18
     1  18      +2  balm +2                 <- expected 20
     2  20      +2  balm +1, third round +1 <- expected 22
     3  22      +2  balm catch-up +2""",
    "Unrecorded": """\
HP after turn 0 is 16, not recorded yet.
Run `mud-harness record` on the feature file to fill in each "?".

  turn  HP  change  cause
     0  16          balm +10, balm +5 <- not recorded yet""",
    "Change": """\
HP after turn 2 is 20, expected a change of +3. It changed by +4.

  turn  HP  change  cause
     0  16          balm +10, balm +5
     1  18      +2  balm +2
     2  20      +2  balm +1, third round +1 <- expected a change of +3""",
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("failures"))
    project.scenarios(SCENARIOS, "balm.feature")
    return project, project.behave()


@pytest.mark.parametrize("name", SCENARIOS)
def test_the_message(run, name):
    timeline = run[0].timelines()[name]
    assert timeline.message == MESSAGES[name]
    assert timeline.verdict == ("could not tell" if name == "Unrecorded" else "failed")


def test_behave_prints_the_table_and_where_to_go_from_it(run):
    whole = f"""{MESSAGES["Balm limited by duration"]}

Files:  .harness/runs/latest/balm-limited-by-duration/
Rerun:  behave features/balm.feature:3 -D seed=1
"""
    _, result = run
    assert result.code != 0
    assert indent(f"ASSERT FAILED: {whole}", " " * 6, lambda _: True) in result.out
    assert "Traceback" not in result.out


def test_junit_carries_the_table(run):
    junit = (run[0].path / ".harness/runs/latest/junit.xml").read_text()
    assert MESSAGES["Late"].replace("<", "&lt;") in junit
