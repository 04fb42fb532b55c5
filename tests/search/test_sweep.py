import re

import pytest

from tests.projects import BALM_START
from tests.search.support import HIVE, fault, groups, paste, rerun_commands, with_preamble
from tests.servers import runtimes

FOUNDING = "features/balm.feature:5"


def sequences(result):
    return re.findall(r"^    HP ([\d ]+)$", result.out, re.MULTILINE)


@pytest.mark.parametrize(("seeds", "repeats"), [(12, 2), pytest.param(200, 20, marks=pytest.mark.soak)])
def test_a_crash_on_some_seeds_is_one_group_with_a_command_that_reproduces_it(project, seeds, repeats):
    project.scenarios({"Hive": HIVE})
    result = project.cli("sweep", "--seeds", f"1..{seeds}", "--jobs", "2", env=fault("hive-out-of-range"))
    assert result.code == 1, result
    (passed, first), (failed, second) = groups(result)
    assert (first, second, passed + failed) == ("passed", "failed", seeds)
    assert "with the same result" in result.out
    [command] = rerun_commands(result)
    for _ in range(repeats):
        rerun = paste(project, command)
        assert rerun.code == 1, rerun
        assert "A hive monster was placed off the map" in rerun.out
        assert "Within a turn of that, it exited with status 1." in rerun.out


@pytest.mark.parametrize("seeds", [4, pytest.param(200, marks=pytest.mark.soak)])
def test_a_sound_server_passes_on_every_seed(project, seeds):
    project.scenarios({"Hive": HIVE})
    result = project.cli("sweep", "--seeds", f"1..{seeds}", "--jobs", "2")
    assert (result.code, groups(result)) == (0, [(seeds, "passed")]), result
    assert f"passed: seeds 1..{seeds}\n" in result.out


def test_free_timers_give_several_whole_sequences_and_each_is_repeatable(project):
    project.copy_feature()
    result = project.cli("sweep", FOUNDING, "--phases", "4", env=fault("free-timers"))
    assert result.code == 1, result
    assert sorted(sequences(result)) == ["16 16 18 19 22 22 22 23 23", "16 18 19 21 22 22 22 23 23"]
    assert "Repeated 2 runs, with the same result." in result.out
    dependent = result.out.partition("These depend on the phase:")[2]
    assert re.findall(r"line (\d+):", dependent) == ["15", "16", "17"]
    assert 'line 15: after "1" turns I have a current HP of "18"  <- 18, 16' in dependent
    reruns = "".join(paste(project, command).out for command in rerun_commands(result))
    assert "HP after turn 1 is 16, expected 18" in reruns
    assert "HP after turn 2 is 19, expected 20" in reruns


def test_one_timer_gives_one_sequence(project):
    project.copy_feature()
    result = project.cli("sweep", FOUNDING, "--phases", "4")
    assert (result.code, sequences(result)) == (0, ["16 18 20 22 22 23 23 23 24"]), result
    assert "phases 0, 1.25, 2.5, 3.75" in result.out
    assert "No assertion depends on the phase." in result.out


def test_loose_assertions_and_table_cells_that_depend_on_the_phase_are_named(project):
    steps = """\
Then I have this timeline:
  | turn | HP |
  | 0    | 16 |
  | 1    | 18 |
And I do not see "worn off" on turn "3"
And after "5" turns I have a current HP of at least "22"
"""
    project.scenarios({"Loose": BALM_START + steps})
    result = project.cli("sweep", "--phases", "2", env=fault("free-timers"))
    assert [len(sequence.split()) for sequence in sequences(result)] == [7, 7], result
    dependent = result.out.partition("These depend on the phase:\n")[2].partition("\n\n")[0]
    assert dependent.splitlines() == [
        "    line 11: I have this timeline: (HP on turn 1)  <- 18, 16",
        '    line 15: I do not see "worn off" on turn "3"  <- failed, passed',
    ], result


def test_a_server_that_differs_under_one_seed_is_reported_though_every_run_passes(project):
    counting = f"""
from pathlib import Path
from refserver import frame
count = Path({str(project.path / "count")!r})
with count.open("a") as file:
    file.write("x")
frame.HANDS += f"Boot number {{count.stat().st_size}}"
"""
    with_preamble(project, counting)
    project.scenarios({"Balm": BALM_START + 'Then I have a current HP of "16"'})
    result = project.cli("sweep", "--seeds", "7")
    assert (result.code, groups(result)) == (1, [(1, "passed")]), result
    assert "1 differed with the same seed: seed 7" in result.out
    assert "turn 0: the text differs" in result.out
    assert "Boot number" in result.out


def test_the_command_carries_user_data_and_names_secrets_without_their_values(project):
    with_preamble(project, "", '[container]\npass_env = ["GAME_MODE", "GAME_TOKEN"]')
    project.write(
        "steps/own.py",
        """\
        from behave import then

        @then("the mood is calm")
        def calm(context):
            assert context.config.userdata.get("mood", "calm") == "calm", "The mood is not calm."
        """,
    )
    project.scenarios({"Mood": "Then the mood is calm"}, file="two words.feature")
    env = {"GAME_MODE": "very hard", "GAME_TOKEN": "hunter2"}
    result = project.cli("sweep", "--seeds", "3,5", "-D", "mood=wild", env=env)
    [command] = rerun_commands(result)
    assert command.startswith("GAME_MODE='very hard' behave ")
    assert command.endswith("# with the same GAME_TOKEN")
    assert "hunter2" not in result.out
    assert "The mood is not calm." in paste(project, command).out


def test_runs_that_cannot_tell_are_no_pass(project):
    project.scenarios({"Lost": 'Given I use the "nowhere" database'})
    result = project.cli("sweep", "--seeds", "1..3")
    assert (result.code, groups(result)) == (2, [(3, "could not tell")]), result


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--seeds 1-5", 'like 1..500 or 3,8,21, not "1-5"'),
        ("--seeds 5..1", "Did you mean 1..5?"),
        ("--seeds 1..99999999999", "a sweep makes at most 1,000,000"),
        ("--phases 0", "--phases must be 2 or more"),
        ("--seeds 1..3 --seed 2", "--seeds cannot go with the setting seed"),
    ],
)
def test_bad_flags_are_explained(project, flags, message):
    result = project.cli("sweep", *flags.split())
    assert result.code == 2 and message in result.out, result


def test_it_warns_only_when_every_seed_gave_the_same_run(project, tmp_path):
    project.write("game.toml", runtimes.profile(runtimes.command("glibc", tmp_path)))

    def warns(command, seeds):
        steps = 'Given the server is started\nWhen I log on as "Ann"\nAnd I enter the game\n'
        steps += f'And I type "{command}"'
        project.scenarios({"Dice": f'{steps}\nThen after "2" turns I have a current HP of "12"'})
        result = project.cli("sweep", "--profile", "game.toml", "--seeds", seeds)
        assert result.code == 0, result
        return "Warning: every seed gave the same run" in result.out

    assert [warns("look", "1..3"), warns("look", "1"), warns("roll", "1..3")] == [True, False, False]
