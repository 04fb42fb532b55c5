"""Time never moves while a thread of the server could run."""

import os

import pytest

from tests.clock.rig import MILLISECOND, PROBES, SECOND
from tests.servers import compile_c, runtimes

WITHOUT_PTRACE = ["setpriv", "--bounding-set=-sys_ptrace"] if os.getuid() == 0 else []


@pytest.mark.parametrize("ticks", [300, pytest.param(10_000, marks=pytest.mark.soak)])
@pytest.mark.parametrize("visibility", ["open", "hidden"])
def test_a_thread_that_only_seems_asleep_holds_time_still(rig, built, ticks, visibility):
    probe = compile_c(PROBES / "never_asleep.c", built)
    rig.start([probe, str(ticks), visibility], before_sidecar=WITHOUT_PTRACE)
    for second in range(1, ticks + 1):
        rig.clock.advance(second * SECOND, [])
        rig.clock.advance(second * SECOND + 1, [])
    assert rig.output() == "0 slips\n"


@pytest.mark.parametrize("runs", [50, pytest.param(2000, marks=pytest.mark.soak)])
@pytest.mark.parametrize("kind", ["glibc", "static"])
def test_a_server_behind_a_short_sleep_is_always_ready_at_its_end(new_rig, built, runs, kind):
    command = ["sh", "-c", 'sleep 0.01; exec "$@"', "sh", *runtimes.command(kind, built)]
    instants = set()
    for _ in range(runs):
        rig = new_rig().boot(command)
        instants.add(rig.clock.now)
        rig.stop()
    assert instants == {10 * MILLISECOND}


def test_output_is_read_at_its_own_time_when_skipping_is_cut_short(rig, built):
    wire = rig.boot([compile_c(PROBES / "skipping.c", built)]).connect()
    drain, errors = wire.drain, []

    def drain_and_compare():
        drain()
        errors.extend(int(said) - rig.clock.now // MILLISECOND for said in wire.take().split())

    wire.drain = drain_and_compare
    while len(errors) < 10:
        rig.clock.advance(rig.clock.now + 100_000 * SECOND, rig.wires)
    assert set(errors) == {0}
