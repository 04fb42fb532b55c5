"""The two founding scenarios, under plain behave."""

import os
import random
import re
import subprocess
import sys

import pytest

from harness.game import Game
from tests.projects import ROOT

FEATURE = (ROOT / "features" / "balm.feature").read_text()
BOTH_PASS = "2 scenarios passed, 0 failed"


@pytest.mark.parametrize("clock", ["stepped", "real"])
@pytest.mark.parametrize("runtime", ["process", pytest.param("container", marks=pytest.mark.container)])
def test_they_pass_on_each_runtime_and_clock(project, request, runtime, clock):
    if runtime == "container":
        request.getfixturevalue("python_image")
    project.copy_feature()
    result = project.behave("-D", f"runtime={runtime}", "-D", f"clock={clock}")
    assert result.code == 0, result
    assert BOTH_PASS in result.out


@pytest.mark.parametrize("engine", ["postgresql", "mariadb"])
def test_they_pass_on_each_database_server(project, request, engine):
    project.copy_feature()
    result = project.behave("-D", f"database={request.getfixturevalue(f'{engine}_url')}")
    assert result.code == 0, result
    assert BOTH_PASS in result.out


def test_any_one_wrong_value_fails_at_its_step(project):
    wrong = {}
    for scenario in FEATURE.split("  Scenario: ")[1:]:
        steps = scenario.strip().splitlines()[1:]
        for index, step in enumerate(steps):
            if match := re.fullmatch(r'(.*turns I have a current HP of )"(\d+)"', step):
                changed = f'{match[1]}"{int(match[2]) + 1}"'
                wrong[f"{len(wrong)} at {index}"] = "\n".join([*steps[:index], changed, *steps[index + 1 :]])
    project.scenarios(wrong)
    assert project.behave().code == 1
    timelines = project.timelines()
    assert len(timelines) == 15
    for name, timeline in timelines.items():
        assert timeline.verdict == "failed"
        assert [step.status for step in timeline.steps].index("failed") == int(name.split()[-1])


def by_the_rules(hp, most, amount, duration, turns):
    """Written from the rules, with no look at the server's code."""
    active, timeline = True, []

    def act():
        nonlocal hp, amount, active
        hp, amount = hp + amount // 2, amount - amount // 2
        if hp >= most or amount <= 0:
            hp, active = most, False

    for turn in range(turns + 1):
        if turn == 0:
            act()
            if active:
                act()
        elif active and turn == duration:
            hp, active = min(most, hp + amount), False
        elif active:
            act()
        if turn % 3 == 2:
            hp = min(most, hp + 1)
        timeline.append(hp)
    return timeline


def test_the_model_of_the_rules_gives_the_documented_timelines():
    assert by_the_rules(1, 30, 20, 3, 8) == [16, 18, 20, 22, 22, 23, 23, 23, 24]
    assert by_the_rules(20, 30, 12, 1, 2) == [29, 30, 30]


@pytest.mark.parametrize("cases", [25, pytest.param(400, marks=pytest.mark.soak)])
def test_any_other_balm_follows_the_rules(cases):
    dice = random.Random(cases)
    for _ in range(cases):
        most = dice.randint(1, 120)
        hp, amount, duration = dice.randint(1, most), dice.randint(0, 60), dice.randint(1, 9)
        with Game(project=ROOT) as game:
            game.use_fixture("minimal")
            game.add_character("Ann", {"hp": hp, "max_hp": most})
            game.add_effect("balm", amount, duration)
            game.start()
            ann = game.log_on()
            ann.enter_game()
            expected = by_the_rules(hp, most, amount, duration, 11)
            ann.expect_timeline((turn, {"hp": value}) for turn, value in enumerate(expected))


@pytest.mark.soak
def test_they_pass_200_times_with_every_core_busy(project):
    for copy in range(200):
        project.write(f"features/balm{copy}.feature", FEATURE)
    spin = [sys.executable, "-c", "import time\nend = time.time() + 500\nwhile time.time() < end: pass"]
    burners = [subprocess.Popen(spin) for _ in range(os.cpu_count())]
    try:
        result = project.behave("--format", "progress", timeout=500)
    finally:
        for burner in burners:
            burner.kill()
            burner.wait()
    assert "400 scenarios passed, 0 failed" in result.out, result
