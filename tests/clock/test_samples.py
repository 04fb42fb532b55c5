import pytest

from tests import servers
from tests.clock.rig import SECOND

THREE_ROUNDS = [(5000, "\r\nHP: 11/30> "), (10000, "\r\nHP: 12/30> "), (15000, "\r\nHP: 13/30> ")]


def play(rig, command):
    rig.boot(command)
    wire = rig.enter_game()
    entered = rig.clock.now
    assert rig.listen(wire, 15) == THREE_ROUNDS
    assert rig.reply(wire, "look") == "You typed: look\r\nHP: 13/30> "
    rest = rig.listen(wire, 30)
    assert [text for _, text in rest] == [f"\r\nHP: {hp}/30> " for hp in range(14, 20)]
    rig.stop()
    return entered, tuple(rest), rig.clock.now


@pytest.mark.parametrize("name", servers.NAMES)
def test_rounds_come_at_their_exact_times(name, new_rig, built, binaries):
    play(new_rig(binaries=binaries), servers.command(name, built))


@pytest.mark.soak
@pytest.mark.parametrize("name", servers.NAMES)
def test_twenty_runs_are_identical_on_busy_cores(name, new_rig, built, busy_cores):
    assert len({play(new_rig(), servers.command(name, built)) for _ in range(20)}) == 1


def test_a_wrappers_sleep_and_date_are_game_time(rig, built):
    started = rig.clock.date()
    rig.boot(servers.command("wrapper", built))
    assert f"Starting at {started:%Y-%m-%dT%H:%M:%S}" in rig.output()
    assert rig.clock.now == 2 * SECOND


@pytest.mark.parametrize("name", ["forking", "epoll_timerfd", "portal"])
def test_one_player_leaving_does_not_disturb_another(name, rig, built):
    rig.boot(servers.command(name, built))
    leaving, staying = rig.enter_game(), rig.enter_game()
    leaving.close()
    assert rig.listen(staying, 15) == THREE_ROUNDS
    assert rig.listen(rig.enter_game(), 15) == THREE_ROUNDS
