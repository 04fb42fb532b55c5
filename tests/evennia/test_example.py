"""The example, live, on Evennia as it comes from PyPI."""

import pytest

from harness.timeline import Change

FIRST = "A balm heals half of what is left, then the rest"
POISON = "Poison hurts on each tick until it ends"


def check_example(project, *arguments):
    result = project.behave(*arguments)
    assert result.code == 0, result
    timelines = project.timelines()
    assert [timeline.verdict for timeline in timelines.values()] == ["passed"] * 7
    return timelines


def played(timelines):
    return {
        name: [(turn.ended_at, turn.vitals, turn.raw, turn.changes) for turn in timeline.visits[0].turns]
        for name, timeline in timelines.items()
    }


def test_it_passes_as_processes_and_the_log_explains_each_change(evennia_project):
    timelines = check_example(evennia_project)

    balm = timelines[FIRST].visits[0].turns
    assert [turn.changes for turn in balm[1:4]] == [[Change("hp", "balm", dose)] for dose in (10, 5, 5)]
    poison = [turn for turn in timelines[POISON].visits[0].turns if turn.vitals]
    changes = [change for turn in poison for change in turn.changes]
    assert [change.cause for change in changes] == ["poisoned", "poisoned"]
    assert 50 + sum(change.amount for change in changes) == poison[-1].vitals["hp"]


@pytest.mark.container
@pytest.mark.soak
def test_it_passes_in_a_container(evennia_project, python_image):
    timelines = check_example(evennia_project, "-D", "runtime=container")

    assert any(line.text.endswith("Telnet starting on 4000") for line in timelines[FIRST].log)


@pytest.mark.soak
@pytest.mark.timeout(1200)
def test_twenty_runs_have_identical_timelines(evennia_project):
    first = played(check_example(evennia_project))
    for _ in range(19):
        assert played(check_example(evennia_project)) == first


@pytest.mark.soak
def test_it_passes_in_another_order_with_other_dice(evennia_project):
    features = ["features/conditions.feature", "features/balm.feature"]
    timelines = check_example(evennia_project, "-D", "seed=2", "-D", "phase=2.2", *features)

    assert timelines[POISON].visits[0].turns[0].ended_at < timelines[FIRST].visits[0].turns[0].ended_at
