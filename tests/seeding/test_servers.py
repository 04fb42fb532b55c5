import multiprocessing
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress

import pytest
from sqlalchemy import make_url

from harness.seeding import close_all
from tests.databases import PASSWORD, postgresql_server
from tests.seeding.project import databases_at, directly, name_of, refusal, someones_database

ANOTHER_RUN = """
import sys
from pathlib import Path
from tests.seeding.project import Project, name_of
project = Project(Path(sys.argv[1]))
project.url = sys.argv[2]
print(name_of(project.start(project.plan("minimal"))), flush=True)
sys.stdin.read()
"""


def another_run(project, url):
    command = [sys.executable, "-c", ANOTHER_RUN, project.folder / "other", url]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def of_the_same_run(url, name):
    return {other for other in databases_at(url) if other.startswith(name.rpartition("_")[0])}


def test_closing_drops_a_database_that_is_in_use_and_close_all_drops_the_rest(hosted):
    first, second = (hosted.start(hosted.plan("minimal")) for _ in range(2))
    with first._store.connect() as visitor:
        visitor.exec_driver_sql("SELECT * FROM Hero")
        first.close()
        visitor.invalidate()
    assert databases_at(hosted.url) & {name_of(first), name_of(second)} == {name_of(second)}
    close_all()
    assert of_the_same_run(hosted.url, name_of(first)) == set()


def test_a_process_that_just_ends_drops_its_databases(hosted):
    with another_run(hosted, hosted.url) as run:
        name = run.stdout.readline().strip()
        assert name in databases_at(hosted.url)
    assert of_the_same_run(hosted.url, name) == set()


def test_the_next_run_drops_a_killed_runs_databases_and_no_others(hosted):
    lookalike = "mud_harness_0123456789abcd_1_kept"
    with someones_database(hosted.url, lookalike):
        # By way of another database, since PostgreSQL keeps advisory locks apart by database.
        with another_run(hosted, f"{hosted.url.rpartition('/')[0]}/{lookalike}") as run:
            name = run.stdout.readline().strip()
            hosted.start(hosted.plan())
            assert name in databases_at(hosted.url)
            run.kill()
        deadline = time.monotonic() + 30  # The server takes a moment to notice.
        while of_the_same_run(hosted.url, name) and time.monotonic() < deadline:
            close_all()
            hosted.start(hosted.plan())
        assert of_the_same_run(hosted.url, name) == set()
        assert lookalike in databases_at(hosted.url)


def test_a_forked_worker_drops_its_own_databases_and_not_its_parents(hosted):
    parents = hosted.start(hosted.plan("minimal", characters=["Ann"]))
    before = databases_at(hosted.url)

    def work():
        assert hosted.start(hosted.plan("minimal", characters=["Bob"])).saved_field("Bob", "hp") == 30
        parents.close()
        close_all()

    worker = multiprocessing.get_context("fork").Process(target=work)
    worker.start()
    worker.join()
    assert (worker.exitcode, databases_at(hosted.url)) == (0, before)
    assert parents.saved_field("Ann", "hp") == 30


def test_the_urls_own_database_is_wiped_only_when_the_profile_says_so(hosted):
    server = hosted.url
    hosted.url = f"{server.rpartition('/')[0]}/own_game"
    with someones_database(server, "own_game"):
        hosted.start(hosted.plan("minimal")).close()
        assert directly(server, "SELECT n FROM precious", database="own_game") == [(1,)]
        hosted.configure("[database]\noverwrite_existing = true")
        database = hosted.start(hosted.plan("minimal"))
        assert (name_of(database), database.rows("Hero")) == ("own_game", [])
        with refusal('no table "precious"'):
            database.rows("precious")
        database.close()


def test_a_broken_fixture_leaves_no_database(hosted):
    name = name_of(hosted.start(hosted.plan()))
    before = of_the_same_run(hosted.url, name)
    with refusal("dump.sql:1:"):
        hosted.load("NONSENSE")
    assert of_the_same_run(hosted.url, name) == before


