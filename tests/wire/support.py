import random
import re
from pathlib import Path

from harness.profile import Profile
from harness.profile.play import Exchange, Login, Turn
from harness.profile.wire import Connection, Vitals
from harness.wire import Reading, TelnetDecoder, Text

PROMPT = r"HP: (?P<hp>-?\d+)/(?P<max_hp>\d+)> "
OPEN_ENDED = r"HP: (?P<hp>\d+)"
MSDP_VITALS = {"hp": "HEALTH", "max_hp": "HEALTH_MAX"}
GMCP_VITALS = {"hp": "Char.Vitals.hp", "max_hp": "Char.Vitals.max_hp"}
GA, EOR, START_COMPRESSION = b"\xff\xf9", b"\xff\xef", b"\xff\xfa\x56\xff\xf0"
OWN_CAPTURES = Path(__file__).parent / "captures"


def regex(source):
    return source and re.compile(source, re.MULTILINE)


def profile(pattern=PROMPT, *, marker=None, screen=None, frame_end=None, gmcp=None, msdp=None, **connection):
    vitals = Vitals(
        pattern=None if screen or gmcp or msdp else regex(pattern),
        screen=regex(screen),
        frame_end=regex(frame_end),
        gmcp=gmcp or {},
        msdp=msdp or {},
    )
    return Profile(
        login=Login((Exchange(send="{name}"),)),
        vitals=vitals,
        turn=Turn(5, marker=regex(marker)),
        connection=Connection(**connection),
    )


def gmcp(text):
    return b"\xff\xfa\xc9" + text.encode() + b"\xff\xf0"


def msdp(variable, value):
    return b"\xff\xfa\x45\x01" + f"{variable}\2{value}".encode() + b"\xff\xf0"


def story(events):
    """The events with each stretch of Text as one plain string, which no cutting may change."""
    told = []
    for event in events:
        if not isinstance(event, Text):
            told.append(event)
        elif told and isinstance(told[-1], str):
            told[-1] += event.plain
        elif event.plain:
            told.append(event.plain)
    return told


def raw_text(events):
    return "".join(event.raw for event in events if isinstance(event, Text))


def vital(events, name="hp"):
    return [event.values.get(name) for event in events if isinstance(event, Reading)]


def heard(profile, *packets, finish=False):
    session = TelnetDecoder(profile)
    for packet in packets:
        session.receive(packet)
    if finish:
        session.finish()
    return session.take()


def bytewise(data):
    return [data[index : index + 1] for index in range(len(data))]


def cut(data, seed):
    chance, pieces, start = random.Random(seed), [], 0
    while start < len(data):
        size = chance.choice([1, 2, 3, 7, 40, 300])
        pieces.append(data[start : start + size])
        start += size
    return pieces


def story_however_cut(profile, data):
    whole = story(heard(profile, data))
    assert story(heard(profile, *bytewise(data))) == whole
    for index in range(len(data)):
        assert story(heard(profile, data[:index], data[index:])) == whole
    return whole
