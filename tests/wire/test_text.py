import pytest

from harness.wire import GoAhead, Marker, Reading, Screen, TelnetDecoder, Text
from tests.wire.support import (
    EOR,
    GA,
    OPEN_ENDED,
    PROMPT,
    heard,
    profile,
    raw_text,
    story,
    story_however_cut,
    vital,
)

FULL = Reading({"hp": 16, "max_hp": 30})


@pytest.mark.parametrize(
    ("sent", "plain"),
    [
        (b"a\x1b[1;32mb\x1b[0mc", "abc"),
        (b"a\r\nb\n\rc\nd\r\n\r\ne\n\r\n\rf\r\r\ng", "a\nb\nc\nd\n\ne\n\nf\ng"),
        (b"16\r18", "16\n18"),
        (b"16\x1b[3;9H18\x1b[2C20\x1b[4;1H22\x0824", "16 18 20\n22 24"),
        (b"\x1bM3\x1b\x1b[2J\x1b[1;1fMenu", "\nMenu"),
        (b"Command: \x1bM0\x1bquit", "Command: quit"),
        (b"a\x1b]0;title\x07b\x1b]8;;x\x1b\\c\x1b(Bd\x00\x07e", "abcde"),
        (b"a\x1b]never ends\nb", "anever ends\nb"),
        (b"a\x80b", "a\ufffdb"),
    ],
)
def test_plain_text_has_no_codes_and_keeps_apart_what_was_drawn_apart(sent, plain):
    assert story_however_cut(profile(), sent) == [plain]


def test_a_reading_comes_right_after_the_text_that_completed_it():
    assert heard(profile(), b"HP: \x1b[32m16\x1b[0m/30> \x1b[1mhi\r\n") == [
        Text("HP: 16/30> ", "HP: \x1b[32m16\x1b[0m/30> "),
        FULL,
        Text("hi\n", "\x1b[1mhi\r\n"),
    ]


def test_a_reading_in_pieces_is_one_reading():
    session = TelnetDecoder(profile())
    session.receive(b"HP: 1")
    session.flush()
    assert vital(session.take()) == []
    session.receive(b"6/30> ")
    assert vital(session.take()) == [16]


def test_readings_together_are_kept_in_order_with_the_text():
    assert story_however_cut(profile(), b"Ouch.\r\nHP: 16/30> HP: -2/30> ") == [
        "Ouch.\nHP: 16/30> ",
        FULL,
        "HP: -2/30> ",
        Reading({"hp": -2, "max_hp": 30}),
    ]


@pytest.mark.parametrize(("end", "after"), [(b" ", " "), (b"\r\n", "\n"), (GA, GoAhead()), (EOR, GoAhead())])
def test_an_open_ended_reading_waits_for_what_follows(end, after):
    assert vital(heard(profile(OPEN_ENDED), b"HP: 1", b"\x1b[0m6")) == []
    assert story_however_cut(profile(OPEN_ENDED), b"HP: 16" + end) == ["HP: 16", Reading({"hp": 16}), after]


def test_flush_releases_a_held_reading_once():
    session = TelnetDecoder(profile(OPEN_ENDED))
    session.receive(b"HP: 16")
    session.flush()
    assert vital(session.take()) == [16]
    session.flush()
    session.receive(b"\r\n")
    assert vital(session.take()) == []


def test_an_absent_optional_group_is_left_out():
    optional = profile(r"(?P<hp>\d+)H(?: (?P<mana>\d+)M)?(?: \[(?P<stance>\w+)\])?")
    told = story_however_cut(optional, b"10H 5M [calm]\n11H 7V\n")
    assert [event.values for event in told if isinstance(event, Reading)] == [
        {"hp": 10, "mana": 5, "stance": "calm"},
        {"hp": 11},
    ]


@pytest.mark.parametrize("marker", [r"HP: \d+/\d+> ", r"\x1b\[0m> "])
def test_a_reading_comes_before_a_marker_that_ends_with_it(marker):
    told = story_however_cut(profile(marker=marker), b"HP: 16/30\x1b[0m> more")
    assert told == ["HP: 16/30> ", FULL, Marker(), "more"]


@pytest.mark.parametrize("marker", [r"HP: \d\d", r"\x1b\[0m"])
def test_a_marker_waits_for_a_held_reading(marker):
    told = story_however_cut(profile(OPEN_ENDED, marker=marker), b"HP: 16\x1b[0m.")
    assert told == ["HP: 16", Reading({"hp": 16}), Marker(), "."]


def test_a_marker_does_not_wait_for_what_could_only_start_a_reading():
    ticking = profile(r"(?P<hp>-?\d+)H", marker="--- tick ---")
    assert story_however_cut(ticking, b"--- \x1b[1mtick ---") == ["--- tick ---", Marker()]


@pytest.mark.parametrize(
    ("keys", "end"),
    [({"marker": r"\x1b\[9;1H>"}, b"\x1b[9;1H>"), ({"frame_end": "done"}, b"\ndone"), ({}, GA)],
)
def test_the_screen_is_read_at_each_frames_end_as_it_stands(keys, end):
    frames = b"\x1b[2;5H16/30> \x1b[2;1HHP: " + end + b"\x1b[2;6H8" + end + b"\x1b[2;6H9"
    assert vital(story_however_cut(profile(screen=PROMPT.strip(), **keys), frames)) == [16, 18]


def test_a_frames_reading_comes_before_its_marker():
    events = heard(profile(screen=OPEN_ENDED, marker=">"), b"HP: 16>")
    assert story(events) == ["HP: 16>", Reading({"hp": 16}), Marker()]


def test_the_screen_ignores_codes_that_it_does_not_know():
    screen = Screen(20, 3)
    for piece in ("old\x1bM3\x1b\x1b[", "2J\x1b[1;1fone\ntwo\x1b[1;2;3;4A\x1b[?5;1J\x1b[9K!"):
        screen.feed(piece)
    assert screen.lines() == ["one", "two!", ""]


def test_styled_lines_keep_the_ways_of_greying_a_row_out():
    screen = Screen(20, 4)
    screen.feed("\x1b[2ma\x1b[22m!\r\n\x1b[90mb\x1b[m\r\n\x1b[1;30mc\x1b[0m\r\n\x1b[5md")
    assert screen.styled_lines() == ["\x1b[2ma\x1b[0m!", "\x1b[90mb\x1b[0m", "\x1b[1;30mc\x1b[0m", "d"]


@pytest.mark.parametrize("encoding", ["big5", "gbk", "gb18030", "shift_jis", "euc-kr", "utf-8"])
def test_a_colour_inside_a_character_leaves_it_whole(encoding):
    data, colours = "毒蛇".encode(encoding), b"\x1b[0m\x1b[1;32m"
    for place in range(len(data)):
        sent = data[:place] + colours + data[place:] + b"!"
        assert story_however_cut(profile(encoding=encoding), sent) == ["毒蛇!"]
        assert colours.decode() in raw_text(heard(profile(encoding=encoding), sent))


def test_half_a_character_before_another_code_loses_no_text():
    assert story_however_cut(profile(), b"a\xc3\x1b[2Cb\xc3\x1b[0mc") == ["a\ufffd b\ufffdc"]
    assert raw_text(heard(profile(), b"\xc3\x1b[3", finish=True)) == "\ufffd\x1b[3"
