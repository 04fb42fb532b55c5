"""A sanitizer's or valgrind's finding fails the scenario, and its head is shown."""

import pytest

from harness.engine.crashes import findings
from harness.errors import Failed
from tests.crashes.support import NULL, frame, frames_in

CLOCKS = pytest.mark.parametrize("clock", ["stepped", "real"])
LIFE_OF_A_POTION = [frame("use_after_free", comment) for comment in ("used", "freed", "allocated")]


@CLOCKS
def test_a_use_after_free(games, clock):
    message = games.failure("use after free", kind="address", settings={"clock": clock})
    assert "(AddressSanitizer: heap-use-after-free)" in message.splitlines()[0]
    assert 'The last command was "use after free"' in message
    assert [line for line in frames_in(message) if "use_after_free" in line] == LIFE_OF_A_POTION
    assert "Shadow" not in message


def test_a_null_pointer_is_shown_once(games):
    assert frames_in(games.failure("null", kind="address")) == NULL


def test_a_step_can_expect_the_crash(games):
    with games.playing("address") as (game, ann):
        game.allow_crash()
        ann.type("use after free")
        game.expect_crash()


@CLOCKS
def test_undefined_behaviour_fails_though_the_server_goes_on(games, clock):
    message = games.failure("too big", kind="undefined", settings={"clock": clock})
    assert message.startswith("The server failed a check by UndefinedBehaviorSanitizer")
    assert "signed integer overflow" in message
    assert frames_in(message)[0] == frame("overflow_number", "too big")


def test_a_finding_that_is_ignored_is_not_blamed_for_a_later_crash(games):
    ignore = "[log]\nignore = ['signed integer overflow']\n"
    message = games.failure("assert", kind="undefined", at_start="too big", more=ignore)
    assert frames_in(message)[0] == frame("obey", "asserts")
    assert "Assertion `!one' failed" in message


def test_valgrind(games):
    message = games.failure("use after free", before=["valgrind"])
    assert message.startswith("The server failed a check by valgrind on turn 2.")
    assert "Invalid read of size 4" in message
    assert [line for line in frames_in(message) if "use_after_free" in line] == LIFE_OF_A_POTION


LEAK_CHECKERS = {
    "LeakSanitizer": {"kind": "address"},
    "valgrind": {"before": ["valgrind", "--leak-check=full"]},
}


@pytest.mark.parametrize("tool", LEAK_CHECKERS)
def test_a_leak_is_found_when_the_server_is_stopped(games, tool):
    with (
        pytest.raises(Failed, match=f"^The server failed a check by {tool}") as caught,
        games.playing(at_start="leak", **LEAK_CHECKERS[tool]) as (game, _),
    ):
        game.stop()
    assert frames_in(str(caught.value))[0] == frame("leak", "leaks")


@pytest.mark.parametrize("tool", LEAK_CHECKERS)
def test_the_harness_itself_gives_a_checker_nothing_to_find(games, tool):
    with games.playing(at_start="quit on SIGTERM", **LEAK_CHECKERS[tool]) as (game, _):
        game.stop()


def test_a_leak_is_shown_when_the_server_exits_by_itself(games):
    assert frames_in(games.failure("leak", "exit", kind="address"))[0] == frame("leak", "leaks")


def test_leaks_can_be_ignored(games):
    with games.playing("address", at_start="leak", more="[log]\nignore = ['LeakSanitizer']\n") as (game, _):
        game.stop()
    assert any("detected memory leaks" in line.text for line in game.timeline.log)


@pytest.mark.parametrize(
    ("line", "is_finding"),
    [
        ("a.c:3:9: runtime error: signed integer overflow: 1 + 2147483647 cannot be represented", True),
        ("== a.c:3:9: runtime error: division by zero", True),
        ("a.c:3: runtime error: load of null pointer of type 'int'", True),
        ("WARNING: ThreadSanitizer: data race (pid=7)", True),
        ("/std/room.c:12: runtime error: bad argument 1 to move()", False),
        ("main.go:12: runtime error: index out of range [3] with length 3", False),
        ("==7== ERROR SUMMARY: 0 errors from 0 contexts", False),
        ("==7== Process terminating with default action of signal 15 (SIGTERM)", False),
    ],
)
def test_what_begins_a_finding(line, is_finding):
    assert findings.is_head(line) == is_finding


def test_a_path_may_have_spaces(tmp_path):
    report = ["==7==ERROR: AddressSanitizer: SEGV", "    #0 0x55d in cast(int, int) /my game/a.cpp:3"]
    assert frames_in(findings.describe(report, tmp_path)) == ["  cast(int, int) at /my game/a.cpp:3"]


def test_a_player_may_say_the_words_of_a_report(games):
    with games.playing("undefined") as (_, ann):
        ann.type("say ==1==ERROR: AddressSanitizer: SEGV on unknown address")
        ann.type("say WARNING: ThreadSanitizer: data race")
        ann.type("say ==12== Invalid read of size 4")
        ann.type("say game.c:1:2: runtime error: signed integer overflow")
        ann.wait(1)
        with pytest.raises(Failed, match=r"signed integer overflow: .*2147483647"):
            ann.type("too big")


@pytest.mark.parametrize(
    ("typed", "line"),
    [
        ("say WARNING: ThreadSanitizer: data race", "WARNING: ThreadSanitizer: data race (pid=7)"),
        ("say ==1==ERROR: AddressSanitizer: SEGV", "Ann says ==7==ERROR: AddressSanitizer: SEGV"),
        ("say a.c:1:2: runtime error: x", "a.c:1:2: runtime error: x==7==ERROR: AddressSanitizer: SEGV"),
    ],
)
def test_a_players_words_hide_no_true_finding(typed, line):
    heads = findings.Heads()
    heads.note_typed(typed)
    assert heads.is_head(line)


@pytest.mark.parametrize("source", ["profile", "inherited"])
def test_a_finding_is_not_lost_in_a_file_that_nobody_reads(games, monkeypatch, source):
    options, more = "log_path=findings", ""
    if source == "profile":
        more = f'[server.env]\nUBSAN_OPTIONS = "{options}"\n'
    else:
        monkeypatch.setenv("UBSAN_OPTIONS", options)
    assert "signed integer overflow" in games.failure("too big", kind="undefined", more=more)


def test_a_checkers_own_file_is_kept_if_the_profile_reads_it(games):
    more = '[server.env]\nUBSAN_OPTIONS = "log_path=findings"\n[log]\nfiles = ["findings.*"]\n'
    with games.playing("undefined", more=more) as (game, ann), pytest.raises(Failed, match="overflow"):
        ann.type("too big")
    assert "findings." in next(line.source for line in game.timeline.log if "overflow" in line.text)