def test_the_server_is_told_the_address_from_its_own_side(hosted):
    database = hosted.start(hosted.plan())
    values = database.values(path=str, server_url="postgresql://game:p%40ss@db:5432/other")
    assert values["database_url"] == f"postgresql://game:p%40ss@db:5432/{name_of(database)}"
    assert (values["database_host"], values["database_password"]) == ("db", "p@ss")
    assert database.port == make_url(hosted.url).port


def test_a_wrong_password_is_refused_and_not_shown(hosted):
    hosted.url = hosted.url.replace(PASSWORD, "not-this-one")
    with refusal("refused the connection", "harness:***@") as caught:
        hosted.start(hosted.plan())
    assert "not-this-one" not in str(caught.value)


@pytest.mark.parametrize("scheme", ["postgresql", "mysql"])
def test_a_database_that_never_answers_is_given_up_on(project, scheme):
    project.configure("[database]\nconnect_seconds = 0.1")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        project.url = f"{scheme}://ann:hush@127.0.0.1:{closed.getsockname()[1]}/game"
        with refusal("did not answer within 0.1 s", "ann:***@"):
            project.start(project.plan())


def test_a_database_that_is_still_starting_is_waited_for(project, mariadb_url):
    port = make_url(mariadb_url).port

    def carry(source, sink):
        with suppress(OSError), source:
            while data := source.recv(65536):
                sink.sendall(data)

    def hang_up_twice_then_relay(listener):
        with suppress(OSError):
            for _ in range(2):
                listener.accept()[0].close()
            while True:
                ends = listener.accept()[0], socket.create_connection(("127.0.0.1", port))
                for pair in (ends, ends[::-1]):
                    threading.Thread(target=carry, args=pair, daemon=True).start()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=hang_up_twice_then_relay, args=[listener], daemon=True).start()
        project.url = mariadb_url.replace(f":{port}", f":{listener.getsockname()[1]}")
        assert project.start(project.plan()).query("SELECT 1 AS n") == [{"n": 1}]
        close_all()
        listener.shutdown(socket.SHUT_RDWR)


def test_a_database_that_goes_away_cannot_tell_and_still_closes(project):
    project.configure("[database]\nconnect_seconds = 0.1")
    with postgresql_server() as project.url:
        database = project.start(project.plan("minimal"))
        assert database.rows("Hero") == []
    with refusal('Cannot read the table "Hero"'):
        database.rows("Hero")
    with refusal("did not answer"):
        project.start(project.plan("minimal"))
    database.close()


def test_the_next_scenario_runs_after_all_connections_were_cut(project, postgresql_url):
    project.url = postgresql_url
    project.start(project.plan("minimal")).close()
    directly(
        postgresql_url, "SELECT pg_terminate_backend(pid, 9000) FROM pg_locks WHERE locktype = 'advisory'"
    )
    assert project.start(project.plan("minimal", characters=["Ann"])).saved_field("Ann", "hp") == 30


@pytest.mark.parametrize(
    ("scheme", "module", "extra"),
    [("postgresql", "psycopg", "postgresql"), ("mysql", "pymysql", "mariadb"), ("mssql", "pymssql", "mssql")],
)
def test_a_missing_driver_names_its_extra(project, monkeypatch, scheme, module, extra):
    monkeypatch.setitem(sys.modules, module, None)
    project.url = f"{scheme}://ann@127.0.0.1:0/game"
    with refusal(f"pip install 'mud-harness[{extra}]'"):
        project.start(project.plan())


def test_a_query_that_hangs_is_given_up_on(hosted):
    hosted.configure("[database]\nquery_seconds = 0.5")
    database = hosted.start(hosted.plan())
    with refusal("Cannot run the query", "time"):
        database.query("SELECT SLEEP(60)" if hosted.url.startswith("mariadb") else "SELECT pg_sleep(60)")
