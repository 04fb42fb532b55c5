"""A scenario in a container, against a bare `docker run` of the same image to its ready line and removal."""

import os
import subprocess
import time

from bench.floor import READY, read_until, seeded_database
from bench.measuring import ROOT, Target, scratch_project, show, timed, write_balm_suite
from harness.profile import load_profile
from harness.runtime.images import server_image
from harness.runtime.interface import Setup

SUITE = 20


def bare_seconds(image, folder, number):
    name = f"mud-harness-bench-{os.getpid()}-{number}"
    command = [
        "docker",
        "run",
        "--name",
        name,
        "--publish",
        "127.0.0.1::4000",
        "--volume",
        f"{folder}:/data",
        image,
    ]
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as client:
        try:
            read_until(client.stdout.read1, READY)
        finally:
            subprocess.run(["docker", "rm", "--force", name], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


def measure():
    subprocess.run([ROOT / "scripts" / "local-image", "base"], check=True)
    with scratch_project() as project:
        image = server_image(Setup(load_profile("reference"), project.path, project.path, (), (), None))
        seeded_database(project.path).rename(project.path / "game.db")
        write_balm_suite(project, SUITE)
        timed(project, "behave", "-D", "runtime=container")  # checks the template, which is done once
        bare = sum(bare_seconds(image, project.path, number) for number in range(SUITE)) / SUITE
        ours = timed(project, "behave", "-D", "runtime=container").each
    show("bare docker run", f"{bare * 1000:.0f} ms")
    show(f"a scenario, in a suite of {SUITE}", f"{ours * 1000:.0f} ms")
    yield Target("scenario / bare", ours / bare, at_most=1 / 3)
