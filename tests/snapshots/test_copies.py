"""Which scenarios get a copy, and that a copy plays as a fresh boot does."""

import tempfile
from pathlib import Path

import pytest

from tests.running.support import PASSES, STEPS, eventually, processes_under, results, started
from tests.snapshots.conftest import IN_FILES, everyone, scenario, sees

CHECKED_ONCE = "fresh copy copy copy copy"  # The first scenario is played on both.
ALL_COPIES = "copy copy copy copy"
ALL_FRESH = "fresh fresh fresh fresh"
SEED = """
import json, os, pathlib, sys
pathlib.Path("players").mkdir(exist_ok=True)
for each in json.load(sys.stdin)["characters"]:
    pathlib.Path("players", each["name"]).write_text(str(each["fields"]["hp"]))
with open(sys.argv[1], "a") as notes:
    print(os.getpid(), file=notes)
"""


def test_one_boot_serves_all_and_its_check_is_remembered(little):
    little.scenarios(everyone(sees("visit", "Visit 1.")))
    assert little.servers() == CHECKED_ONCE
    assert little.behave().code == 0
    first, *others = little.logins()
    assert (first[1], others) == ("copy", [first] * 3)


def test_a_run_of_one_scenario_makes_no_template(little):
    little.scenarios({"Alone": scenario()})
    assert little.servers() == "fresh"
    assert not (little.path / ".harness/snapshots").exists()


def test_it_can_be_turned_off_and_the_results_are_the_same(little):
    little.scenarios(everyone(sees("visit", "Visit 1.")))
    assert little.servers() == CHECKED_ONCE
    with_copies = results(little)
    assert little.servers("-D", "snapshot=off") == ALL_FRESH
    assert results(little) == with_copies
    little.configure(server='snapshot = "ready"\nstart_ahead = true')
    little.write("off.toml", 'extends = "game.toml"\nserver.snapshot = false')
    assert little.servers("-D", "profile=off.toml") == ALL_FRESH


def test_a_wrong_value_is_refused_and_a_projects_own_key_is_not(little):
    little.scenarios({"Alone": scenario()})
    assert 'snapshot cannot be "of". Did you mean "off"' in little.behave("-D", "snapshot=of").out
    assert little.servers("-D", "snapshots=mine") == "fresh"


@pytest.mark.parametrize("habit", ["looks for names", "asks a helper", "lists by glob"])
def test_what_the_boot_reads_is_never_seeded_after_it(little, habit):
    little.configure(habit)
    little.scenarios(everyone())
    little.servers()
    assert little.servers() == ALL_COPIES


@pytest.mark.parametrize("habit", ["lists", "lists by glob"])
def test_seeding_that_is_first_seen_late_is_still_in_time(little, habit):
    little.configure(habit)
    nobody = 'Given the server is started\nWhen I log on as "Eve"\nAnd I enter the game'
    little.scenarios({"Nobody": nobody + '\nThen I have a current HP of "0"', **everyone()})
    assert little.servers().endswith("copy copy copy")


def test_bytecode_is_not_left_for_the_next_copy(little):
    little.configure(
        seeding=IN_FILES + '\nfiles.code = { path = "code/{name}.py", text = "hp = {field.hp}" }'
    )
    little.scenarios({f"With {n}": scenario("Ann", n, sees("import", f"It is {n}.")) for n in range(1, 7)})
    assert little.servers() == CHECKED_ONCE + " copy copy"


def test_a_folder_is_put_back_in_its_order(little):
    for name in "abcd":
        little.write(f"lib/{name}", name)
    little.configure(server='copy = { lib = "lib" }')
    little.scenarios(everyone('When I type "order"', 'And I type "save"'))
    with tempfile.TemporaryDirectory(dir="/dev/shm") as in_memory:  # which lists by age
        assert "Audit: 4 of 4 were" in little.cli("run", "--audit", env={"TMPDIR": in_memory}).out


def test_descriptors_threads_children_and_shared_memory_are_each_copys_own(little):
    little.configure("holds things")
    little.scenarios(everyone(sees("use", "aceg23: [1, 1, 1, 1] True 7")))
    assert little.servers() == CHECKED_ONCE


