"""A server that dies says where."""

import os
import re
import shutil

import pytest

from harness.errors import CouldNotTell, Failed
from tests.crashes.support import NULL, OUTER, frame, frames_in

CLOCKS = pytest.mark.parametrize("clock", ["stepped", "real"])
FAULTS = {
    "library": (
        "SIGSEGV",
        [
            frame("magic::Spell::cast(int)", "casts", "spells.cpp"),
            frame("fail_in_library", "calls cast", "spells.cpp"),
            frame("obey", "calls the library"),
            *OUTER,
        ],
    ),
    "jump": ("SIGSEGV", [frame("obey", "jumps"), *OUTER]),
    "assert": ("SIGABRT", [frame("obey", "asserts"), *OUTER]),
    "exit": ("status 3", [frame("obey", "exits"), *OUTER]),
    "thread": ("SIGSEGV", [*NULL[:2], frame("in_thread", "in a thread")]),
    "smash": ("SIGABRT", [frame("smash", "smashed")]),
    "overrun": ("SIGSEGV", [frame("overrun", "overruns")]),
}


def test_a_null_pointer_gives_the_command_the_turn_and_the_stack(games):
    assert games.failure("look", "null").split("\n\n")[:3] == [
        "The server was killed by SIGSEGV on turn 2.",
        'The last command was "null", from "Ann" on turn 2.',
        "\n".join(["Its stack, innermost first:", *NULL]),
    ]


@pytest.mark.parametrize("command", FAULTS)
def test_each_kind_of_fault(games, command):
    how, frames = FAULTS[command]
    message = games.failure(command)
    assert f"{how} on turn 2." in message
    assert "Its stack, innermost first:\n" in message
    assert frames_in(message) == frames


@pytest.mark.parametrize("kind", ["optimised", "fixed address"])
def test_other_builds(games, kind):
    assert frames_in(games.failure("null", kind=kind)) == NULL


def test_on_the_real_clock(games):
    assert frames_in(games.failure("null", settings={"clock": "real"})) == NULL


@CLOCKS
def test_an_endless_recursion_shows_how_it_began(games, clock):
    message = games.failure("recurse", settings={"clock": clock})
    assert "Its stack overflowed." in message
    start = [frame("follow", "follows"), frame("lead", "leads"), frame("obey", "recurses")]
    assert frames_in(message) == [*start, *OUTER]


@CLOCKS
@pytest.mark.parametrize(
    ("handler", "how", "words"),
    [
        ("handle", "exited with status 7", "Caught 11, code 1, at (nil)"),
        ("handle and return", "was killed by SIGSEGV", "Saved the players"),
    ],
)
def test_the_games_own_handler_runs_and_the_fault_is_shown(games, clock, handler, how, words):
    message = games.failure("null", at_start=handler, settings={"clock": clock})
    assert message.startswith(f"The server {how}")
    assert words in message
    assert frames_in(message) == NULL


@CLOCKS
def test_a_game_that_recovers_from_a_fault_passes_and_sees_only_its_own_handlers(games, clock):
    with games.playing(settings={"clock": clock}) as (_, ann):
        for command, reply in [("actions", "As I set them"), ("recover", "Recovered")]:
            ann.type(command)
            ann.expect_text(reply)


def test_a_fault_that_it_recovered_from_does_not_hide_a_later_one(games):
    first, _, second = games.failure("recover", "assert").partition("It had caught SIGSEGV")
    assert frames_in(first)[0] == frame("obey", "asserts")
    assert frame("obey", "recovers") in frames_in(second)


def test_a_crash_while_it_is_stopped(games):
    with (
        pytest.raises(Failed, match="SIGSEGV while it was being stopped") as caught,
        games.playing(at_start="crash on SIGTERM") as (game, _),
    ):
        game.stop()
    assert frames_in(str(caught.value))[:3] == [*NULL[:2], frame("crash", "crashes on request")]


def test_a_wrapper_does_not_hide_the_stack(games):
    assert frames_in(games.failure("null", before=["sh", "-c", '"$@"; exit 1', "sh"])) == NULL


