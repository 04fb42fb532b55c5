import os
import socket
import subprocess
import sys
from importlib.metadata import version

import pytest
import sqlalchemy

from harness.errors import CouldNotTell
from harness.profile import load_profile
from harness.runtime import LOST_CONTAINER, close_all, create_runtime, database_container, scratch_folder
from tests.runtime.helpers import (
    SAMPLE_SERVER,
    ask,
    await_ready,
    boot,
    containers_of,
    docker,
    eventually,
    networks_of,
    start,
)

pytestmark = pytest.mark.container


def container_of(runtime):
    return ask(runtime, "socket.gethostname()")


def test_ports_are_on_the_loopback_and_only_the_scratch_folder_is_writable(make, tmp_path_factory):
    library = tmp_path_factory.mktemp("library")
    runtime = boot(make(SAMPLE_SERVER, "container", mounts=[library], extra_ports=["clock"]))
    container = container_of(runtime)
    assert runtime.values["host"] == "0.0.0.0"
    assert [word.split(":")[0] for word in docker("port", container) if ":" in word] == ["127.0.0.1"] * 2
    folders = [runtime.values["workdir"], runtime.values["project"], runtime.path(library)]
    access = ask(runtime, f"[(os.path.isdir(f), os.access(f, os.W_OK)) for f in {folders}]")
    assert access == "[(True, True), (True, False), (True, False)]"
    assert ask(runtime, "os.getuid()") == str(os.getuid())
    runtime.close()
    assert not docker("ps", "--all", "--quiet", f"--filter=id={container}")


def test_a_killed_container_is_not_blamed_on_the_game(make):
    runtime = boot(make(SAMPLE_SERVER, "container"))
    docker("kill", container_of(runtime))
    assert eventually(runtime.death) == f"{LOST_CONTAINER}, which was stopped from outside"
    assert not runtime.running()


def test_the_container_section_overrides_the_server_section(make, python_image, monkeypatch):
    monkeypatch.setenv("FAULT", "{planted}")
    monkeypatch.setenv("SECRET", "kept out")
    text = f"""
        [server]
        command = ["not-here"]
        ready = "Listening on"
        env = {{ A = "server", B = "server" }}
        [container]
        image = ["mud-harness-local/absent", "{python_image}", "mud-harness-local/also-absent"]
        command = ["{{python}}", "{{dir}}/sample.py", "{{host}}", "{{port}}"]
        python = "/usr/bin/python3"
        port = 23
        env = {{ B = "container" }}
        pass_env = ["FAULT", "UNSET"]
        as_root = true
    """
    runtime = boot(make(text, "container"))
    seen = ask(runtime, "[os.getenv(name) for name in ('A', 'B', 'FAULT', 'UNSET', 'SECRET')], port")
    assert seen == "(['server', 'container', '{planted}', None, None], '23')"
    ask(runtime, "open('made', 'w').close(), os.chown('made', 77, 77)")
    runtime.close()
    assert (runtime.workdir / "made").stat().st_uid == os.getuid()


def test_an_image_is_built_once_for_each_content_and_may_bring_its_own_command(
    make, project, python_image, monkeypatch, capfd
):
    monkeypatch.setenv("MUD_HARNESS_BASE_IMAGE", python_image)
    (project / "Dockerfile").write_text(
        'ARG BASE_IMAGE\nFROM $BASE_IMAGE\nCOPY sample.py /\nCMD ["python3", "sample.py", "0.0.0.0", "4000"]'
    )
    (project / ".dockerignore").write_text("notes")
    with (project / "sample.py").open("a") as file:
        file.write(f"# {os.urandom(8).hex()}\n")
    text = '[server]\nready = "Listening on"\n[container]\nbuild = "."\nbase = "mud-harness-local/absent"'
    runtime = boot(make(text, "container"))
    [image] = docker("inspect", "--format={{.Config.Image}}", container_of(runtime))
    try:
        runtime.close()
        (project / "notes").write_text("no part of the image")
        make(text, "container")
        assert capfd.readouterr().err.count("Building an image") == 1
        (project / "Dockerfile").write_text("ARG BASE_IMAGE\nFROM $BASE_IMAGE\nCOPY absent /")
        with pytest.raises(CouldNotTell, match=r"(?s)Docker could not build .*Dockerfile.*absent"):
            make(text, "container")
    finally:
        docker("rmi", image)


