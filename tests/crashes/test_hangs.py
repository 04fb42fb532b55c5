"""A server that hangs says where."""

import pytest

from harness.engine.crashes.frames import Frame, shared_by
from harness.errors import CouldNotTell, Failed
from tests.crashes.support import OUTER, frame, frames_in


def frames_of_hang(message):
    """By chance, every sample of the loop may fall inside the call that it makes."""
    return [line for line in frames_in(message) if not line.startswith("  busy at")]


@pytest.mark.parametrize(
    ("command", "start", "frames"),
    [
        ("spin", "The server spins", [frame("spin", "spins"), frame("obey", "calls spin")]),
        ("stop", "The server is stuck", [frame("obey", "stops")]),
        (
            "deadlock",
            "The server has stopped playing rounds",
            [frame("deadlock", "locks again"), frame("obey", "calls deadlock")],
        ),
    ],
)
def test_c(games, command, start, frames):
    message = games.failure(command, watchdog=1)
    assert message.startswith(start)
    assert f'The last command was "{command}", from "Ann" on turn 2.' in message
    assert frames_of_hang(message) == [*frames, *OUTER]


@pytest.mark.parametrize(("command", "comment"), [("spin", "spins"), ("deadlock", "locks again")])
def test_python(games, command, comment):
    frames = frames_of_hang(games.failure(command, kind="python", watchdog=1))
    assert frames[:2] == [frame(command, comment, "game.py"), frame("obey", "obeys", "game.py")]


def test_a_wrappers_stack_is_left_out(games):
    message = games.failure("deadlock", before=["sh", "-c", '"$@"; exit 1', "sh"])
    assert frames_of_hang(message)[0] == frame("deadlock", "locks again")
    assert message.count("innermost first") == 1


@pytest.mark.parametrize(
    ("command", "frames"), [("deadlock", [frame("deadlock", "locks again")]), ("look", [])]
)
def test_a_reply_that_never_comes_has_a_stack_only_if_the_server_hangs(games, command, frames):
    with pytest.raises(Failed, match=r'^Did not see "Ouch"') as caught, games.playing() as (_, ann):
        ann.type(command)
        ann.expect_text("Ouch")
    assert frames_of_hang(str(caught.value))[:1] == frames


def test_at_the_start(games):
    message = games.failure(at_start="spin", start=1, verdict=CouldNotTell)
    assert message.startswith("The server never got ready")
    assert frames_of_hang(message)[0] == frame("spin", "spins")


def test_samples_of_a_loop_are_cut_down_to_the_function_that_has_it():
    main, top, bottom = Frame("main", "a.c", 9), Frame("spin", "a.c", 4), Frame("spin", "a.c", 5)
    assert shared_by([[Frame("busy", "a.c", 1), bottom, main], [top, main]]) == [top, main]
