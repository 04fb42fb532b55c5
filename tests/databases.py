"""Throwaway PostgreSQL and MariaDB servers, from Debian's packages."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

PASSWORD = "db-secret-41"


@pytest.fixture(scope="session")
def postgresql_url():
    with postgresql_server() as url:
        yield url


@pytest.fixture(scope="session")
def mariadb_url():
    with mariadb_server() as url:
        yield url


def program(name):
    versions = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    found = shutil.which(name, path=os.pathsep.join([*map(str, versions), os.environ["PATH"], "/usr/sbin"]))
    if found is None:
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop(f"{name} is not installed: see .ci/packages.txt")
    return found


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def postgresql_server(encoding="UTF8"):
    import psycopg

    initdb, postgres = program("initdb"), program("postgres")
    with _folder() as folder:
        (folder / "password").write_text(PASSWORD)
        (folder / "password").chmod(0o644)
        options = ["--no-sync", f"-E{encoding}", "--no-locale", "--auth=scram-sha-256", "--pwfile=password"]
        _run([initdb, "-D", "data", "-U", "harness", *options], folder)
        speed = ["fsync=off", "synchronous_commit=off", "full_page_writes=off", "autovacuum=off", "jit=off"]
        speed += ["wal_level=minimal", "max_wal_senders=0", "shared_buffers=32MB", "max_wal_size=64MB"]
        port = free_port()
        command = [postgres, "-D", "data", "-h", "127.0.0.1", "-p", str(port), "-k", ""]
        url = f"postgresql://harness:{PASSWORD}@127.0.0.1:{port}/postgres"
        with _serving(
            [*command, *(f"--{setting}" for setting in speed)],
            folder,
            connect=lambda: psycopg.connect(url),
            not_yet=psycopg.OperationalError,
            stop=signal.SIGQUIT,
        ):
            yield url


@contextmanager
def mariadb_server():
    import pymysql

    install, mariadbd = program("mariadb-install-db"), program("mariadbd")
    with _folder() as folder:
        common = ["--no-defaults", f"--datadir={folder}/data", "--skip-name-resolve"]
        common += ["--innodb-log-file-size=8M", "--innodb-buffer-pool-size=32M", "--innodb-file-per-table=0"]
        common += ["--innodb-flush-log-at-trx-commit=0", "--innodb-doublewrite=0", "--debug-no-sync"]
        _run([install, *common, "--skip-test-db"], folder)
        (folder / "init.sql").write_text(
            f"GRANT ALL ON *.* TO harness@'127.0.0.1' IDENTIFIED BY '{PASSWORD}' WITH GRANT OPTION;\n"
        )
        (folder / "init.sql").chmod(0o644)
        port = free_port()
        where = [
            "--bind-address=127.0.0.1",
            f"--port={port}",
            f"--socket={folder}/socket",
            f"--tmpdir={folder}",
        ]
        with _serving(
            [mariadbd, *common, *where, f"--init-file={folder}/init.sql"],
            folder,
            connect=lambda: pymysql.connect(host="127.0.0.1", port=port, user="harness", password=PASSWORD),
            not_yet=pymysql.OperationalError,
            stop=signal.SIGKILL,
        ):
            yield f"mariadb://harness:{PASSWORD}@127.0.0.1:{port}/"


def _unprivileged():
    """Neither server runs as root."""
    return {"user": 65534, "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}


@contextmanager
def _folder():
    """In memory where there is room. Not under pytest's own folder, which only its owner may enter."""
    memory = Path("/dev/shm")
    roomy = memory.is_dir() and shutil.disk_usage(memory).free > 2**30
    with tempfile.TemporaryDirectory(prefix="test-database-", dir=memory if roomy else None) as name:
        if owner := _unprivileged():
            os.chown(name, owner["user"], owner["group"])
        yield Path(name)


def _run(command, folder):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, **_unprivileged())
    assert done.returncode == 0, done.stdout + done.stderr


@contextmanager
def _serving(command, folder, *, connect, not_yet, stop):
    # With setpriv, the server also ends when the tests are killed.
    tied = ["setpriv", f"--pdeathsig={stop.name.removeprefix('SIG')}"] if shutil.which("setpriv") else []
    log = folder / "log"
    with log.open("wb") as output:
        server = subprocess.Popen(
            [*tied, *command], cwd=folder, stdout=output, stderr=output, **_unprivileged()
        )
    try:
        deadline = time.monotonic() + 120
        while True:
            try:
                connect().close()
                break
            except not_yet:
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.05)
        yield
    finally:
        server.send_signal(stop)
        server.wait()