@pytest.mark.parametrize("script", ['"$@"; echo ended', '"$@" | cat', 'sleep 1; "$@" & wait'])
def test_a_wrapper_script_is_copied_with_the_game(little, script):
    little.configure(before=["sh", "-c", script, "sh"])
    little.scenarios(everyone())
    assert little.servers() == CHECKED_ONCE


def test_a_wrapper_that_reads_seeded_data_is_frozen_before_the_game_starts(little):
    little.configure(before=["sh", "-c", 'sleep 1; ls players; "$@"; echo ended', "sh"])
    little.scenarios(everyone())
    assert "Audit: 4 of 4 were the same" in little.cli("run", "--audit").out


@pytest.mark.parametrize("before", [(), ("sh", "-c", '"$@"; sleep 100', "sh")])
def test_a_crash_of_a_copy_fails_its_scenario_alone(little, before):
    little.configure(before=before)
    little.scenarios(everyone() | {"Bob": scenario("Bob", 2, 'When I type "crash"')})
    assert little.servers(code=1) == "fresh copy copy fresh copy copy"
    timelines = little.timelines()
    assert [each.verdict for each in timelines.values()] == ["passed", "failed", "passed", "passed"]
    assert "SIGABRT" in timelines["Bob"].message


@pytest.mark.parametrize("before", [(), ("sh", "-c", '"$@"; echo ended', "sh")])
def test_a_restart_within_a_scenario_is_a_real_boot(little, before):
    little.configure(before=before)
    little.write("steps/own.py", "from behave import step\nstep('I restart')(lambda c: c.game.restart())")
    again = ['And I log on as "Bob"', "And I enter the game", sees("visit", "Visit 2.")]
    little.scenarios(
        everyone() | {"Bob": scenario("Bob", 2, sees("visit", "Visit 1."), "When I restart", *again)}
    )
    assert little.servers() == "fresh copy copy fresh copy copy"


def test_a_seeding_command_starts_once(little):
    little.write("seed.py", SEED)
    little.configure(seeding='command = ["{python}", "-SP", "{dir}/seed.py", "{dir}/__pycache__/seeders"]')
    little.scenarios(everyone())
    assert little.servers() == CHECKED_ONCE
    fresh, *copies = (little.path / "__pycache__/seeders").read_text().split()
    assert (len(copies), len({fresh, *copies})) == (4, 2)


def test_a_seeding_command_that_cannot_be_frozen_runs_each_time(little):
    little.write("seed.py", SEED)
    command = (
        '["sh", "-c", \'"$@"; true\', "sh", "{python}", "-SP", "{dir}/seed.py", "{dir}/__pycache__/seeders"]'
    )
    little.configure(seeding=f"command = {command}")
    little.scenarios(everyone())
    assert little.servers() == CHECKED_ONCE
    assert len(set((little.path / "__pycache__/seeders").read_text().split())) == 5


def test_frozen_when_ready_it_holds_every_character_and_each_copy_is_fresh(little):
    little.configure(server='snapshot = "ready"')
    namesakes = {f"With {hp}": scenario("Ann", hp, sees("visit", "Visit 1.")) for hp in (1, 2, 1)}
    little.scenarios(namesakes | {"Crowd": scenario("Bob", 3, sees("who", "Ann Anna Bob"))})
    assert little.servers() == "fresh copy copy copy"


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_the_run_command_uses_copies(little, jobs):
    little.scenarios(everyone())
    little.servers()
    assert little.cli("run", "--jobs", jobs).code == 0
    assert [kind for _, kind in little.logins()] == ALL_COPIES.split()


def test_no_template_or_copy_outlives_a_killed_run(project, tmp_path):
    project.write("steps/own.py", STEPS)
    project.scenarios({"A": PASSES, "B": f'{PASSES}\nAnd I stall in "{tmp_path}"'})
    with started(project, "run", scratch=tmp_path / "scratch"):
        eventually(lambda: list(tmp_path.glob("stalled-*")))
        commands = [Path(f"/proc/{pid}/cmdline").read_text() for pid in processes_under(tmp_path / "scratch")]
        assert sum("\0refserver\0" in command for command in commands) == 2
    eventually(lambda: not processes_under(tmp_path / "scratch"))
    eventually(lambda: not list((tmp_path / "scratch").iterdir()))
