import argparse
import dataclasses
import json
from pathlib import Path

import pytest

from harness.cli import replay as command
from harness.errors import CouldNotTell
from harness.profile import load_profile
from harness.profile.wire import Vitals
from harness.wire import Marker, Packet, Reading, read_capture, replay
from tests.wire.support import OWN_CAPTURES, bytewise, cut, regex, story, vital

REAL_CAPTURES = Path(__file__).parents[3] / "shared" / "captures"
DRAGONSSPINE = [16, 16, 18, 19, 22, 22, 22, 23, 23, 23, 24]
EVENNIA = [1, 11, 16, 22, 22, 22, 23, 23]
ON_SCREEN = Vitals(screen=regex(r"Hits +: (?P<hp>-?\d+)/(?P<max_hp>\d+)"))
IN_PROMPT = Vitals(pattern=regex(r"(?P<hp>-?\d+)H (?P<mana>\d+)M (?P<moves>\d+)V"))
BY_GMCP = Vitals(gmcp={"hp": "Char.Vitals.hp", "max_hp": "Char.Vitals.maxhp"})


def run(*arguments):
    parser = argparse.ArgumentParser()
    command.configure(parser)
    return command.run(parser.parse_args(map(str, arguments)))


def replayed(packets, profile):
    return story(event for _, event in replay(packets, profile))


@pytest.mark.parametrize(
    ("folder", "capture", "vitals", "hp", "max_hp"),
    [
        (REAL_CAPTURES, "dragonsspine", None, DRAGONSSPINE, 30),
        (REAL_CAPTURES, "dragonsspine", ON_SCREEN, DRAGONSSPINE, 30),
        (REAL_CAPTURES, "evennia-plain", None, EVENNIA, 30),
        (REAL_CAPTURES, "evennia-gmcp-mccp", None, EVENNIA, 30),
        (REAL_CAPTURES, "evennia-gmcp-mccp", BY_GMCP, EVENNIA, 30),
        (REAL_CAPTURES, "tbamud", None, [10, 23, 36, 49, 62], 200),
        (REAL_CAPTURES, "tbamud", IN_PROMPT, [10, 10, 23, 36, 49, 62, 62], None),
        (OWN_CAPTURES, "dragonsspine", None, [7, 12, -1], 40),
        (OWN_CAPTURES, "dragonsspine", ON_SCREEN, [7, 12, -1], 40),
        (OWN_CAPTURES, "evennia", None, [3, 14, 14], 25),
        (OWN_CAPTURES, "evennia", BY_GMCP, [3, 14, 14], 25),
        (OWN_CAPTURES, "tbamud", None, [8, 21], 90),
        (OWN_CAPTURES, "tbamud", IN_PROMPT, [8, 21], None),
    ],
)
def test_a_capture_gives_its_readings_however_it_is_cut(folder, capture, vitals, hp, max_hp):
    if not folder.is_dir():
        pytest.skip("captures of real servers hold their text, so they are kept outside the repository")
    profile = load_profile(capture.partition("-")[0])
    profile = dataclasses.replace(profile, vitals=vitals or profile.vitals)
    packets = read_capture(folder / f"{capture}.jsonl")
    told = replayed(packets, profile)
    assert vital(told) == hp
    assert set(vital(told, "max_hp")) == {max_hp}
    assert told.count(Marker()) == (len(hp) if capture == "dragonsspine" else 0)
    data = b"".join(packet.data for packet in packets if packet.from_server)
    for pieces in ([data], bytewise(data), *(cut(data, seed) for seed in range(5))):
        assert replayed([Packet(0, True, piece) for piece in pieces], profile) == told


def test_lone_msdp_updates_are_readings_at_their_own_times():
    vitals = Vitals(msdp={"hp": "HEALTH", "max_hp": "HEALTH_MAX"})
    profile = dataclasses.replace(load_profile("tbamud"), vitals=vitals)
    updates = {0: b"HEALTH\x029\x01HEALTH_MAX\x0230", 5: b"HEALTH\x0212", 10: b"HEALTH_MAX\x0240"}
    packets = [Packet(at, True, b"\xff\xfa\x45\x01%s\xff\xf0" % update) for at, update in updates.items()]
    assert [(at, event.values) for at, event in replay(packets, profile) if isinstance(event, Reading)] == [
        (0, {"hp": 9, "max_hp": 30}),
        (5, {"hp": 12, "max_hp": 30}),
        (10, {"hp": 12, "max_hp": 40}),
    ]


def test_json_is_all_that_is_printed(capsys):
    assert run(OWN_CAPTURES / "dragonsspine.jsonl", "--profile", "dragonsspine", "--json") == 0
    assert json.loads(capsys.readouterr().out) == [
        {"hp": 7, "max_hp": 40, "stamina": 9, "xp": 250},
        {"hp": 12, "max_hp": 40, "stamina": 9, "xp": 250, "mana": 15},
        {"hp": -1, "max_hp": 40, "stamina": 9, "xp": 250},
    ]


def test_readings_are_printed_as_a_table(capsys):
    assert run(OWN_CAPTURES / "evennia.jsonl", "--profile", "evennia") == 0
    assert capsys.readouterr().out.splitlines() == [
        "seconds  hp  max_hp",
        "  1.000   3      25",
        "  5.000  14      25",
        " 10.000  14      25",
    ]


def test_no_readings_is_no_success_and_shows_what_came():
    with pytest.raises(CouldNotTell, match=r"(?s)takes no readings from .*21H 50M 60V > "):
        run(OWN_CAPTURES / "tbamud.jsonl", "--profile", "evennia")


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("HP: 1/2> ", "not a JSON object"),
        ("[1]", "not a JSON object"),
        ('{"dir": "in", "hex": "41"}', '"t" must be'),
        ('{"t": 1, "dir": "up", "hex": "41"}', '"dir" must be'),
        ('{"t": 1, "dir": "in", "hex": "4"}', '"hex" must be'),
        ('{"t": 1, "dir": "in", "hex": 41}', '"hex" must be'),
        ('{"t": 1, "dir": "in"}', '"hex" must be'),
    ],
)
def test_a_broken_capture_is_reported_by_line(tmp_path, line, problem):
    path = tmp_path / "broken.jsonl"
    path.write_text('{"t": 0, "dir": "in", "hex": "41"}\r\n\r\n' + line, encoding="utf-16", newline="")
    with pytest.raises(CouldNotTell, match=rf"broken\.jsonl:3: .*{problem}"):
        read_capture(path)
