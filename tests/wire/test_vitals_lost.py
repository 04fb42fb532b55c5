import pytest

from harness.wire import Gmcp, GoAhead, Marker, Reading, TelnetDecoder, VitalsLost
from tests.wire.support import (
    GA,
    GMCP_VITALS,
    MSDP_VITALS,
    OPEN_ENDED,
    gmcp,
    heard,
    msdp,
    profile,
    story_however_cut,
)

WILL, WONT, DO = b"\xff\xfb", b"\xff\xfc", b"\xff\xfd"
BY_GMCP, BY_MSDP = profile(gmcp=GMCP_VITALS), profile(msdp=MSDP_VITALS)
FULL = {"hp": 10, "max_hp": 30}
FULL_GMCP = WILL + b"\xc9" + gmcp('Char.Vitals {"hp": 10, "max_hp": 30}')
FULL_MSDP = WILL + b"E" + msdp("HEALTH", 10) + msdp("HEALTH_MAX", 30)
UNREADABLE = "the server sent a Char.Vitals message that could not be read"
MALFORMED = "the server sent a malformed MSDP message"


def vitals(profile, *messages):
    """The values of each reading and the reason for each loss."""
    told = story_however_cut(profile, b"".join(messages) + GA)
    kept = [event for event in told if isinstance(event, Reading | VitalsLost)]
    return [event.values if isinstance(event, Reading) else event.reason for event in kept]


@pytest.mark.parametrize(
    "message",
    ['Char.Vitals {"hp": 5, "state": "\x1b[31mcut\r\n"}', 'Char.Vitals{"hp":5}', ' Char.Vitals\n{"hp": 5} '],
)
def test_loose_gmcp_is_read(message):
    assert vitals(BY_GMCP, FULL_GMCP, gmcp(message)) == [FULL, {"hp": 5, "max_hp": 30}]


@pytest.mark.parametrize(
    ("trouble", "reason"),
    [
        *(
            (gmcp(f"Char.Vitals {data}"), UNREADABLE)
            for data in ('{"hp": 5,}', "", "5", "[5]", '{"hp": null}', '{"hp": [5]}', '{"hp": {"now": 5}}')
        ),
        (b'\xff\xfa\xc9Char.Vitals {"hp": 5' + GA, "the server's GMCP message was cut off"),
        (WONT + b"\xc9", "the server turned GMCP off"),
        (WILL + b"\xc9", "the server started GMCP anew, as after a copyover"),
    ],
)
def test_gmcp_values_are_forgotten_when_they_cannot_be_trusted(trouble, reason):
    assert vitals(BY_GMCP, FULL_GMCP, trouble, gmcp('Char.Vitals {"hp": 4}')) == [FULL, reason, {"hp": 4}]


@pytest.mark.parametrize(
    ("trouble", "reason"),
    [
        *(
            (msdp("HEALTH", value), "the server sent a HEALTH message that could not be read")
            for value in ("\5\0025\6", "\3\1now\0025\4", "5\0026")
        ),
        (b"\xff\xfaE\1HEALTH\xff\xf0", "the server sent a HEALTH message that could not be read"),
        (b"\xff\xfaEHEALTH\0025\xff\xf0", MALFORMED),
        *((msdp("ROOM", f"{stray}\1HEALTH\0025"), MALFORMED) for stray in "\3\4\5\6"),
        (b"\xff\xfaE\1HEALTH\0025", "the server's MSDP message was cut off"),
        (WONT + b"E", "the server turned MSDP off"),
        (WILL + b"E", "the server started MSDP anew, as after a copyover"),
    ],
)
def test_msdp_values_are_forgotten_when_they_cannot_be_trusted(trouble, reason):
    assert vitals(BY_MSDP, FULL_MSDP, trouble, msdp("HEALTH", 4)) == [FULL, reason, {"hp": 4}]


def test_tables_nested_without_end_are_malformed():
    assert heard(BY_MSDP, msdp("HEALTH", "\3\1a\2" * 2000)) == [VitalsLost(MALFORMED)]


def test_trouble_with_anything_else_is_no_loss():
    others = gmcp("Room.Info {broken"), gmcp('Char.Vitals {"mood": null}'), WONT + b"\1", DO + b"\xc9"
    assert vitals(BY_GMCP, FULL_GMCP, *others, WILL + b"E", WILL + b"E") == [FULL]
    assert vitals(BY_MSDP, FULL_MSDP, msdp("ROOM", "\3"), gmcp("HEALTH []"), WONT + b"\xc9") == [FULL]
    assert vitals(profile(), FULL_GMCP, gmcp("Char.Vitals {"), WILL + b"\xc9", WONT + b"\xc9") == []


def test_a_loss_comes_after_what_was_gathered_and_before_what_can_still_be_read():
    data = msdp("HEALTH", 7) + WONT + b"E"
    assert heard(BY_MSDP, data) == [Reading({"hp": 7}), VitalsLost("the server turned MSDP off")]
    assert heard(BY_GMCP, FULL_GMCP, gmcp('Char.Vitals {"hp": 5, "max_hp": null}'))[2:] == [
        Gmcp("Char.Vitals", {"hp": 5, "max_hp": None}),
        VitalsLost(UNREADABLE),
        Reading({"hp": 5}),
    ]


@pytest.mark.parametrize("since", [lambda decoder: decoder.encode("copyover"), TelnetDecoder.new_turn])
@pytest.mark.parametrize(
    ("source", "offer"), [(BY_GMCP, WILL + b"\xc9"), (BY_MSDP, WILL + b"E"), (BY_MSDP, DO + b"\x18")]
)
def test_a_new_offer_is_answered_like_the_first_and_its_echo_is_not(source, offer, since):
    decoder = TelnetDecoder(source)
    first = decoder.receive(offer)
    assert first
    for _ in range(3):
        assert decoder.receive(FULL_GMCP[3:] + FULL_MSDP[3:] + b"Enabled.\r\n" + offer) == b""
        since(decoder)
        assert decoder.receive(offer) == first


def test_a_screen_that_stops_showing_the_vitals_loses_them_once():
    frames = b"menu", b"HP: 16", b"map", b"map", b"HP: 9"
    data = [b"\x1b[2J\x1b[H" + frame + GA for frame in frames]
    lost = "the screen stopped showing the vitals"
    assert vitals(profile(screen=OPEN_ENDED), *data)[:3] == [{"hp": 16}, lost, {"hp": 9}]


@pytest.mark.parametrize(("keys", "end", "event"), [({"marker": ">"}, b">", Marker()), ({}, GA, GoAhead())])
def test_the_screens_loss_comes_before_the_end_of_its_frame(keys, end, event):
    events = heard(profile(screen=OPEN_ENDED, **keys), b"HP: 16" + end + b"\x1b[2J" + end)
    assert events[-2:] == [VitalsLost("the screen stopped showing the vitals"), event]
