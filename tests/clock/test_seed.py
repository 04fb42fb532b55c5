import ctypes
import errno
import os

import pytest

from harness.clock import SteppedClock
from tests.clock.rig import PROBES, SECOND, python
from tests.servers import compile_c, runtimes


@pytest.fixture
def draw(built):
    def run(rig):
        output = rig.start([compile_c(PROBES / "randomness.c", built)]).run_until_printed("done")
        rig.stop()
        values = dict(line.split() for line in output.splitlines()[:-1])
        assert len(values) == 16
        return values

    return run


def shared(first, second):
    return {source for source in first if first[source] == second[source]}


def test_the_same_seed_gives_the_same_values(new_rig, draw, binaries):
    assert draw(new_rig(seed=7, binaries=binaries)) == draw(new_rig(seed=7, binaries=binaries))


@pytest.mark.parametrize("other", [8, -7, 2**70])
def test_another_seed_changes_every_source(new_rig, draw, other):
    assert shared(draw(new_rig(seed=7)), draw(new_rig(seed=other))) == {"deliberate"}


def test_no_source_or_child_repeats_another(rig, draw):
    assert len(set(draw(rig).values())) == 16


def test_a_deliberate_seed_is_kept(rig, draw):
    libc = ctypes.CDLL(None)
    libc.srand(42)
    assert int(draw(rig)["deliberate"]) == libc.rand()


def test_a_restart_gets_a_new_stream(rig, draw):
    assert shared(draw(rig), draw(rig)) == {"date", "srand_time", "deliberate"}


def test_game_time_goes_on_across_a_restart(rig, draw):
    rig.boot(python("listener.accept()")).clock.advance(90 * SECOND, [])
    rig.stop()
    assert int(draw(rig)["date"]) == rig.clock.date().timestamp()
    assert rig.clock.now == 90 * SECOND


def test_python_and_the_programs_that_it_runs_are_repeatable(new_rig):
    server = """
        import random, subprocess, time, uuid
        print(random.random(), uuid.uuid4(), hash("text"), time.monotonic())
        for _ in range(2):
            subprocess.run([sys.executable, "-Sc", "import os; print(os.urandom(8).hex())"])
        listener.accept()
    """
    first, again, other = (new_rig(seed=seed).boot(python(server)).output().split()[2:] for seed in (1, 1, 2))
    assert first == again
    assert len({*first, *other}) == 12


def test_each_seed_has_its_own_date(tmp_path):
    dates = {SteppedClock(seed=seed, workdir=tmp_path, watchdog_seconds=1).date() for seed in range(5000)}
    assert len(dates) == 5000


def test_a_file_with_the_inode_number_of_the_random_device_is_read_as_it_is(rig, tmp_path):
    server = f"""
        device = os.open("/dev/urandom", os.O_RDONLY)
        for number in range(os.fstat(device).st_ino):
            file = os.open(f"{tmp_path}/files/{{number}}", os.O_RDWR | os.O_CREAT)
            if os.fstat(file).st_ino == os.fstat(device).st_ino:
                os.pwrite(file, b"text", 0)
                print(os.read(os.dup2(file, device), 4))
            os.close(file)
        listener.accept()
    """
    # A new tmpfs numbers its files from the start.
    mounting = ["unshare", "-rm", "sh", "-c", 'mkdir "$0" && mount -t tmpfs none "$0" && exec "$@"']
    assert "b'text'" in rig.boot([*mounting, tmp_path / "files", *python(server)]).output()


def test_the_dice_and_date_of_a_seed_never_change(new_rig, draw):
    """Users have recorded them in their scenarios."""
    recorded = {
        "date": "1916563301",
        "getrandom": "6346812178211249243",
        "open": "4216744568995483607",
        "srand_pid": "709066165",
        "second_child": "13618086838892475300",
    }
    assert recorded.items() <= draw(new_rig(seed=7)).items()


def test_a_start_in_mid_second_differs_by_seed_and_keeps_its_second(new_rig):
    starts = []
    for seed in (0, 1, 2):
        rig = new_rig(seed=seed, start_mid_second=True).boot(
            python("print(time.time_ns()); listener.accept()")
        )
        second, part = divmod(int(rig.output().split()[-1]), SECOND)
        assert second == new_rig(seed=seed).clock.date().timestamp()
        assert part == rig.clock.date().microsecond * 1000 > 0
        starts.append(part // 10**6)
    assert len(set(starts)) == 3


@pytest.mark.parametrize("one_cpu", [False, True])
def test_one_cpu_is_shown_only_when_asked_for(new_rig, one_cpu):
    rig = new_rig(one_cpu=one_cpu).boot(
        python("print(os.cpu_count(), len(os.sched_getaffinity(0))); listener.accept()")
    )
    assert rig.output().split()[-2:] == (
        ["1", "1"] if one_cpu else [str(os.cpu_count()), str(len(os.sched_getaffinity(0)))]
    )


@pytest.mark.parametrize("kind", ["glibc", "musl", "static"])
def test_with_one_cpu_a_woken_thread_waits_for_its_waker(kind, new_rig, built):
    compiler, *flags = runtimes.IN_C[kind]
    probe = compile_c(PROBES / "handovers.c", built / kind, *flags, compiler=compiler)
    outcomes = new_rig(one_cpu=True).start([probe]).run_until_printed("done").split()[1::2]
    assert outcomes == ["waited"] * 9


@pytest.mark.parametrize(
    ("thing", "error"),
    [
        ("child_ends_during_wait", errno.EINTR),
        ("handler_waits_during_sleep", errno.EINTR),
        ("handler_waits_during_endless_sleep", errno.EINTR),
        ("owner_dies", errno.EOWNERDEAD),
        ("beyond_recovery", errno.ENOTRECOVERABLE),
        ("yields_to_a_new_thread", 0),
    ],
)
def test_taking_turns_changes_no_calls_meaning(thing, error, new_rig, built):
    rig = new_rig(one_cpu=True, watchdog_seconds=10)
    rig.start([compile_c(PROBES / "same_meaning.c", built), thing])
    assert rig.run_until_printed("ended") == f"ended with {error}\n"


def test_with_one_cpu_addresses_repeat(new_rig):
    first, again = (new_rig(one_cpu=True).boot(python("print(id(listener)); time.sleep(9)")) for _ in "12")
    assert first.output().split()[2] == again.output().split()[2]
