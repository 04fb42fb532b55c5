"""`record`, `compare` and `mutate` give with workers what they give without."""

import pytest

from tests.balance.conftest import START

# The first scenario ends last, and the step notes which process ran it.
STEPS = """\
import os, time
from harness.steps import step

@step('it takes "{seconds:Text}" real seconds')
def takes(context, seconds):
    with open("processes", "a") as file:
        print(os.getpid(), file=file)
    time.sleep(float(seconds))
"""
OWN_HOOK = "import harness.hooks\ndef before_all(context): harness.hooks.before_all(context)"


def fight(weapon, hp, seconds=0):
    steps = f'And it takes "{seconds}" real seconds\nAnd I type "kill {weapon}"\n'
    return f'{START}{steps}Then after "12" turns I have a HP of {hp}'


def both_ways(project, prepare, *command):
    """The result, which must be the same with one job and with two. So must the feature files."""
    project.write("steps/own.py", STEPS)
    outcomes = []
    for jobs in (1, 2):
        prepare()
        processes = project.write("processes", "")
        result = project.cli(*command, "--jobs", str(jobs))
        assert min(2, len(set(processes.read_text().split()))) == jobs, result
        outcomes.append((result, [file.read_text() for file in sorted(project.path.glob("features/*"))]))
    assert outcomes[0] == outcomes[1]
    return outcomes[0]


def test_record(arena):
    def prepare():
        arena.scenarios({"Slow": fight("dagger", '"?"', 0.2)}, "a.feature")
        arena.scenarios({"Quick": fight("wand", '"?"'), "Wrong": fight("wand", '"1"')}, "b.feature")

    result, (first, second) = both_ways(arena, prepare, "record", "features")
    assert (result.code, result.out.splitlines()[-1]) == (1, "Recorded 2 values and changed 2 files."), result
    assert ('HP of "90"' in first, 'HP of "98"' in second) == (True, True)


def test_compare(arena):
    def prepare():
        arena.scenarios({"Slow": fight("dagger", '"1"', 0.2), "Quick": fight("wand", '"1"')})

    result, _ = both_ways(arena, prepare, "compare", "--new-env", "ARENA_DAMAGE=2")
    assert "turn 2: HP is 98 in old and 99 in new" in result.out.partition("Quick")[2], result


@pytest.mark.parametrize("hooks", ["", pytest.param(OWN_HOOK, marks=pytest.mark.soak)])
def test_mutate(project, hooks):
    def prepare():
        seeding = 'Given I use the "minimal" database\nAnd I add player and character "Ann"\n'
        steps = 'And it takes "0" real seconds\nThen I have a current HP of at least "8"'
        project.scenarios({"Loose": f'{seeding}And I set the character\'s current HP to "8"\n{START}{steps}'})

    with (project.path / "environment.py").open("a") as file:
        file.write(f"\n{hooks}\n")
    result, _ = both_ways(project, prepare, "mutate")
    assert "UNNOTICED:   dropped, 8 -> 9\n    noticed:     8 -> 4" in result.out, result
