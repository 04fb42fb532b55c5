import pytest

from tests.oracle import judge, scenarios, trial
from tests.oracle.play import ENTRIES

SOAK_PARTS, SOAK_SCENARIOS = 20, 1000
CHECK_NOTHING = {
    "the server is started",
    "the server is stopped",
    "the server is killed",
    "the server is restarted",
    'the server runs for "{turns}" turns',
    'I log on as "{name}"',
    'I log on as "{name}" with the password "{password}"',
    "I log on",
    "I connect",
    'I create the account "{name}" with the character "{character}"',
    "I create a random account and character",
    "I enter the game",
    'I type "{command}"',
    'I wait "{turns}" turns',
    'I wait "{turns}" {unit}',
    'the server runs for "{turns}" {unit}',
    'the server is down for "{turns}" turns',
    'the server is down for "{turns}" {unit}',
    "the server is reloaded",
    "the admin logs on",
    "I log off",
    "I drop the connection",
}


def test_every_phrase_that_checks_something_is_generated_and_judged():
    checking = {phrase for phrase, entry in ENTRIES.items() if not entry.seeds} - CHECK_NOTHING
    assert checking == scenarios.CHECKED_PHRASES
    assert checking <= judge.RULES.keys()


def assert_agrees(profiles, count, seed):
    result = trial.run(profiles, count, seed)
    print(result)
    assert not result.wrong, f"{result}\n\n{result.explain(*result.wrong[0])}"
    assert len(result.scenarios) == count
    assert result.results["could not tell"] < count * 0.05, result.untold
    assert result.results["ambiguous"] < result.checks * 0.05
    assert min(result.results["true"], result.results["false"]) > result.checks * 0.35
    return result


def test_verdicts_agree_with_the_truth(profiles):
    assert_agrees(profiles, 300, seed=0)


@pytest.mark.soak
@pytest.mark.parametrize("part", range(1, SOAK_PARTS + 1))
def test_verdicts_agree_with_the_truth_at_length(profiles, part):
    result = assert_agrees(profiles, SOAK_SCENARIOS, seed=part)
    assert {phrase for phrase, _ in result.by_phrase} >= scenarios.CHECKS.keys()
