"""With no words given, `explore` finds the reference server's planted faults, and nothing else."""

import pytest

from tests.explore.support import IN_THE_MEADOW, explore, moves, written
from tests.search.support import fault

# About a minute's worth. The limit is in commands so that a busy machine changes nothing.
COMMANDS = 7000
TRANCE = ['I type "drink coffee"', 'I type "meditate"', 'I type "down"']


@pytest.fixture
def meadow(project):
    project.scenarios({"Start": IN_THE_MEADOW})
    return project


def verdicts(project, runs, seed, name):
    project.scenarios(
        {str(number): "\n".join(f"* {s}" for s in steps) for number, steps in enumerate(runs)}, "runs.feature"
    )
    project.behave("features/runs.feature", f"-Dseed={seed}", env=fault(name))
    timelines = project.timelines()
    return [timelines[str(number)].verdict for number in range(len(runs))]


@pytest.mark.soak
@pytest.mark.timeout(1800)
@pytest.mark.parametrize("name", ["trance-on-stairs", "hive-out-of-range"])
def test_a_fault_is_found_in_nine_seeds_of_ten(meadow, name):
    results = {
        seed: explore(meadow, COMMANDS, "--first", f"--seed={seed}", env=fault(name), timeout=900)
        for seed in range(1, 11)
    }
    found = {seed: result for seed, result in results.items() if result.code == 1}
    print(*(result.out for result in results.values()))
    assert len(found) >= 9
    for result in found.values():
        [steps] = moves(meadow, result)
        assert steps == TRANCE if name == "trance-on-stairs" else 'I type "down"' in steps

    seed, result = next(iter(found.items()))
    [steps] = written(meadow, result).values()
    shorter = list(dict.fromkeys(tuple(steps[:at] + steps[at + 1 :]) for at in range(len(steps))))
    assert verdicts(meadow, [steps] * 20, seed, name) == ["failed"] * 20
    verdicts(meadow, shorter, seed, name)
    assert not [
        t.name
        for t in meadow.timelines().values()
        if t.message.startswith(("The server exited", "The server logged"))
    ]


def test_with_no_fault_nothing_is_found(meadow):
    result = explore(meadow, 300)
    assert (result.code, "No findings" in result.out) == (0, True), result
    assert "A player saw no rounds" in result.out and "stopped playing" not in result.out
