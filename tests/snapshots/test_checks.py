"""A copy that would differ is caught, and what cannot be copied gets a fresh boot."""

import socket

import pytest

from tests.running.support import verdicts
from tests.snapshots.conftest import everyone, scenario, sees
from tests.snapshots.test_copies import ALL_COPIES, ALL_FRESH, CHECKED_ONCE, SEED

TELLS_ITS_KIND = sees("what", "I am fresh.")
COUNTING = """
from harness.hooks import *
from harness import hooks

def before_scenario(context, scenario):
    with open("hooks.log", "a") as log:
        print(scenario.name, file=log)
    hooks.before_scenario(context, scenario)
"""
OWN_STEPS = """
import os, signal
from pathlib import Path
from behave import step

@step("I signal it")
def hang_up(context):
    os.kill(int(Path("__pycache__/notes").read_text().split()[-2]), signal.SIGHUP)

@step("I raise the flag")
def flag(context):
    Path("steps/flag").touch()
    context.add_cleanup(Path("steps/flag").unlink)

@step('I write "{text}" to "{name}"')
def write(context, text, name):
    Path(name).write_text(text)
"""


def test_the_first_check_catches_a_copy_that_differs(little):
    little.scenarios(everyone(TELLS_ITS_KIND))
    assert little.servers() == "fresh copy fresh fresh fresh fresh"
    assert little.servers() == ALL_FRESH


@pytest.mark.parametrize(("times", "last_server"), [(3, "copy"), (4, "fresh")])
def test_a_line_of_the_log_is_blamed_on_the_copy_in_four_tries_of_four(little, times, last_server):
    little.scenarios(everyone() | {"Ann": scenario("Ann", 1, f'When I type "stumble {times}"')})
    assert little.servers().split()[-1] == last_server


@pytest.mark.parametrize(("times", "last_server"), [(4, "copy"), (5, "fresh")])
def test_a_copy_gets_those_tries_after_a_failure_too(little, times, last_server):
    little.scenarios(everyone() | {"Cat": scenario("Cat", 3, sees(f"stumble {times}", "Well done."))})
    assert little.servers(code=1).split()[-1] == last_server


@pytest.mark.parametrize("command", [["behave"], ["mud-harness", "run"]])
def test_a_failure_that_only_a_copy_has_is_not_reported(little, command):
    little.scenarios(everyone() | {"Cat": scenario("Cat", 3, TELLS_ITS_KIND)})
    result = little.behave("--junit") if command == ["behave"] else little.cli("run")
    assert result.code == 0, result
    assert verdicts(little) == dict.fromkeys(everyone(), "passed")
    assert "is played again" in result.out
    assert "'I am a copy." in result.out
    assert little.logins()[-1][1] == "fresh"
    assert not any("<failure" in file.read_text() for file in little.path.glob("**/*.xml"))
    assert little.servers() == ALL_FRESH


def test_a_true_failure_is_repeated_without_its_steps_and_hooks(little):
    little.configure("logs its pid")
    little.write("environment.py", COUNTING)
    little.scenarios(everyone() | {"Cat": scenario("Cat", 3, sees("visit", "Visit 2."))})
    # A fresh boot logs another pid, and only a second one shows that this is no fault of the copy.
    assert little.servers(code=1) == "fresh copy fresh copy copy fresh fresh copy"
    assert verdicts(little)["Cat"] == "failed"
    assert (little.path / "hooks.log").read_text().split() == list(everyone())


@pytest.mark.parametrize("command", [["behave"], ["mud-harness", "run"]])
def test_the_audit_catches_a_difference_that_no_step_looks_at(little, command):
    little.scenarios(everyone() | {"Cat": scenario("Cat", 3, sees("what", "I am"))})
    assert little.servers() == CHECKED_ONCE
    result = little.behave("-D", "snapshot=audit") if command == ["behave"] else little.cli("run", "--audit")
    assert result.code != 0
    assert verdicts(little) == dict.fromkeys(everyone(), "passed") | {"Cat": "could not tell"}
    assert "a player got 'I am a copy." in result.out
    assert "Audit: 3 of 4 were the same" in result.out
    little.logins()
    assert little.servers() == ALL_FRESH


@pytest.mark.parametrize(
    ("habit", "reason"),
    [("writes outside", "game.pid, outside its scratch folder"), ("keeps a deleted file", "/memfd:kept")],
)
def test_what_cannot_be_copied_boots_afresh_and_doctor_and_the_audit_say_why(little, habit, reason):
    little.configure(habit)
    little.scenarios(everyone())
    assert little.servers() == ALL_FRESH
    no_rounds = (little.path / "game.toml").read_text().replace("[vitals]\npattern =", "#")
    little.write("plain.toml", no_rounds)
    assert reason in " ".join(little.cli("doctor", "--profile", "plain.toml").out.split())
    audit = little.cli("run", "--audit")
    assert (audit.code, reason in audit.out, "Audit: 0 of 4" in audit.out) == (0, True, True)


