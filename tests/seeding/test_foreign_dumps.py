"""Dumps from another machine, with its line ends, accounts, version and name."""

import subprocess

import pytest
from sqlalchemy import make_url

from harness.seeding import close_all
from harness.seeding.confining import confine
from harness.seeding.splitting import split
from tests.databases import postgresql_server, program
from tests.seeding.project import directly, refusal, someones_database


def stored_by_the_native_client(url, script):
    if url is None:
        command, script = [program("sqlite3")], f"{script}SELECT hex(body) FROM note;"
        return bytes.fromhex(subprocess.check_output(command, input=script.encode()).decode()).decode()
    port, password = make_url(url).port, make_url(url).password
    if url.startswith("mariadb"):
        command = [program("mariadb"), "--no-defaults", "-h127.0.0.1", f"-P{port}", "-uharness"]
        command += [f"-p{password}", "native"]
    else:
        command = [program("psql"), "-Xq", url.removesuffix("postgres") + "native"]
    with someones_database(url, "native"):
        subprocess.run(command, input=script.encode(), check=True)
        return directly(url, "SELECT body FROM note", database="native")[0][0]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_returns_in_a_string_are_stored_as_the_native_client_stores_them(anywhere, end):
    script = f"CREATE TABLE note (body TEXT);{end}INSERT INTO note VALUES ('A\r\nB\n\rC\rD');{end}"
    native = stored_by_the_native_client(anywhere.url, script)
    assert "\r" in native
    assert anywhere.load(script).rows("note") == [{"body": native}]


@pytest.mark.parametrize("end", ["\r\n", "\r\r\n", "\r"])
def test_copy_data_may_have_any_line_ends(project, postgresql_url, end):
    project.url = postgresql_url
    lines = ["-- a", "CREATE TABLE a (t TEXT);", "COPY a FROM stdin;", "x\\r\\ny", "z", "\\.", ""]
    assert project.load(end.join(lines)).rows("a") == [{"t": "x\r\ny"}, {"t": "z"}]


@pytest.mark.parametrize("wrapped", ["{}", "BEGIN; {} COMMIT;"])
def test_postgresql_passes_over_roles_and_settings_that_it_lacks(project, postgresql_url, wrapped):
    project.url = postgresql_url
    script = """
        SET transaction_timeout = 0;
        SET default_tablespace = fast_disk;
        SET SESSION AUTHORIZATION 'absent';
        CREATE TABLE hero (name TEXT);
        SELECT * FROM pg_catalog.pg_restore_relation_stats('relname', 'hero');
        CREATE POLICY own ON hero TO absent USING (true);
        REVOKE ALL ON TABLE hero FROM absent;
        GRANT SELECT ON TABLE hero TO absent;
        GRANT SELECT ON TABLE hero TO pg_monitor;
        ALTER DEFAULT PRIVILEGES FOR ROLE absent IN SCHEMA public GRANT SELECT ON TABLES TO absent;
    """
    database = project.load(wrapped.format(script))
    assert database.query("SELECT has_table_privilege('pg_monitor', 'hero', 'SELECT') AS a") == [{"a": True}]


@pytest.mark.parametrize("slip", ["SET statment_timeout = 0", "GRANT SELECT ON absent TO pg_monitor"])
def test_postgresql_still_names_a_slip(project, postgresql_url, slip):
    project.url = postgresql_url
    with refusal("dump.sql:1: ", slip):
        project.load(slip)


def test_a_sql_ascii_server_and_its_dumps_work(project):
    with postgresql_server(encoding="SQL_ASCII") as project.url:
        script = "SET client_encoding = 'SQL_ASCII'; CREATE TABLE a AS SELECT 'Zoë' AS t;"
        database = project.load(script)
        assert database.query("SELECT t, length(t) AS n FROM a") == [{"t": "Zoë", "n": 3}]
        database.close()
        close_all()


def test_mariadb_passes_over_accounts_and_collations_that_it_lacks(project, mariadb_url):
    project.url = mariadb_url
    database = project.load("""
        /*!50003 SET collation_connection = utf8mb4_0900_ai_ci */;
        CREATE TABLE hero (name TEXT, code TEXT COLLATE utf8mb4_0900_as_cs) COLLATE=utf8mb4_0900_ai_ci;
        /*!50003 CREATE*/ /*!50017 DEFINER=`absent`@`%`*/ /*!50003 TRIGGER t BEFORE INSERT ON hero
          FOR EACH ROW SET NEW.code = 'DEFINER=a@b' */;
        CREATE DEFINER = 'absent'@'10.0.%' FUNCTION f() RETURNS INT DETERMINISTIC RETURN 7;
        CREATE ALGORITHM=UNDEFINED DEFINER=absent@localhost SQL SECURITY DEFINER VIEW v AS
          SELECT code, f() AS n, name = 'ANN' AS loose, code = lower(code) AS exact FROM hero;
        CREATE TABLE word (definer INT);
        UPDATE word SET definer = 1;
        INSERT INTO hero (name) VALUES ('Ann');
    """)
    assert database.rows("v") == [{"code": "DEFINER=a@b", "n": 7, "loose": 1, "exact": 0}]


def test_a_script_may_name_its_own_database_and_leaves_the_real_one_alone(project, mariadb_url):
    project.url = mariadb_url
    with someones_database(mariadb_url, "realm"):
        database = project.load("""
            CREATE SCHEMA IF NOT EXISTS realm;
            USE `realm`;
            GRANT ALL ON realm.* TO absent;
            CREATE TABLE realm.precious (n INT, t TEXT);
            CREATE TABLE `realm` . `realm` (n INT);
            INSERT INTO realm.precious -- it's here
              VALUES (2, 'realm.precious');
            INSERT INTO realm.realm VALUES (2);
            CREATE VIEW v AS SELECT realm.precious.t, r.n FROM realm.precious JOIN realm.realm r;
        """)
        assert database.rows("v") == [{"t": "realm.precious", "n": 2}]
        assert directly(mariadb_url, "SELECT n FROM precious", database="realm") == [(1,)]


def test_a_table_may_have_the_name_of_its_database(project, mariadb_url):
    project.url = mariadb_url
    script = """USE world; CREATE TABLE world.world AS SELECT 1 AS n; CREATE TABLE other AS SELECT 2 AS n;
        CREATE VIEW v AS SELECT world.n FROM world.world JOIN world.other"""
    assert project.load(script).rows("v") == [{"n": 1}]


def test_an_ssms_script_may_name_its_own_database():
    script = (
        "USE [Game]\r\nGO\r\nSELECT 'Game.dbo.a\r\n', Game.n FROM [Game].[dbo].[a] Game, game..b\r\nGO\r\n"
    )
    (batch,) = confine(split(script, "mssql"), "mssql", [])
    assert batch.sql == "SELECT 'Game.dbo.a\r\n', Game.n FROM [dbo].[a] Game, b"


def test_unistr_of_newer_sqlite_dumps_is_read(project):
    script = (
        r"CREATE TABLE a AS SELECT unistr('a\u000d\000a\\u0041\+01F409\U0001F409') AS t, unistr(NULL) AS n"
    )
    assert project.load(script).rows("a") == [{"t": "a\r\n\\u0041🐉🐉", "n": None}]
    with refusal("dump.sql:1: "):
        project.load(r"SELECT unistr('\x')")
