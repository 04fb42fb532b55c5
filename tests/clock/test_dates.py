"""A chosen date, time that passes while the server is down, and the date that a one-off command sees."""

import os
import re
import subprocess
import sys
from datetime import UTC, datetime, timedelta, timezone

import pytest

from harness.clock import date_for_commands
from harness.errors import CouldNotTell
from tests.clock.rig import MILLISECOND, PROBES, SECOND, python
from tests.servers import compile_c, runtimes

DAY = 86400 * SECOND
WAITS = re.findall(r'CHECK\("(\w+)"', (PROBES / "deadlines.c").read_text())
# The first and the last that a scenario may choose, and one on each side of today.
DATES = ["1971-01-01", "2001-02-03 04:05", "2031-12-31 23:59", "2180-12-31 23:59"]


def utc(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


def all_waited(date):
    return ["date" + f" {date.timestamp():.0f}" * 3, *(f"{wait} waited" for wait in WAITS), "done"]


@pytest.fixture
def probe(built):
    def probe(kind):
        compiler, *flags = runtimes.IN_C[kind]
        return compile_c(PROBES / "deadlines.c", built / kind, *flags, compiler=compiler)

    return probe


def run_command(clock, *command, still_seconds=60):
    env = os.environ | date_for_commands(clock.date(), str, still_seconds)
    return subprocess.check_output(command, env=env, text=True, stderr=subprocess.STDOUT, timeout=20)


@pytest.mark.parametrize("kind", ["glibc", "musl", "static"])
@pytest.mark.parametrize("years_down", [0, 72])
@pytest.mark.parametrize("date", DATES)
def test_a_server_sees_the_date_and_its_deadlines_hold(date, years_down, kind, new_rig, probe, binaries):
    rig = new_rig(date=utc(date), binaries=binaries)
    rig.clock.skip(years_down * 365 * DAY)
    assert rig.clock.date() == utc(date) + timedelta(days=years_down * 365)
    expected, end = all_waited(rig.clock.date()), rig.clock.now + len(WAITS) * 20 * MILLISECOND
    rig.start([probe(kind)]).clock.advance(end, [])
    assert rig.output().splitlines() == expected


def test_a_date_keeps_its_offset_and_gains_the_seeds_part_of_a_second(new_rig):
    date = datetime(2031, 6, 1, 12, tzinfo=timezone(timedelta(hours=2)))
    rig = new_rig(date=date, start_mid_second=True, seed=1)
    rig.boot(python("print(time.time_ns()); listener.accept()"))
    assert int(rig.output().split()[-1]) == int(utc("2031-06-01 10:00").timestamp()) * SECOND + 618_000_000


def test_time_that_is_skipped_passes_on_both_clocks_of_the_next_server(rig):
    def clocks():
        rig.boot(python("print(time.time_ns(), time.monotonic_ns()); listener.accept()"))
        return [int(word) for word in rig.output().split()[-2:]]

    before = clocks()
    rig.clock.advance(90 * SECOND, [])
    rig.stop()
    rig.clock.skip(3 * DAY)
    assert [time - 90 * SECOND - 3 * DAY for time in clocks()] == before


def test_a_skip_past_the_end_of_game_time_is_refused(rig):
    rig.clock.skip(40 * 365 * DAY)
    with pytest.raises(CouldNotTell, match="73 years"):
        rig.clock.skip(40 * 365 * DAY)
    assert rig.clock.now == 40 * 365 * DAY


@pytest.mark.parametrize("kind", ["glibc", "musl"])
@pytest.mark.parametrize("date", DATES)
def test_a_command_sees_the_date_and_its_deadlines_hold(date, kind, new_rig, probe):
    assert run_command(new_rig(date=utc(date)).clock, probe(kind)).splitlines() == all_waited(utc(date))


def test_a_commands_date_is_the_games_present_and_stands_still(new_rig):
    clock = new_rig(date=utc("2031-12-31 23:59")).clock
    clock.skip(3 * DAY)
    assert run_command(clock, "sh", "-c", "date -u +%FT%T.%N; sleep 0.01; date -u +%FT%T.%N").split() == (
        ["2032-01-03T23:59:00.000000000"] * 2
    )


def test_a_command_that_waits_for_the_date_to_move_ends(new_rig):
    waiting = "while [ $(date +%s) -lt 1956527941 ]; do sleep 0.1; done; date -u +%FT%H:%M"
    clock = new_rig(date=utc("2031-12-31 23:59")).clock
    assert run_command(clock, "sh", "-c", waiting, still_seconds=0.5) == "2031-12-31T23:59\n"


def test_a_commands_randomness_is_real(rig):
    command = [sys.executable, "-Sc", "import os; print(os.urandom(8).hex())"]
    assert run_command(rig.clock, *command) != run_command(rig.clock, *command)
