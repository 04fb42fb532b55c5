"""The sample game in each runtime: its rounds come on time, and its dice follow from the seed."""

import re
import subprocess
from collections import namedtuple

import pytest

from tests.clock.rig import PROBES, SECOND
from tests.servers import runtimes

NAMES = [*runtimes.IN_EVERY_RUN, *(pytest.param(name, marks=pytest.mark.soak) for name in runtimes.IN_SOAK)]
Rolls = namedtuple("Rolls", "dice instants end")


def rolls(new_rig, built, name, seed):
    rig = new_rig(seed=seed, one_cpu=name in runtimes.NEED_ONE_CPU).boot(runtimes.command(name, built, seed))
    wires = [rig.enter_game(), rig.enter_game()]
    for wire in wires:
        rig.reply(wire, "roll")
    instants, texts = zip(*rig.listen(wires[0], 51), strict=True)
    found = re.findall(r"You roll (\d+)", "".join(texts) + wires[1].take())
    rig.stop()
    assert len(found) == 20
    return Rolls(tuple(found), instants, rig.clock.now)


@pytest.mark.parametrize("one_cpu", [False, True])
@pytest.mark.parametrize("name", NAMES)
def test_rounds_come_on_time(name, one_cpu, new_rig, built):
    rig = new_rig(one_cpu=one_cpu).boot(runtimes.command(name, built))
    wire = rig.enter_game()
    heard = rig.listen(wire, 101)
    assert [text for _, text in heard] == [f"\r\nHP: {hp}/30> " for hp in range(11, 31)]
    # Erlang and tokio round each time-out up to their next millisecond.
    assert [when for when, _ in heard] == pytest.approx(
        range(5000, 100_001, 5000), abs=20 if name in ("erlang", "tokio") else 0.01
    )
    assert rig.reply(wire, "look") == "You typed: look\r\nHP: 30/30> "


@pytest.mark.parametrize("name", NAMES)
def test_dice_follow_from_the_seed(name, new_rig, built):
    first, again, other = (rolls(new_rig, built, name, seed) for seed in (1, 1, 2))
    assert first == again
    assert first.dice != other.dice


@pytest.mark.soak
@pytest.mark.parametrize("name", NAMES)
def test_dice_and_their_instants_repeat_on_idle_and_busy_cores(name, new_rig, built, request):
    idle = {rolls(new_rig, built, name, 1) for _ in range(100)}
    request.getfixturevalue("busy_cores")
    busy = {rolls(new_rig, built, name, 1) for _ in range(100)}
    assert len(idle | busy) == 1


@pytest.mark.parametrize("runs", [4, pytest.param(100, marks=pytest.mark.soak)])
@pytest.mark.parametrize(
    ("probe", "build"), [("crowded_timers.cs", runtimes.under_mono), ("blocking_read.go", runtimes.in_go)]
)
def test_with_one_cpu_threads_that_would_race_roll_alike(probe, build, runs, new_rig, built):
    def output():
        rig = new_rig(one_cpu=True).start(build(PROBES / probe, built))
        printed = rig.run_until_printed("done")
        rig.stop()
        return printed

    first, *others = (output() for _ in range(runs))
    assert first.count("rolls") == 100
    assert set(others) == {first}


def test_abseil_spends_no_game_time_on_timing_the_cpu(rig, built):
    probe = built / "cpu_speed"
    subprocess.run(["g++", PROBES / "cpu_speed.cc", "-o", probe, "-labsl_base"], check=True)
    rig.start([probe]).run_until_printed("Hz")
    assert rig.clock.now == 0


def test_ruby_may_seed_dice_in_a_ractor(new_rig):
    game = "p Ractor.new { srand; [rand(10**9), Random.new.rand(10**9)] }.take; $stdout.flush; sleep"
    rigs = (new_rig(seed=seed).start(["ruby", "-W0", "-e", game, "--"]) for seed in (1, 1, 2))
    first, again, other = (rig.run_until_printed("]") for rig in rigs)
    assert first == again != other


@pytest.mark.parametrize("sleeps", ["sleep 1", "sleep 1; 5.times { sleep 0 }"])
def test_a_sleep_in_ruby_is_as_long_whichever_thread_watches_for_signals(sleeps, new_rig):
    """Its threads race for that job. The one that has it sleeps in ppoll, and the others on a condition."""
    game = """
        listener = TCPServer.new("127.0.0.1", ARGV.last)
        puts "Listening on"
        $stdout.flush
        player = listener.accept
        rounds = -> { loop { SLEEPS; player.write("round") } }
    """.replace("SLEEPS", sleeps)

    def instants(ending):
        rig = new_rig().boot(["ruby", "-rsocket", "-e", game + ending, "--"])
        return [when for when, _ in rig.listen(rig.connect(), 5.5)]

    alone, beside_another = instants("rounds.call"), instants("Thread.new(&rounds); sleep")
    assert len(alone) == 5
    assert alone == beside_another


@pytest.mark.parametrize("rounds", [300, pytest.param(10_000, marks=pytest.mark.soak)])
def test_ruby_loses_no_round(rig, built, rounds):
    wire = rig.boot(runtimes.command("ruby", built)).enter_game()
    start = rig.clock.now
    for number in range(1, rounds + 1):
        while rig.clock.now < (until := start + number * 5 * SECOND + SECOND):
            rig.clock.advance(until, rig.wires)
        assert wire.take().count("HP") == 1, number
