import pytest
from behave.parser import parse_steps

from harness.gherkin.matching import meaning_of
from harness.gherkin.scenarios import step_from
from harness.steps import manual
from harness.steps.phrases import catalogue
from tests.steps import actions, assertions
from tests.steps.pair import ADD_ANN
from tests.steps.running import run

PAIRS = [*actions.PAIRS, *assertions.PAIRS]
ENTRIES = {entry.example.partition("\n")[0]: entry for entry in catalogue}


def test_every_phrase_has_a_pair_for_its_example():
    assert len(ENTRIES) == len(catalogue)
    assert sorted(pair.example for pair in PAIRS) == sorted(ENTRIES)


def as_bob(steps):
    """Makes "I" somebody else, so that a named step fails if it goes to the wrong player."""
    add_bob = 'I add player and character "Bob"'
    seeded = [new for step in steps for new in ([add_bob, step] if step == ADD_ANN else [step])]
    return [*seeded, 'I log on as "Bob"']


def scenarios_of(pair):
    """Yields a name, steps, and the verdict and words that are expected at the last step."""
    entry = ENTRIES[pair.example]
    true = manual.example(entry)
    false = true.replace(*pair.false_as)
    false_after = pair.after if pair.false_after is None else pair.false_after
    for steps, step, then, outcome in (
        (pair.after, true, pair.then, ("passed", "")),
        (false_after, false, pair.false_then, (pair.verdict, pair.says)),
    ):
        yield f"{outcome[0]}: {pair.example}", [*steps, step, *then], outcome
        if entry.named:
            named = manual.for_player(entry, step)
            yield f"{outcome[0]}, by name: {pair.example}", [*as_bob(steps), named, *then], outcome


@pytest.mark.parametrize("topic", sorted({entry.topic for entry in catalogue}))
def test_each_example_passes_when_true_and_is_red_when_false(project, topic):
    pairs = [pair for pair in PAIRS if pair.example in ENTRIES and ENTRIES[pair.example].topic == topic]
    assert pairs
    wrong = []
    for profile in {pair.profile for pair in pairs}:
        cases = [case for pair in pairs if pair.profile == profile for case in scenarios_of(pair)]
        result, timelines = run(project, {name: steps for name, steps, _ in cases}, f"-Dprofile={profile}")
        assert result.code == 1, result
        for name, steps, (verdict, words) in cases:
            timeline = timelines[name]
            passed = sum(step.status == "passed" for step in timeline.steps)
            expected = len(steps) - (verdict != "passed")
            if (timeline.verdict, passed) != (verdict, expected) or words not in timeline.message:
                wrong.append(f"{name}\n{timeline.verdict} after {passed} steps: {timeline.message}")
    assert not wrong, "\n\n".join(wrong)


@pytest.mark.parametrize("keyword", ["Given", "When", "Then"])
def test_each_example_means_its_own_phrase_under_any_keyword(keyword):
    for entry in catalogue:
        example = manual.example(entry)
        for text in [example, *([manual.for_player(entry, example)] if entry.named else [])]:
            meaning = meaning_of(step_from(*parse_steps(f"{keyword} {text}")))
            assert (meaning.entry, meaning.problem) == (entry, None), text
