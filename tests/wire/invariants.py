"""What must hold for any bytes. The property tests and the fuzzer share it."""

from harness.errors import CouldNotTell
from harness.wire import TelnetDecoder
from tests.wire.support import GMCP_VITALS, MSDP_VITALS, OPEN_ENDED, profile, raw_text, story

PROFILES = [
    profile(marker="> "),
    profile(OPEN_ENDED, marker=r"\x1b\[0m"),
    profile(r"(?P<hp>-?\d+)(?:/(?P<max_hp>\d+)> )?", marker=r"\d$", encoding="latin-1"),
    profile(r"HP: (?P<hp>\d+)(?=/)", marker=r"\d"),
    profile(gmcp=GMCP_VITALS),
    profile(msdp=MSDP_VITALS, marker="> "),
    profile(screen=OPEN_ENDED, marker="> ", columns=20, rows=3),
]
FRAGMENTS = [
    *(b"HP: ", b"1", b"6", b"-", b"/30> ", b"> ", b"/", b" ", b"\r", b"\n", b"\0", b"\xc3", b"\xab"),
    *(b"\x1b", b"[", b"0m", b"\x1b[0m", b"\x1b[2;1H", b"\x1b[1;9H", b"M3", b"]", b"\x07", b"\\"),
    *(b"\xff", b"\xff\xff", b"\xff\xf9", b"\xff\xfa", b"\xff\xf0", b"\xff\xfb\xc9", b"\xff\xfd\x18"),
    *(b"\xff\xfd*", b"\xff\xfa*\x01 UTF-8", b"\xff\xfaE\x01HEALTH\x02", b"\x01HEALTH_MAX\x02", b"\x03"),
    *(b"\xff\xfc\xc9", b"\xff\xfbE", b"\x04", b"\x05", b"\x06"),
    b'\xff\xfa\xc9Char.Vitals {"hp": 3}\xff\xf0',
    b"\xff\xfaV\xff\xf0\x78\x01\x00\x40\x00\xbf\xff",  # compression, then a stored block of 64 bytes
]


def outcome(profile, packets):
    session = TelnetDecoder(profile)
    try:
        replies = b"".join(session.receive(packet) for packet in packets)
        session.finish()
    except CouldNotTell:
        return "refused"
    events = session.take()
    # As text, because GMCP may carry a NaN, which does not equal itself.
    return repr(story(events)), raw_text(events), replies


def check_cuts_change_nothing(profile, data, packets):
    assert outcome(profile, packets) == outcome(profile, [data])
