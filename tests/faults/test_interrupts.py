"""behave is interrupted at seeded random moments, and leaves nothing."""

import os
import random
import signal
import time

import psycopg
import pytest

from tests.projects import BALM_START, BIN
from tests.runtime.helpers import eventually

WAYS = {
    "ctrl-c": [signal.SIGINT],
    "ctrl-c twice": [signal.SIGINT, signal.SIGINT],
    "sigterm": [signal.SIGTERM],
    "sigkill": [signal.SIGKILL],
}
STEPS = BALM_START + 'Then after "3" turns I have a current HP of "22"'
# The last scenario never ends, so no run can finish before its interrupt.
ENDLESS = """
import time
from behave import step

@step("nothing more happens")
def wait_for_ever(context):
    time.sleep(600)
"""
ANNOUNCE = "\nimport pathlib\npathlib.Path(__file__).with_name('loaded').touch()\n"
SPAN_SECONDS = {"process": 0.8, "container": 2.5, "postgresql": 1.5}


class Victim:
    """A project that is run and interrupted again and again."""

    def __init__(self, site, request, kind):
        self.site, self.settings = site, {}
        self.url = request.getfixturevalue("postgresql_url") if kind == "postgresql" else None
        if kind == "container":
            request.getfixturevalue("python_image")
            site.uses_docker, self.settings = True, {"runtime": "container"}
        elif self.url:
            self.settings = {"database": self.url}
        self._others = self._all_databases()
        site.write("steps/endless.py", ENDLESS)
        site.write("environment.py", (site.path / "environment.py").read_text() + ANNOUNCE)
        site.scenarios({f"number {n}": STEPS for n in range(20)} | {"last": "Given nothing more happens"})
        self.flags = [word for pair in self.settings.items() for word in ("-D", "=".join(pair))]

    def start(self, *command):
        """Returns once the hooks are loaded."""
        loaded = self.site.path / "loaded"
        loaded.unlink(missing_ok=True)
        process = self.site.start(command or [BIN / "behave", *self.flags])
        eventually(loaded.exists)
        return process

    def interrupt(self, process, way, pause=0.01):
        try:
            for number in WAYS[way]:
                # A terminal signals the whole group, and `kill` only the one process.
                (os.killpg if number == signal.SIGINT else os.kill)(process.pid, number)
                time.sleep(pause)
            out = process.communicate(timeout=60)[0].decode()
        finally:
            process.kill()
        assert process.returncode != 0, out
        assert "Traceback" not in out and "Exception ignored" not in out, out

    def run_one_scenario(self):
        result = self.site.behave("features/test.feature:3", *self.flags)
        assert result.code == 0, result

    def databases(self):
        return self._all_databases() - self._others

    def _all_databases(self):
        if self.url is None:
            return set()
        with psycopg.connect(self.url) as connection:
            return set(connection.execute("SELECT datname FROM pg_database"))


@pytest.mark.parametrize(
    ("kind", "count"),
    [
        ("process", 4),
        ("postgresql", 2),
        pytest.param("container", 2, marks=pytest.mark.container),
        pytest.param("process", 64, marks=pytest.mark.soak),
        pytest.param("postgresql", 24, marks=pytest.mark.soak),
        pytest.param("container", 12, marks=[pytest.mark.soak, pytest.mark.container]),
    ],
)
def test_interrupts_at_random_moments_leave_nothing(site, request, kind, count):
    victim, chance = Victim(site, request, kind), random.Random(f"{kind} {count}")
    if kind == "container":
        victim.run_one_scenario()  # so that the moments do not all fall in the image's build
    for number in range(count):
        way = list(WAYS)[(1, 3, 2, 0)[number % 4]]
        process = victim.start()
        time.sleep(chance.uniform(0, SPAN_SECONDS[kind]))
        victim.interrupt(process, way, pause=chance.uniform(0, 0.3) ** 2)
        assert site.lasting_leftovers() == [], (number, way)
        if way == "sigkill" and victim.databases():
            victim.run_one_scenario()
        assert victim.databases() == set(), (number, way)


def test_the_next_run_spares_a_live_runs_server_and_databases(site, request):
    victim = Victim(site, request, "postgresql")
    site.scenarios({"short": STEPS, "endless": f"{STEPS}\nAnd nothing more happens"})
    live = victim.start(BIN / "behave", "--name", "endless", *victim.flags)
    try:
        eventually(lambda: any("refserver" in process for process in site.processes()))
        before = victim.databases(), site.leftovers()
        victim.run_one_scenario()
        assert (victim.databases(), site.leftovers()) == before
    finally:
        victim.interrupt(live, "ctrl-c")
    assert (victim.databases(), site.leftovers()) == (set(), [])


@pytest.mark.parametrize("way", ["ctrl-c twice", "sigkill"])
def test_an_interrupted_run_command_leaves_no_worker_or_server(site, request, way):
    victim = Victim(site, request, "process")
    process = victim.start(BIN / "mud-harness", "run", "--jobs", "2")
    try:
        eventually(lambda: any("refserver" in process for process in site.processes()))
    finally:
        victim.interrupt(process, way)
    assert site.lasting_leftovers() == []


INTERRUPTING = {
    "while steps load": "import signal\nsignal.raise_signal(signal.SIGINT)",
    "in a finalizer": """
        import signal
        from behave import step

        class Finalized:
            def __del__(self):
                signal.raise_signal(signal.SIGINT)

        @step("something is finalized")
        def finalize(context):
            Finalized()
        """,
}


@pytest.mark.parametrize("moment", INTERRUPTING)
def test_ctrl_c_is_neither_lost_nor_shown_as_a_traceback(site, moment):
    site.write("steps/endless.py", ENDLESS)
    site.write("steps/interrupting.py", INTERRUPTING[moment])
    site.scenarios({"endless": "Given something is finalized\nAnd nothing more happens"})
    result = site.behave(timeout=120)
    assert result.code != 0 and "Traceback" not in result.out, result
    assert "Interrupted." in result.out or "ABORTED" in result.out, result