def test_what_the_server_does_outside_its_folder_is_never_done_twice(little):
    with socket.create_server(("127.0.0.1", 0)) as service:
        little.scenarios(everyone(f'When I type "call {service.getsockname()[1]}"'))
        assert little.servers() == ALL_FRESH
    little.scenarios(everyone('When I type "mail"'))
    assert little.servers() == ALL_FRESH
    little.scenarios(everyone() | {"Bob": scenario("Bob", 2, sees("mail", "Sent."))})
    assert little.servers(code=1) == "fresh copy copy fresh fresh"
    assert (little.path / "outbox").read_text() == "x" * 5


def test_a_seeding_command_that_writes_outside_runs_once_for_each_scenario(little):
    little.write("seed.py", SEED)
    little.configure(seeding='command = ["{python}", "-SP", "{dir}/seed.py", "{dir}/seeders"]')
    little.scenarios(everyone())
    assert little.servers() == ALL_FRESH
    assert len((little.path / "seeders").read_text().split()) == 4


@pytest.mark.container
def test_what_a_server_saves_in_its_container_does_not_reach_the_next_scenario(little, python_image):
    little.configure(server=f'directory = "/tmp"\n[container]\nimage = "{python_image}"')
    game = little.path / "game.py"
    game.write_text(
        game.read_text().replace("NOTES.open", "Path('/dev/null').open").replace("127.0.0.1", "0.0.0.0")
    )
    steps = 'Given the server is started\nWhen I log on as "Eve"\nAnd I enter the game\n' + sees(
        "visit", "Visit 1."
    )
    little.scenarios(dict.fromkeys("ABC", steps))
    result = little.cli("run", "--runtime", "container", "--audit")
    assert (result.code, "because it writes /tmp/" in result.out) == (0, True), result


@pytest.mark.parametrize(("times", "code"), [(1, 0), (0, 1)])
def test_a_scenario_that_signals_the_servers_pid_is_played_on_a_fresh_boot(little, times, code):
    little.write("steps/own.py", OWN_STEPS)
    little.scenarios(
        everyone() | {"Cat": scenario("Cat", 3, "When I signal it", sees("hung up", f"{times} times."))}
    )
    assert little.servers(code=code) == "fresh copy copy copy fresh fresh"


def test_a_copy_is_not_blamed_for_what_a_step_did_and_undid(little):
    little.write("steps/own.py", OWN_STEPS)
    little.scenarios(everyone() | {"Cat": scenario("Cat", 3, "When I raise the flag", sees("flag", "False"))})
    assert little.servers(code=1).endswith("fresh copy")
    assert verdicts(little)["Cat"] == "failed"


def test_a_changed_server_is_checked_again(little):
    little.scenarios(everyone())
    assert little.servers() == CHECKED_ONCE
    game = little.path / "game.py"
    game.write_text(game.read_text() + "\n")
    assert little.servers() == CHECKED_ONCE
    little.write("motto.txt", "It was not there before.")
    assert little.servers() == CHECKED_ONCE
    assert little.servers() == ALL_COPIES


@pytest.mark.parametrize("file", ["motto.txt", "lib/motto.txt", "fixtures/town/lib/motto.txt"])
def test_a_file_that_changes_between_scenarios_is_read_again(little, file):
    little.write("lib/other.txt", "")
    little.write(file, "Old")
    little.write("steps/own.py", OWN_STEPS)
    little.configure(server='copy = { lib = "lib" }')
    fixture = 'Given I use the "town" database\n' * file.startswith("fixtures")
    changed = f'Given I write "New" to "{file}"\n{fixture}' + scenario("Cat", 3, sees("motto", "Old"))
    little.scenarios({"A": fixture + scenario(), "B": fixture + scenario(), "Changed": changed})
    assert little.servers(code=1).startswith("fresh copy copy")
    assert "New" in little.timelines()["Changed"].message
    assert "played again" not in little.result.out


def test_a_spoilt_record_of_checks_is_only_forgotten(little):
    little.scenarios(everyone())
    little.servers()
    (record,) = (little.path / ".harness/snapshots").iterdir()
    record.write_text('{"seeded": 3')
    assert little.servers() == CHECKED_ONCE
