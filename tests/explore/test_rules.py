"""What is forbidden, and which failures share a cause."""

import pytest

from harness.profile import load_profile
from harness.timeline import Timeline
from harness.tools.explore.causes import cause_of
from harness.tools.explore.forbidding import Ban
from harness.tools.explore.moves import ME, Move

PROFILE = """\
extends = "reference"
admin = { name = "Boss", reload = { send = "copyover", expect = "Done" } }
explore = { forbid = ["@Shutdown", "drink poison", "!"], words = ["s"] }
"""


@pytest.mark.parametrize(
    ("command", "is_banned"),
    [
        ("shutdown", True),
        ("@SHUT/now", True),
        ("force bob sh", True),
        ("dri the 2.poi", True),
        ("!look", True),
        ("copyo", True),
        ("s", False),
        ("shutdowns", False),
        ("drink water", False),
        ("poison drink", False),
    ],
)
def test_the_ban(tmp_path, command, is_banned):
    (file := tmp_path / "game.toml").write_text(PROFILE)
    assert Ban(load_profile(file)).covers(command) == is_banned


def cause(message, command="look", verdict="failed"):
    return cause_of(Timeline(verdict=verdict, message=message), (Move(ME, "type", command),), ["Ann"])


def stack(*frames, head="The server was killed by SIGSEGV on turn 3."):
    return f"{head}\n\nIts stack, innermost first:" + "".join(f"\n  {frame}" for frame in frames)


def logged(line):
    return f"The server logged an error on turn 2:\n\n  {line}\n\nIts last lines:\n  {line}"


def test_a_crash_goes_by_its_innermost_line():
    first = cause(stack("cut at src/text.c:9", "do_say at src/act.c:4"), "say")
    assert first.title == "The server was killed by SIGSEGV in cut at text.c:9"
    assert first.is_same(cause(stack("cut at src/text.c:9", "do_tell at src/act.c:80"), "tell"))
    assert not first.is_like(cause(stack("cut at src/text.c:12", "do_say at src/act.c:4"), "say"))


@pytest.mark.parametrize(
    "library",
    [
        "choice at /usr/lib/python3.12/random.py:347",
        "operator[] at /usr/include/c++/12/bits/stl_vector.h:1124",
    ],
)
def test_crashes_in_one_line_of_a_library_go_by_their_callers(library):
    draw, deal = (cause(stack(library, caller)) for caller in ("draw at game.c:4", "deal at game.c:9"))
    assert draw.title.endswith("in draw at game.c:4")
    assert not draw.is_like(deal)
    assert cause(stack(library)).place == (library.partition(" at ")[2],)


def test_a_crash_with_no_stack_goes_by_its_verb_until_it_is_shrunk():
    say, tell = (cause("The server exited with status 3.", verb) for verb in ("say", "tell"))
    assert say.is_like(tell)
    assert not say.is_same(tell)


def test_a_checkers_report_is_a_finding():
    found = cause(stack("cut at text.c:9", head="The server failed a check by valgrind on turn 1."))
    assert (found.kind, found.place) == ("failed check", ("text.c:9",))


def test_a_logged_line_goes_by_its_words_less_those_that_were_typed():
    first = cause(logged("Jan 02 10:00:01 :: SYSERR: Ann has no bread in room 3001"), "eat bread")
    assert first.is_same(cause(logged("Jan 03 11:30:00 :: SYSERR: Ann has no sword in room 12"), "eat sword"))
    assert not first.is_like(cause(logged("Jan 02 10:00:01 :: SYSERR: bad shop 3001"), "eat bread"))


@pytest.mark.parametrize(
    ("message", "verdict"),
    [
        ('The connection of "Ann" was closed on turn 2.', "failed"),
        ('The server refused "Ann": Wrong password', "failed"),
        ("The server exited with status 0 on turn 2.", "failed"),
        ("The server has stopped playing rounds: turn 2 did not end.", "failed"),  # Ann may be in a menu.
        ("The server exited with status 1 before it was ready.", "could not tell"),
    ],
)
def test_what_is_no_finding(message, verdict):
    assert cause(message, verdict=verdict) is None
