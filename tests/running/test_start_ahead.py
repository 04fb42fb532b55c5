from tests.projects import BALM_START

PASSING = BALM_START + 'Then after "1" turns I have a current HP of "18"'
# Each server notes how many others of this project are running when it starts.
COUNTING = """
extends = "reference"
[server]
command = ["sh", "{dir}/serve.sh", "{dir}", "{python}", "--port", "{port}", "--database", "{database_url}"]
"""
SERVE = """
folder=$1 python=$2; shift 2
touch "$folder/pids"; others=0
for pid in $(cat "$folder/pids"); do [ -d /proc/$pid ] && others=$((others + 1)); done
echo $$ >> "$folder/pids"; echo $others >> "$folder/overlaps"
exec "$python" -m refserver "$@"
"""


def overlaps(project, scenarios, profile=COUNTING, code=0):
    project.write("game.toml", profile)
    project.write("serve.sh", SERVE)
    project.scenarios(scenarios)
    result = project.behave("-D", "profile=game.toml")
    assert result.code == code, result
    return [int(count) for count in (project.path / "overlaps").read_text().split()]


def four(steps=PASSING):
    return {f"Number {number}": steps for number in range(4)}


def test_each_scenario_gets_one_server_and_at_most_two_run_at_once(project):
    counts = overlaps(project, four())
    assert len(counts) == 4
    assert max(counts) == 1


def test_timelines_are_the_same_without_it(project):
    overlaps(project, four())
    ahead = [timeline.visits for timeline in project.timelines().values()]
    (project.path / "overlaps").unlink()
    assert max(overlaps(project, four(), COUNTING + "start_ahead = false")) == 0
    assert [[(t.vitals, t.raw) for t in visits[0].turns] for visits in ahead] == [
        [(t.vitals, t.raw) for t in timeline.visits[0].turns] for timeline in project.timelines().values()
    ]


def test_a_projects_own_step_turns_it_off(project):
    project.write("steps/own.py", "from behave import step\nstep('I meddle')(lambda context: None)")
    assert max(overlaps(project, four("Given I meddle\n" + PASSING))) == 0


def test_a_projects_own_hook_turns_it_off(project):
    project.write("environment.py", "from harness.hooks import *\ndef before_feature(context, feature): pass")
    assert max(overlaps(project, four())) == 0


def test_a_scenario_that_cannot_be_seeded_does_not_disturb_its_neighbours(project):
    broken = PASSING.replace(
        "And the server", 'And I add these rows to the "Nope" table:\n|a|\n|1|\nAnd the server'
    )
    overlaps(project, {"Before": PASSING, "Broken": broken, "After": PASSING}, code=1)
    verdicts = [timeline.verdict for timeline in project.timelines().values()]
    assert verdicts == ["passed", "could not tell", "passed"]
