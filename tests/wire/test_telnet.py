import zlib

import pytest

from harness.errors import CouldNotTell
from harness.wire import Gmcp, GoAhead, Reading, TelnetDecoder
from tests.wire.support import (
    EOR,
    GA,
    GMCP_VITALS,
    MSDP_VITALS,
    START_COMPRESSION,
    gmcp,
    heard,
    profile,
    story,
    story_however_cut,
)

WILL, WONT, DO, DONT = b"\xff\xfb", b"\xff\xfc", b"\xff\xfd", b"\xff\xfe"


def test_a_server_that_offers_nothing_hears_nothing():
    assert TelnetDecoder(profile(gmcp=GMCP_VITALS)).receive(b"Login: " + GA) == b""


@pytest.mark.parametrize("option", [1, 3, 25, 42, 86, 201])
def test_a_known_offer_is_accepted_once_and_may_be_withdrawn_and_renewed(option):
    session, code = TelnetDecoder(profile()), bytes([option])
    replies = [session.receive(verb + code) for verb in (WILL, WILL, WONT, WONT, WILL)]
    assert replies == [DO + code, b"", DONT + code, b"", DO + code]


def test_mxp_is_refused_in_both_directions():
    assert TelnetDecoder(profile()).receive(WILL + b"[" + DO + b"[") == DONT + b"[" + WONT + b"["


def test_negotiation_ends_with_a_server_that_answers_every_reply_by_asking_again():
    for option in range(256):
        for verb in (WILL, WONT, DO, DONT):
            session = TelnetDecoder(profile())
            assert not all(session.receive(verb + bytes([option])) for _ in range(1000))


@pytest.mark.parametrize(("asked", "refused"), [(DO, WONT), (WILL, DONT)])
def test_each_request_for_an_option_that_is_off_is_refused(asked, refused):
    session = TelnetDecoder(profile())
    for _ in range(50):
        assert session.receive((asked + b"\6") * 30) == (refused + b"\6") * 30
        session.new_turn()


def test_the_window_size_is_sent_with_iac_doubled():
    reply = TelnetDecoder(profile(columns=255)).receive(DO + b"\x1f")
    assert reply == WILL + b"\x1f\xff\xfa\x1f\x00\xff\xff\x00\x19\xff\xf0"


def test_the_terminal_type_is_told_only_once_agreed():
    session, ask = TelnetDecoder(profile(terminal="vt100")), b"\xff\xfa\x18\x01\xff\xf0"
    assert session.receive(ask) == b""
    assert session.receive(DO + b"\x18" + ask) == WILL + b"\x18\xff\xfa\x18\x00vt100\xff\xf0"


@pytest.mark.parametrize(
    ("offer", "answer"),
    [
        (b";KOI8-R;UTF-8", b"\x02UTF-8"),
        (b"[TTABLE]\x01 nonsense utf8", b"\x02utf8"),
        (b" ISO-8859-1 \x80\x00", b"\x03"),
        (b"", b"\x03"),
    ],
)
def test_only_the_profiles_charset_is_accepted(offer, answer):
    reply = TelnetDecoder(profile()).receive(DO + b"*\xff\xfa*\x01" + offer + b"\xff\xf0")
    assert reply == WILL + b"*\xff\xfa*" + answer + b"\xff\xf0"


def test_msdp_is_asked_for_what_the_profile_maps_and_otherwise_refused():
    reply = TelnetDecoder(profile(msdp=MSDP_VITALS)).receive(WILL + b"E")
    assert reply == DO + b"E\xff\xfaE\x01REPORT\x02HEALTH\x02HEALTH_MAX\xff\xf0"
    assert TelnetDecoder(profile()).receive(WILL + b"E") == DONT + b"E"


def test_gmcp_is_asked_for_the_modules_that_are_needed():
    reply = TelnetDecoder(profile(gmcp=GMCP_VITALS, gmcp_modules=("Room", "Comm 2"))).receive(WILL + b"\xc9")
    assert reply.startswith(DO + b"\xc9\xff\xfa\xc9Core.Hello {")
    assert reply.endswith(gmcp('Core.Supports.Set ["Char 1", "Room 1", "Comm 2"]'))


def test_commands_come_in_order_with_the_text():
    data = b"a" + GA + b"b\xff\xf1c" + gmcp("Room.Info [1]") + gmcp("Ping") + gmcp("Say hi there") + EOR
    assert story_however_cut(profile(), data) == [
        "a",
        GoAhead(),
        "bc",
        Gmcp("Room.Info", [1]),
        Gmcp("Ping", None),
        Gmcp("Say", "hi there"),
        GoAhead(),
    ]


def test_byte_ff_is_doubled_both_ways():
    latin = profile(encoding="latin-1")
    assert story_however_cut(latin, b"a\xff\xff\xff\xffb\xff\xff" + GA) == ["aÿÿbÿ", GoAhead()]
    assert TelnetDecoder(latin).encode("ÿ{port}") == b"\xff\xff{port}"
    assert TelnetDecoder(profile()).encode("\udcff") == b"\xff\xff"


def test_a_character_that_the_encoding_lacks_is_not_sent_as_another():
    with pytest.raises(CouldNotTell, match=r"Cannot send 'ë': ascii .* connection\.encoding"):
        TelnetDecoder(profile(encoding="ascii")).encode("Zoë")


def test_a_character_in_pieces_is_one_character():
    assert story(heard(profile(), b"Zo\xc3", b"\xab")) == ["Zoë"]


def test_a_subnegotiation_with_no_end_does_not_swallow_later_text():
    assert story_however_cut(profile(), b"\xff\xfa\xc9lost" + GA + b"seen") == [GoAhead(), "seen"]


def test_compression_starts_mid_packet_ends_and_starts_again():
    first, second = zlib.compress(b"HP: 1/2> " + GA), zlib.compress(b"four")
    data = b"one" + START_COMPRESSION + first + b"three" + START_COMPRESSION + second
    assert story_however_cut(profile(), data) == [
        "oneHP: 1/2> ",
        Reading({"hp": 1, "max_hp": 2}),
        GoAhead(),
        "threefour",
    ]


@pytest.mark.parametrize("size", [65535, 65536, 65537, 131072, 500_000])
def test_all_of_a_large_compressed_write_comes_out(size):
    deflater = zlib.compressobj()
    data = deflater.compress(b"x" * size) + deflater.flush(zlib.Z_SYNC_FLUSH)
    assert story(heard(profile(), START_COMPRESSION + data)) == ["x" * size]


def test_corrupt_compression_is_named():
    with pytest.raises(CouldNotTell, match=r"\(MCCP2\) is corrupt"):
        heard(profile(), START_COMPRESSION + b"plain text")
