"""The database, Docker or the disk gives out. That says nothing about the game."""

import os
import subprocess
import threading
from contextlib import closing, contextmanager

import pytest

from tests.faults.proxy import Proxy
from tests.faults.site import CLEAN, ENTER, UNTOLD, real_clock_in_soak
from tests.projects import BALM_START
from tests.runtime.helpers import docker

# The step says a word through a named pipe, and waits until the test has acted on it.
CUE = """
from pathlib import Path
from behave import step

@step('the test does "{deed}"')
def cue(context, deed):
    Path("asked").write_text(deed)
    Path("done").read_text()
"""
SEEDED = BALM_START + 'Then I see "Hits"\n'


@contextmanager
def deeds(site, **actions):
    """Lets a scenario have one of these done at an exact step."""
    asked, done = site.path / "asked", site.path / "done"
    os.mkfifo(asked)
    os.mkfifo(done)
    site.write("steps/cue.py", CUE)

    def serve():
        while deed := asked.read_text():
            try:
                actions[deed]()
            finally:
                done.write_text("")

    server = threading.Thread(target=serve)
    server.start()
    try:
        yield
    finally:
        asked.write_text("")
        server.join()


def does(deed):
    return f'Given the test does "{deed}"\n'


@real_clock_in_soak
def test_a_database_that_goes_away(site, postgresql_url, clock):
    site.profile("[database]\nconnect_seconds = 0.5", extends="reference")
    cases = {
        "before the start": (does("away") + SEEDED, UNTOLD, "did not answer within 0.5 s"),
        "before a query": (
            f'{BALM_START}{does("away")}Then the query "SELECT 1" returns "1"',
            UNTOLD,
            "Cannot run the query",
        ),
        "before the server needs it": (
            BALM_START.replace("When I log on", f"{does('away')}When I log on"),
            UNTOLD,
            "The database went away",
        ),
    }
    with (
        closing(Proxy(postgresql_url)) as proxy,
        deeds(site, away=proxy.go_away, back=lambda: setattr(proxy, "up", True)),
    ):
        site.check(cases, "-D", f"database={proxy.url}", "-D", f"clock={clock}", clean=does("back") + SEEDED)


def test_docker_is_missing(site, tmp_path):
    site.scenarios({"first": SEEDED, "second": SEEDED})
    missing = {"DOCKER_HOST": f"unix://{tmp_path}/no.sock"}
    result = site.behave("-D", "runtime=container", env=missing)
    site.assert_outcomes(dict.fromkeys(["first", "second"], (UNTOLD, "Cannot reach Docker")), result)
    assert result.code == 1
    assert site.cli("run", "--runtime", "container", env=missing).code == 2


@pytest.mark.container
@real_clock_in_soak
def test_a_killed_container(site, python_image, clock):
    site.uses_docker = True
    site.profile(f'[container]\nimage = "{python_image}"\n[turn]\nreal_seconds = 60')
    ports = []

    def kill():
        [container] = (thing.partition(":")[0] for thing in site.docker_things())
        ports.extend(docker("port", container)[2::3])
        docker("kill", container)

    steps = f'{ENTER}{does("kill")}Then after "20" turns I have a current HP of "30"'
    with deeds(site, kill=kill):
        cases = {"killed": (steps, UNTOLD, "The server lost its container")}
        site.check(cases, "-D", "runtime=container", "-D", f"clock={clock}")
    assert {port.rpartition(":")[0] for port in ports} == {"127.0.0.1"}


@pytest.mark.container
def test_a_server_that_listens_on_its_containers_own_loopback(site, python_image):
    site.uses_docker = True
    listen = "socket.create_server(('127.0.0.1', {port})); print('Listening'); time.sleep(999)"
    site.write(
        "game.toml",
        f"""
        server = {{ command = ["python3", "-c", "import socket, time; l = {listen}"], ready = "Listening" }}
        container = {{ image = "{python_image}" }}
        login = {{ log_on = [{{ expect = "Name: ", send = "Ann" }}] }}
        turn = {{ seconds = 5 }}
        """,
    )
    site.scenarios({"unreachable": 'Given the server is started\nWhen I log on as "Ann"\nThen I see "Hello"'})
    result = site.behave("-D", "runtime=container", "-D", "profile=game.toml")
    site.assert_outcomes({"unreachable": (UNTOLD, "it must listen on {host} and {port}")}, result)


@contextmanager
def small_disk(folder):
    """Yields the deeds that fill it and free it."""
    folder.mkdir(exist_ok=True)
    mounting = subprocess.run(["mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", folder], capture_output=True)
    if mounting.returncode:
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop(f"A small disk cannot be mounted here: {mounting.stderr.decode()}")
    filler = folder / "filler"

    def fill():
        with pytest.raises(OSError, match="No space left"):
            filler.write_bytes(bytes(9_000_000))

    try:
        yield {"fill": fill, "free": lambda: filler.unlink(missing_ok=True)}
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def test_a_full_disk_under_the_scratch_folder(site, clock):
    site.profile()
    full = "The disk of the scratch folder is full"
    # The first comes first because Python passes over a TMPDIR that is full from the beginning.
    cases = {
        "before a negative": (f'{ENTER}{does("fill")}Then the server has not logged "error"', UNTOLD, full),
        "before the start": (does("fill") + CLEAN, UNTOLD, full),
    }
    with small_disk(site.temporary) as disk, deeds(site, **disk):
        site.check(cases, "-D", f"clock={clock}", clean=does("free") + CLEAN)


def test_a_scenario_that_could_not_be_stored_is_not_missing_from_the_report(site):
    site.profile()
    site.scenarios({"full": does("fill") + CLEAN, "freed": does("free") + CLEAN})
    with small_disk(site.path / ".harness") as disk, deeds(site, **disk):
        result = site.behave()
        verdicts = {name: timeline.verdict for name, timeline in site.timelines().items()}
    assert result.code == 1 and "No space left on device" in result.out, result
    assert verdicts == {"full": UNTOLD, "freed": "passed"}


@pytest.mark.parametrize("when", ["from the start", "at the end"])
def test_a_disk_that_stays_full_under_the_reports(site, when):
    site.profile()
    site.scenarios({"only": CLEAN + does("fill")})
    with small_disk(site.path / ".harness") as disk, deeds(site, **disk):
        if when == "from the start":
            disk["fill"]()
        for run, code in ((site.behave, 1), (lambda: site.cli("run"), 2)):
            result = run()
            assert result.code == code and "No space left on device" in result.out, result
            assert "Traceback" not in result.out
    assert site.leftovers() == []