def test_a_build_without_lines_gives_functions_and_advice(games):
    message = games.failure("null", kind="no lines")
    assert "\n  drink in no lines\n  obey in no lines\n" in message
    assert "build it with -g" in message


@pytest.mark.parametrize("commands", [["null"], ["handle", "null"], ["deadlock"]], ids=" ".join)
def test_without_addr2line_it_gives_addresses_that_addr2line_can_name(games, monkeypatch, tmp_path, commands):
    games.profile()
    addr2line = shutil.which("addr2line")
    monkeypatch.setenv("PATH", str(tmp_path))
    message = games.failure(*commands)
    assert "addr2line (of binutils) did not run" in message
    address = re.search(r"first:\n  (0x\w+) in plain\n", message)[1]
    with os.popen(f"{addr2line} -f -e {games.folder}/plain {address}") as named:
        assert named.readline() in ("heal\n", "deadlock\n")


@CLOCKS
def test_a_crash_at_the_start_is_no_verdict_on_the_game(games, clock):
    message = games.failure(at_start="null", verdict=CouldNotTell, settings={"clock": clock})
    assert message.startswith("The server was killed by SIGSEGV before it was ready.")
    assert frames_in(message) == [*NULL[:3], frame("main", "at the start")]


@pytest.mark.container
def test_in_a_container_whose_image_has_the_program(games, python_image):
    games.profile()
    copy = 'cp -r "${0%/*}" /tmp/game && exec /tmp/game/plain "$@"'
    container = f'[container]\nimage = "{python_image}"\n'
    message = games.failure(
        "null", before=["sh", "-c", copy], more=container, settings={"runtime": "container"}
    )
    assert frames_in(message) == NULL


@CLOCKS
def test_a_python_exception(games, clock):
    message = games.failure("drink", kind="python", settings={"clock": clock})
    assert 'The last command was "drink"' in message
    assert frames_in(message)[:2] == [frame("drink", "raises", "game.py"), frame("obey", "obeys", "game.py")]
    assert "KeyError: 'balm'" in message


def test_a_python_exception_that_is_only_logged(games):
    message = games.failure("survive", kind="python", more="[log]\nerrors = ['^ERROR']\n")
    assert message.startswith("The server logged an error on turn 2")
    assert frames_in(message) == [frame("drink", "raises", "game.py"), frame("survive", "tries", "game.py")]


@CLOCKS
def test_python_that_crashes_in_c(games, clock):
    frames = frames_in(games.failure("segfault", kind="python", settings={"clock": clock}))
    assert frames[1:3] == [frame("segfault", "reads nowhere", "game.py"), frame("obey", "obeys", "game.py")]


def test_an_endless_recursion_in_python(games):
    assert frames_in(games.failure("recurse", kind="python"))[:3] == [
        frame("follow", "follows", "game.py"),
        frame("recurse", "leads", "game.py"),
        frame("obey", "obeys", "game.py"),
    ]


def test_a_helper_that_nobody_waits_for(games):
    message = games.failure("helper")
    assert message.startswith("The server was killed by SIGSEGV (one of its processes)")
    assert frame("obey", "in a helper") in frames_in(message)


@pytest.mark.parametrize("clock", ["stepped", "real"])
def test_a_games_own_handler_does_not_hide_a_crash_on_sigterm(games, clock):
    with games.playing(at_start="handle", settings={"clock": clock}) as (game, ann):
        ann.type("crash on SIGTERM")
        with pytest.raises(Failed, match=r"^The server crashed while it was being stopped") as caught:
            game.stop()
    assert frames_in(str(caught.value))[0] == NULL[0]


@pytest.mark.parametrize("ending", ["quit on SIGTERM", "recover on SIGTERM"])
def test_a_fault_that_the_game_recovers_from_is_no_crash_on_sigterm(games, ending):
    with games.playing() as (game, ann):
        ann.type("recover")
        ann.type(ending)
        game.stop()
