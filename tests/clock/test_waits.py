import re

import pytest

from tests.clock.rig import PROBES, SECOND, python
from tests.servers import compile_c

SOURCE = (PROBES / "waits.c").read_text()
BUILDS = {
    "plain": ["gcc"],
    "fortified": ["gcc", "-O2", "-D_FORTIFY_SOURCE=2"],
    "static": ["gcc", "-static"],
    "musl": ["musl-gcc"],
    "static-musl": ["musl-gcc", "-static"],
}


@pytest.mark.parametrize("one_cpu", [False, True])
@pytest.mark.parametrize("build", BUILDS)
def test_each_wait_times_out_in_game_time(build, one_cpu, new_rig, built, binaries):
    compiler, *flags = BUILDS[build]
    source = SOURCE if compiler == "gcc" else re.sub(r"(?s)#ifdef __GLIBC__.*?#endif", "", SOURCE)
    waits = re.findall(r'CHECK\("(\w+)"', source)
    rig = new_rig(binaries=binaries, one_cpu=one_cpu)
    rig.start([compile_c(PROBES / "waits.c", built / build, *flags, compiler=compiler)])
    while rig.clock.now < len(waits) * 700 * SECOND:
        rig.clock.advance(len(waits) * 700 * SECOND, [])
    outcomes = dict(line.partition(" ")[::2] for line in rig.output().splitlines())
    assert outcomes == dict.fromkeys(waits, "700000 right") | {"done": ""}


def test_an_alarm_outlives_exec(rig):
    rig.boot(python("import signal; signal.alarm(30); os.execvp('sleep', ['sleep', '1000'])"))
    rig.clock.advance(30 * SECOND - 1, [])
    assert rig.server.poll() is None
    rig.clock.advance(30 * SECOND, [])
    assert rig.server.wait(10) == -14


def test_timers_due_together_fire_in_the_order_that_their_threads_were_made(rig):
    server = """
        def speak(letter, head_start):
            time.sleep(head_start)
            time.sleep(5 - head_start)
            player.send(letter.encode())
        player = listener.accept()[0]
        for letter, head_start in zip("abcd", (4, 1, 3, 2)):
            threading.Thread(target=speak, args=(letter, head_start)).start()
    """
    wire = rig.boot(python(server)).connect()
    assert rig.listen(wire, 6) == [(5000, "abcd")]


def test_spinning_on_the_clock_ends_the_same_way_each_time_and_moves_no_game_time(new_rig):
    server = """
        reads, end = 0, time.monotonic_ns() + 20_000_000
        while time.monotonic_ns() < end:
            reads += 1
        print("spun", reads)
        listener.accept()
    """
    rigs = [new_rig().boot(python(server)) for _ in range(2)]
    assert "spun" in rigs[0].output()
    assert rigs[0].output() == rigs[1].output()
    assert rigs[0].clock.now == 0


def test_reading_the_clock_often_does_not_shift_a_servers_rounds(rig):
    server = """
        player = listener.accept()[0]
        while True:
            for _ in range(100_000):
                time.time()
            time.sleep(5 - time.monotonic() % 1)
            player.send(b"round")
    """
    wire = rig.boot(python(server)).connect()
    assert [round(when) for when, _ in rig.listen(wire, 16)] == [5000, 10000, 15000]


def test_an_ordinary_number_of_clock_reads_all_give_one_time(rig):
    rig.boot(python("print(len({time.time_ns() for _ in range(40_000)}), 'time'); listener.accept()"))
    assert "\n1 time" in rig.output()
