"""Every effect against what DragonsSpine was seen to do with amount 4 for 4 rounds.

Its third round falls on other frames, so what is compared is each effect's own changes, by cause.
"""

import csv
import json
from itertools import groupby, pairwise
from pathlib import Path

import pytest

from refserver.effects.names import NAMES
from tests.refserver.support import FRAME_END, Server, hp_changes

OBSERVED = Path(__file__).parents[3] / "shared/servers/dragonsspine-effects-observed.csv"
CAPTURE = OBSERVED.parents[1] / "captures/dragonsspine.jsonl"
WIZARD = {"classType": "Wizard", "hits": 20, "hitsMax": 60, "stamLeft": 3, "stamina": 15}
TURNS = 7  # Two third rounds, as in the nine observed frames.

pytestmark = pytest.mark.skipif(not OBSERVED.exists(), reason="the observations are not beside this checkout")


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """(observed row, our frames, our HP changes) by effect."""
    with OBSERVED.open() as file:
        rows = list(csv.DictReader(file))
    server = Server(tmp_path_factory.mktemp("effects"))
    try:
        for number, row in enumerate(rows):
            apart = {"xCord": number % 15 * 5, "yCord": number // 15 * 5}
            server.add(row["name"], (row["name"], 4, 4), **WIZARD, **apart, mana=2, manaMax=20)
        server.start(0.1)
        clients = [server.enter(row["name"]) for row in rows]
        frames = [client.frames(TURNS + 1) for client in clients]
        log = server.stop()
    finally:
        server.close()
    return {
        row["name"]: (row, ours, hp_changes(log, row["name"])) for row, ours in zip(rows, frames, strict=True)
    }


def observed_vitals(row):
    return [tuple(map(int, reading.split("/"))) for reading in row["hits_per_frame"].split()]


def without_repeats(values):
    return [value for value, _ in groupby(values)]


def test_the_ordinals_are_the_same(runs):
    assert {int(row["ordinal"]): name for name, (row, _, _) in runs.items()} == dict(enumerate(NAMES))


def test_the_first_frame_is_the_same(runs):
    for name, (row, frames, _) in runs.items():
        mana = int(row["first_mana"]) if row["first_mana"] else None
        first = frames[0]
        assert (first.hp, first.max_hp, first.stamina, first.mana) == (
            *observed_vitals(row)[0],
            int(row["first_stamina"]),
            mana,
        ), name


def test_max_hp_goes_through_the_same_values(runs):
    for name, (row, frames, _) in runs.items():
        observed = without_repeats(maximum for _, maximum in observed_vitals(row))
        assert without_repeats(frame.max_hp for frame in frames) == observed, name


def test_hp_after_two_third_rounds_differs_only_where_the_rules_say_so(runs):
    differences = {
        name: frames[-1].hp - observed_vitals(row)[-1][0]
        for name, (row, frames, _) in runs.items()
        if frames[-1].hp != observed_vitals(row)[-1][0]
    }
    # Our third round comes while Poison is active, so its level bites. The original's tick ended it first.
    assert differences == {"Poison": -4}


def test_effects_that_leave_hp_alone_there_do_so_here(runs):
    def acts_there(row):
        readings = [20] + [hits for hits, _ in observed_vitals(row)]
        return any(after - before not in (0, 1) for before, after in pairwise(readings))

    there = {name for name, (row, _, _) in runs.items() if acts_there(row)}
    here = {name for name, (_, _, changes) in runs.items() if set(changes) - {("third round", 1)}}
    assert here ^ there == {"Poison"}


@pytest.mark.parametrize(
    ("name", "own_changes"),
    [
        ("Balm", [2, 1, 1]),
        ("Acid", [-5, -3, -2]),
        ("Venom", [-4, -3, -2]),
        ("Juvenis", [2, 2, 2]),
        ("Hits", [4, 4, -4]),
        ("Naphtha", [-4, -3]),
        ("Bless", [9, 5]),
    ],
)
def test_an_effects_own_changes_come_in_the_observed_sizes(runs, name, own_changes):
    ours = [amount for cause, amount in runs[name][2] if (cause, amount) != ("third round", 1)]
    assert ours[: len(own_changes)] == own_changes


def test_messages_differ_only_where_listed(runs):
    def messages(texts):
        # Blindness is told on every frame, and the original drew one more frame before its first tick.
        return sorted(texts) if "You are blind!" not in texts else without_repeats(sorted(texts))

    differences = {}
    for name, (row, frames, _) in runs.items():
        there = messages([text for text in row["messages"].split(" | ") if text])
        here = messages([text for frame in frames for text in frame.messages])
        if here != there:
            differences[name] = set(here) ^ set(there)
    assert differences == {
        "Balm": {"The Balm spell has worn off."},
        "Poison": {"An involuntary tremor runs up and down your spine."},
        "Wizard_Eye": {
            "You are currently out of map bounds. Please report this. "
            "Attempting to place you at a safe point...",
            "Safe point placement successful.",
        },
    }


def test_the_entry_frame_is_the_captured_one_byte_for_byte(server):
    packets = [json.loads(line) for line in CAPTURE.read_text().splitlines()]
    captured = b"".join(bytes.fromhex(packet["hex"]) for packet in packets if packet["dir"] == "in").decode()
    server.add("Ann", ("Balm", 20, 3), hits=1)
    server.start()
    expected = captured.partition("Command: ")[2].partition(FRAME_END)[0] + FRAME_END
    assert server.enter("Ann").frame().raw == expected
