import re

import pytest

from tests.refserver.support import hp_changes

FOUNDING = (1, 20, 3, [16, 18, 20, 22, 22, 23, 23, 23, 24])
SLOW = (1, 10, 4, [8, 9, 11, 11, 12, 13])
NEARLY_FULL = (20, 12, 1, [29, 30, 30])


def timeline(server, hits, effects, turns, **settings):
    server.add("Ann", *effects, hits=hits)
    server.start(**settings)
    return [frame.hp for frame in server.enter("Ann").frames(turns)]


@pytest.mark.parametrize(("hits", "amount", "duration", "expected"), [FOUNDING, SLOW, NEARLY_FULL])
def test_balm_heals_by_halves_then_catches_up(server, hits, amount, duration, expected):
    assert timeline(server, hits, [("Balm", amount, duration)], len(expected)) == expected


@pytest.mark.parametrize(("amount", "duration"), [(0, 3), (4, -1), (4, 0), (100, 3)])
def test_an_empty_endless_or_huge_balm_heals_fully_at_load(server, amount, duration):
    assert timeline(server, 1, [("Balm", amount, duration)], 2) == [30, 30]


@pytest.mark.parametrize("balms", [[(10, 4), (20, 3)], [(20, 3), (10, 4)], [(20, 9), (20, 3)]])
def test_a_second_balm_replaces_the_first_unless_it_is_smaller(server, balms):
    assert timeline(server, 1, [("Balm", *balm) for balm in balms], 9) == FOUNDING[3]


def test_contagion_quarters_balm_and_blocks_regeneration(server):
    assert timeline(server, 1, [("Contagion", 1, 9), ("Balm", 20, 3)], 4) == [5, 7, 8, 21]


def test_every_change_is_logged_with_round_cause_and_result(server):
    timeline(server, 1, [("Balm", 20, 3)], 4)
    log = server.stop()
    assert hp_changes(log, "Ann")[:6] == [
        *[("balm", 10), ("balm", 5), ("balm", 2), ("balm", 1)],
        *[("third round", 1), ("balm catch-up", 2)],
    ]
    line = r"^\d\d/\d\d/\d{4} \d\d:\d\d:\d\d: {Hits} round 3: Ann_name balm catch-up \+2 = 22$"
    assert re.search(line, log, re.M)


def test_joining_in_the_middle_of_a_round_changes_nothing(server):
    server.add("Bob")
    server.add("Ann", ("Balm", 20, 3), hits=1)
    server.start()
    bob, ann = server.enter("Bob"), server.log_on("Ann")
    bob.frames(5)
    ann.send("1")
    assert [frame.hp for frame in ann.frames(9)] == FOUNDING[3]


@pytest.mark.parametrize(
    ("fault", "case", "faulty"),
    [
        ("no-catch-up", FOUNDING, [16, 18, 20, 20]),
        ("late-regen", FOUNDING, [16, 18, 19, 22]),
        ("overheal", NEARLY_FULL, [29, 32, 32]),
        ("shifted-ordinals", (30, 4, 9), [30, 30, 26]),
    ],
)
def test_a_planted_fault_bends_the_timeline(server, fault, case, faulty):
    hits, amount, duration = case[:3]
    assert timeline(server, hits, [("Balm", amount, duration)], len(faulty), fault=fault) == faulty


def test_free_timers_never_show_the_third_round_before_the_last_tick(server):
    seen = timeline(server, 1, [("Balm", 20, 3)], 9, fault="free-timers")
    causes = [cause for cause, _ in hp_changes(server.stop(), "Ann")]
    assert seen != FOUNDING[3]
    assert causes[:6] == ["balm"] * 4 + ["balm catch-up", "third round"]
