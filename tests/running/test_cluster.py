import shutil
import socket
import sys
import tarfile
from contextlib import closing
from io import BytesIO

import psutil
import pytest

from harness.errors import CouldNotTell
from harness.running.archive import MOST_MEGABYTES, pack
from harness.running.suite import SuiteSpec
from tests.running.cluster import Cluster
from tests.running.support import (
    FAILS,
    PASSES,
    QUICK,
    eventually,
    processes_under,
    results,
    started,
    verdicts,
)


@pytest.fixture
def cluster(tmp_path):
    with closing(Cluster(tmp_path / "cluster")) as cluster:
        cluster.start_scheduler()
        yield cluster
    eventually(lambda: not processes_under(cluster.folder))


def stalled(folder):
    return [int(file.name.partition("-")[2]) for file in folder.glob("stalled-*")]


def test_workers_without_the_project_give_the_same_results_though_one_is_killed(project, cluster, tmp_path):
    profile = project.write("profiles/own.toml", 'extends = "reference"\n')
    project.write(
        "behave.ini", "[behave]\npaths = features\n[behave.userdata]\nprofile = profiles/own.toml\n"
    )
    stalls = f'{PASSES}\nAnd I stall in "{tmp_path}"'
    project.scenarios({"A": stalls, "B": stalls, "C": stalls, "Wrong": FAILS})
    (tmp_path / "go-on").touch()
    assert project.cli("run").code == 1
    expected = results(project)
    for file in [tmp_path / "go-on", *tmp_path.glob("stalled-*")]:
        file.unlink()

    with started(project, "run", "--cluster", cluster.address, scratch=tmp_path / "scratch") as run:
        eventually(lambda: "Waiting for a worker" in run.output())
        for folder in "features", "steps", "fixtures", profile.parent:
            shutil.rmtree(project.path / folder)
        workers = [cluster.add_worker(), cluster.add_worker()]
        eventually(lambda: len(stalled(tmp_path)) == 2)
        assert {psutil.Process(pid).ppid() for pid in stalled(tmp_path)} == {each.pid for each in workers}
        assert cluster.listening_on() == {"127.0.0.1"}
        workers[0].kill()
        workers[0].wait()
        (tmp_path / "go-on").touch()
        assert run.wait() == 1, run.output()
    assert results(project) == expected


@pytest.mark.soak
def test_a_lost_scheduler_ends_the_run_as_could_not_tell(project, cluster, tmp_path):
    project.scenarios({"A": f'Given I stall in "{tmp_path}"'})
    cluster.add_worker()
    with started(project, "run", "--cluster", cluster.address, scratch=tmp_path / "scratch") as run:
        eventually(lambda: stalled(tmp_path))
        cluster.processes[0].kill()
        assert (run.wait(), verdicts(project)) == (2, {"A": "could not tell"})
        assert ("was lost" in run.output(), "Traceback" in run.output()) == (True, False), run.output()


@pytest.mark.soak
def test_an_interrupt_stops_the_work_on_the_cluster(project, cluster, tmp_path):
    project.scenarios(dict.fromkeys("ABCDEFGH", f'{PASSES}\nAnd I stall in "{tmp_path}"'))
    cluster.add_worker()
    with started(project, "run", "--cluster", cluster.address, scratch=tmp_path / "scratch") as run:
        [busy] = eventually(lambda: stalled(tmp_path))
        run.terminate()
        assert (run.wait(), "Traceback" in run.output()) == (130, False), run.output()
    eventually(lambda: not psutil.pid_exists(busy))


@pytest.mark.soak
def test_an_unreachable_scheduler_is_named(project):
    project.scenarios({"A": QUICK})
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        result = project.cli("run", "--cluster", address)
    assert (result.code, "Traceback" in result.out) == (2, False)
    assert f"Cannot reach a Dask scheduler at {address}" in result.out


@pytest.mark.soak
def test_a_malformed_address_is_refused(project):
    project.scenarios({"A": QUICK})
    result = project.cli("run", "--cluster", "tcp://127.0.0.1:x")
    assert (result.code, "tcp://HOST:8786" in result.out, "Traceback" in result.out) == (2, True, False)


def test_without_dask_the_extra_is_named(project):
    project.scenarios({"A": QUICK})
    script = "import sys; sys.modules['distributed'] = None; from harness.cli import main; sys.exit(main())"
    result = project.run([sys.executable, "-c", script, "run", "--cluster", "127.0.0.1:1"])
    assert (result.code, 'pip install "mud-harness[cluster]"' in result.out) == (2, True), result


def packed(project, **settings):
    return pack(SuiteSpec(project.path, (), (), settings), project.path)


def test_hidden_files_and_environments_stay_at_home(project):
    for name in ".env", ".git/config", ".harness/history.json", "env/pyvenv.cfg", "steps/__pycache__/a.pyc":
        project.write(name, "")
    project.write("server/start", "").chmod(0o755)
    (project.path / "server/loop").symlink_to(project.path)

    with tarfile.open(fileobj=BytesIO(packed(project).data)) as archive:
        names = {name for name in archive.getnames() if not name.endswith(".sql")}
        assert archive.getmember("server/start").mode == 0o755
    assert names - {f"steps/{file.name}" for file in project.path.glob("steps/*.py")} == {
        "behave.ini",
        "environment.py",
        "server/start",
    }


def test_what_cannot_be_sent_is_named(project):
    outside = project.write("../outside.toml", 'extends = "reference"\n')
    with pytest.raises(CouldNotTell, match=r"outside\.toml cannot be sent"):
        packed(project, profile=str(outside))
    with project.write("world/map", "").open("wb") as file:
        file.truncate(MOST_MEGABYTES * 1_000_000)
    with pytest.raises(CouldNotTell, match=f"world has {MOST_MEGABYTES} MB"):
        packed(project)


@pytest.mark.soak
def test_a_sweep_gives_the_same_groups_on_a_cluster_though_a_worker_is_killed(project, cluster, tmp_path):
    profile = 'extends = "reference"\n[server.env]\nREFSERVER_FAULT = "free-timers"\n'
    project.write("loose.toml", profile)
    project.scenarios({"Balm": f'Given I stall in "{tmp_path}"\n{PASSES}'})
    sweep = ("sweep", "features", "--profile", "loose.toml", "--seeds", "1..3", "--phases", "4")
    (tmp_path / "go-on").touch()
    expected = project.cli(*sweep)
    assert (expected.code, "2 sequences in all" in expected.out) == (1, True), expected
    for file in [tmp_path / "go-on", *tmp_path.glob("stalled-*")]:
        file.unlink()

    workers = [cluster.add_worker(), cluster.add_worker()]
    with started(project, *sweep, "--cluster", cluster.address, scratch=tmp_path / "scratch") as run:
        eventually(lambda: len(stalled(tmp_path)) == 2)
        workers[0].kill()
        (tmp_path / "go-on").touch()
        assert (run.wait(), run.output().endswith(expected.out)) == (1, True), run.output()


def test_a_chosen_feature_is_sent_even_from_a_hidden_folder_as_the_censuss_is(project):
    project.write(".harness/census/probes.feature", "")
    parcel = pack(SuiteSpec(project.path, (".harness/census/probes.feature",), (), {}), project.path)
    with tarfile.open(fileobj=BytesIO(parcel.data)) as archive:
        assert ".harness/census/probes.feature" in archive.getnames()
