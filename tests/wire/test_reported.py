import pytest

from harness.profile.building import Invalid, build
from harness.profile.wire import Connection, Vitals
from harness.wire import Reading, TelnetDecoder
from tests.wire.support import GMCP_VITALS, MSDP_VITALS, gmcp, msdp, profile, story_however_cut, vital


def readings(profile, *messages):
    told = story_however_cut(profile, b"".join(messages))
    return [event.values for event in told if isinstance(event, Reading)]


def test_gmcp_updates_merge_and_other_messages_are_no_reading():
    assert readings(
        profile(gmcp=GMCP_VITALS),
        gmcp('Char.Vitals {"hp": "16", "max_hp": 30.0}'),
        gmcp('Char.Vitals {"mood": 3}'),
        gmcp('Room.Info {"hp": 1}'),
        gmcp("Room.Info {broken"),
        gmcp('char.vitals {"HP": 0}'),
    ) == [{"hp": 16, "max_hp": 30}, {"hp": 0, "max_hp": 30}]


def test_gmcp_vitals_in_two_packages_make_one_reading():
    split = profile(gmcp={"hp": "Char.Vitals.life.now", "max_hp": "Char.Maxstats.hp"})
    messages = gmcp('Char.Maxstats {"hp": 30}'), gmcp('Char.Vitals {"life": {"now": 16}}')
    assert readings(split, *messages) == [{"hp": 16, "max_hp": 30}]


def test_msdp_variables_that_come_together_make_one_reading():
    assert readings(
        profile(msdp=MSDP_VITALS),
        msdp("HEALTH", 10),
        msdp("WORLD_TIME", 0),
        msdp("HEALTH_MAX", 200),
        msdp("HEALTH", 23),
        msdp("HEALTH", 36),
        b"text",
    ) == [{"hp": 10, "max_hp": 200}, {"hp": 23, "max_hp": 200}, {"hp": 36, "max_hp": 200}]


def test_flush_releases_a_partial_update_but_never_one_without_hp():
    session = TelnetDecoder(profile(msdp=MSDP_VITALS))
    for message, expected in (("HEALTH_MAX", []), ("HEALTH", [5]), ("HEALTH_MAX", [5]), ("MANA", [])):
        session.receive(msdp(message, 5))
        session.flush()
        assert vital(session.take()) == expected


def test_msdp_tables_are_reached_by_path_and_arrays_are_skipped():
    table = "\3\1effects\2\5\2\3\1hp\00299\4\6\1hp\00216\4"
    assert readings(profile(msdp={"hp": "char_vitals.hp"}), msdp("char_vitals", table)) == [{"hp": 16}]


@pytest.mark.parametrize(
    ("section", "keys", "problem"),
    [
        (Vitals, {"poll": "score"}, "needs one of pattern"),
        (Vitals, {"pattern": "(?P<hp>1)", "msdp": {"hp": "HEALTH"}}, "one source"),
        (Vitals, {"pattern": r"HP: (\d+)"}, "needs a named group"),
        (Vitals, {"gmcp": {"hp": "hp"}}, "a package and a key"),
        (Vitals, {"msdp": {"hp": "HEALTH"}, "delay_seconds": -1}, "0 or more"),
        (Connection, {"encoding": "klingon"}, "extends ASCII"),
        (Connection, {"encoding": "utf-16"}, "extends ASCII"),
        (Connection, {"encoding": "hex"}, "extends ASCII"),
        (Connection, {"rows": 70000}, "at most"),
        (Connection, {"tls_ca": "ca.pem"}, "without tls"),
    ],
)
def test_keys_that_cannot_work_are_refused(section, keys, problem):
    with pytest.raises(Invalid, match=problem):
        build(section, keys)