def test_an_image_that_cannot_be_had_is_named(make):
    with socket.socket() as no_registry:
        no_registry.bind(("127.0.0.1", 0))
        image = f"127.0.0.1:{no_registry.getsockname()[1]}/game"
        with pytest.raises(CouldNotTell, match=f"{image} is not on this machine, and cannot be pulled"):
            make(SAMPLE_SERVER + f'[container]\nimage = "{image}"', "container")


def test_missing_docker_is_explained(tmp_path):
    script = "from harness.runtime import engine; engine.client()"
    env = {**os.environ, "DOCKER_HOST": f"unix://{tmp_path}/none"}
    done = subprocess.run([sys.executable, "-c", script], env=env, capture_output=True, text=True)
    assert "CouldNotTell: Cannot reach Docker" in done.stderr
    assert "runtime=process" in done.stderr


def test_a_database_on_the_hosts_loopback_is_refused_with_the_ways_out(make):
    with pytest.raises(CouldNotTell, match=r"cannot reach. Use \[database.container\]"):
        make(SAMPLE_SERVER, "container").prepare({"database_host": "127.0.0.1"})


def test_the_reference_image_reaches_a_database_container(
    profile_of, project, postgresql_image, python_image
):
    profile = profile_of(f'[database.container]\nimage = "{postgresql_image}"\n')
    database = database_container(profile)
    assert database_container(profile) is database
    engine = sqlalchemy.create_engine(database.url, poolclass=sqlalchemy.NullPool)
    assert engine.url.host == "127.0.0.1"
    eventually(lambda: connects(engine))

    workdir = scratch_folder()
    reference = load_profile("reference")
    runtime = create_runtime(
        "container", reference, workdir=workdir, project=project, network=database.network
    )
    start(runtime, values={"database_url": database.server_url})
    assert eventually(runtime.death) == "exited with status 2"
    # Only a server that has reached the empty database can know what it lacks.
    assert "does not exist" in str(runtime.read_log())

    close_all()
    assert (containers_of(workdir.parent), networks_of(workdir.parent)) == ([], [])


@pytest.mark.soak
def test_a_mariadb_container_answers_and_is_replaced_when_it_has_died(profile_of, mariadb_image):
    profile = profile_of(f'[database.container]\nengine = "mariadb"\nimage = "{mariadb_image}"\n')
    first = database_container(profile)
    docker("kill", *docker("ps", "--quiet", f"--filter=network={first.network}"))
    engine = sqlalchemy.create_engine(database_container(profile).url, poolclass=sqlalchemy.NullPool)
    with engine.connect() as connection:
        assert "MariaDB" in connection.exec_driver_sql("SELECT version()").scalar()
    close_all()


def connects(engine):
    try:
        engine.connect().close()
    except sqlalchemy.exc.OperationalError:
        return False
    return True


def test_a_database_container_that_dies_shows_its_last_lines(profile_of, postgresql_image):
    profile = profile_of(f'[database.container]\nengine = "mariadb"\nimage = "{postgresql_image}"\n')
    with pytest.raises(CouldNotTell, match=r"(?s)container exited with status 2.*POSTGRES_PASSWORD"):
        database_container(profile)


def test_an_image_needs_nothing_but_a_shell(make, old_glibc_image):
    text = f"""
        [server]
        command = ["sh", "-c", "getconf GNU_LIBC_VERSION; sleep 600"]
        ready = "glibc"
        [container]
        image = "{old_glibc_image}"
    """
    assert await_ready(start(make(text, "container"))) == [("server", "glibc 2.31")]


def test_an_image_for_another_processor_is_refused_by_the_stepped_clock(make, monkeypatch):
    runtime = make(SAMPLE_SERVER, "container")
    monkeypatch.setattr("platform.machine", lambda: "riscv64")
    with pytest.raises(CouldNotTell, match=r"is for a\w+64, and the stepped clock was built for riscv64"):
        start(runtime, sidecar=["sleep", "600"])


def test_a_build_argument_can_be_the_version_of_a_package_here(make, project, python_image):
    (project / "Dockerfile").write_text(
        f'FROM {python_image}\nARG HERE\nARG ABSENT\nRUN echo "<$HERE><$ABSENT>"; false'
    )
    arguments = 'build_args = { HERE = "{version.behave}", ABSENT = "{version.absent}" }'
    with pytest.raises(CouldNotTell, match=f"<{version('behave')}><>"):
        make(f'[server]\nready = "Listening on"\n[container]\nbuild = "."\n{arguments}', "container")
