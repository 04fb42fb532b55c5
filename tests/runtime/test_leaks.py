import contextlib
import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.runtime.helpers import SAMPLE_SERVER, containers_of, eventually, networks_of, processes_naming

REPOSITORY = Path(__file__).parents[2]
DAEMON = SAMPLE_SERVER.replace('"{port}"', '"{port}", "daemon", "MARK"')
WAYS = {
    "ctrl-c twice": [signal.SIGINT, signal.SIGINT],
    "sigterm": [signal.SIGTERM],
    "sigkill": [signal.SIGKILL],
}


class Victim:
    def __init__(self, *arguments, temporary):
        self.process = subprocess.Popen(
            [sys.executable, "-m", "tests.runtime.victim", *arguments],
            cwd=REPOSITORY,
            env={**os.environ, "TMPDIR": str(temporary)},
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
            start_new_session=True,
        )
        self.folder, _ = self.next_server()

    def next_server(self):
        folder, pid = self.process.stdout.readline().split()
        return Path(folder), int(pid)

    def interrupt(self, way, pause=0.001):
        for number in WAYS[way]:
            os.killpg(self.process.pid, number)  # as a terminal does
            time.sleep(pause)
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(20)

    def kill_helper(self, script):
        listing = subprocess.check_output(["ps", "-ww", "-o", "pid=,args=", f"--ppid={self.process.pid}"])
        [helper] = [line for line in listing.splitlines() if script.encode() in line]
        os.kill(int(helper.split()[0]), signal.SIGKILL)

    def close(self):
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self.process.stdout.close()


@pytest.fixture
def mark():
    """In the command line of this test's servers."""
    return os.urandom(8).hex()


@pytest.fixture
def victim(request, profile_of, mark, tmp_path):
    def victim(kind, mode="wait", more=""):
        if kind == "container":
            more += f'\n[container]\nimage = "{request.getfixturevalue("python_image")}"'
        profile = profile_of(DAEMON.replace("MARK", mark) + more)
        made = Victim(kind, profile.files[0], mode, temporary=tmp_path)
        request.addfinalizer(made.close)
        return made

    return victim


def assert_nothing_is_left(harness, kind, mark):
    eventually(lambda: not harness.folder.exists() and not processes_naming(harness.folder.name))
    assert not processes_naming(mark)
    if kind == "container":
        assert (containers_of(harness.folder), networks_of(harness.folder)) == ([], [])


@pytest.mark.parametrize("way", WAYS)
def test_an_interrupted_harness_leaves_nothing(victim, kind, way, mark):
    harness = victim(kind)
    assert processes_naming(mark)
    harness.interrupt(way)
    assert_nothing_is_left(harness, kind, mark)


def test_a_forked_worker_and_its_parent_each_clean_up_their_own(victim, mark):
    harness = victim("process", "fork")
    servers = dict(harness.next_server()[::-1] for _ in range(2))
    del servers[harness.process.pid]
    [(worker, workers_folder)] = servers.items()
    try:
        harness.process.kill()
        eventually(lambda: not harness.folder.exists())
        assert len(processes_naming(mark)) == 1
        assert workers_folder.exists()
    finally:
        os.kill(worker, signal.SIGKILL)
    eventually(lambda: not workers_folder.exists())
    assert not processes_naming(mark)


def test_a_server_whose_harness_and_helpers_were_all_killed_goes_with_the_next_run(victim, mark):
    dead = victim("process")
    dead.kill_helper("cleanup.sh")
    dead.kill_helper("supervisor_main.py")
    dead.interrupt("sigkill")
    assert len(processes_naming(mark)) == 1
    victim("process").interrupt("sigterm")
    eventually(lambda: not processes_naming(mark))
    assert not dead.folder.exists()


@pytest.mark.container
def test_the_next_run_removes_what_a_dead_one_left_and_spares_a_live_one(victim, postgresql_image):
    dead = victim("container", more=f'[database.container]\nimage = "{postgresql_image}"')
    live = victim("container")
    dead.kill_helper("cleanup.sh")
    dead.interrupt("sigkill")
    assert containers_of(dead.folder) and networks_of(dead.folder) and dead.folder.exists()
    victim("container")
    assert (containers_of(dead.folder), networks_of(dead.folder), dead.folder.exists()) == ([], [], False)
    assert containers_of(live.folder) and live.folder.exists()


@pytest.mark.soak
def test_interrupts_at_random_moments_leave_nothing(victim, kind, mark):
    chance = random.Random(1)
    count, scenario_seconds = {"process": (100, 0.05), "container": (9, 0.8)}[kind]
    for _ in range(count):
        harness = victim(kind, "repeat")
        time.sleep(chance.uniform(0, scenario_seconds))
        harness.interrupt(chance.choice(list(WAYS)), pause=chance.uniform(0, scenario_seconds / 10))
        harness.close()
        assert_nothing_is_left(harness, kind, mark)
