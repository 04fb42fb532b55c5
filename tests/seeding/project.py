"""A small project to seed, and a way to look at database servers without the harness."""

import subprocess
import tempfile
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

import pytest
from sqlalchemy import NullPool, create_engine, make_url

from harness.errors import CouldNotTell
from harness.profile import load_profile
from harness.seeding import Plan, Seeder, create_database

DATE = datetime(2030, 1, 2, 3, 4, 5, tzinfo=UTC)
BARE = """
[login]
log_on = [{ expect = 'Name: ', send = "{name}" }]
[vitals]
pattern = 'HP: (?P<hp>\\d+)>'
[turn]
seconds = 5
"""
MAPPED = """
[seeding]
character_name = "{name}_name"
effect_slots = 20
permanent = -1
[effects]
Balm = 57
Night_Vision = 16
[database.accounts]
table = "Account"
id = "ID"
values = { Login = "{name}", secret = "{password.sha256.upper}", seen = "{date}" }
[database.characters]
table = "HERO"
id = "id"
name = "name"
values = { account = "{account_id}", HITS = 30, alive = 1 }
fields = { hp = "hits", max_hp = "hitsmax", title = "title" }
[database.effects]
table = "spell"
values = { hero = "{character_id}", slot = "{slot}", kind = "{effect_id}", n = "{amount}", t = "{duration}" }
"""
SCHEMA = """
CREATE TABLE Account (id KEY_TYPE, login VARCHAR(99), secret VARCHAR(99), seen TIMESTAMP NULL);
CREATE TABLE Hero (
  id KEY_TYPE, account INT, name VARCHAR(99), hits INT, hitsMax INT DEFAULT 7, alive BOOLEAN, title TEXT,
  FOREIGN KEY (account) REFERENCES Account (id));
CREATE TABLE Spell (hero INT, slot INT, kind INT, n INT, t INT);
"""
KEY_TYPES = {
    "minimal.sql": "INTEGER PRIMARY KEY",
    "minimal.postgresql.sql": "SERIAL PRIMARY KEY",
    "minimal.mariadb.sql": "INT AUTO_INCREMENT PRIMARY KEY",
}


class Project:
    def __init__(self, folder):
        self.folder = folder
        self.fixtures = folder / "fixtures"
        self.url = None
        self.databases = []
        self.configure(MAPPED)
        for name, key_type in KEY_TYPES.items():
            self.write(f"fixtures/{name}", SCHEMA.replace("KEY_TYPE", key_type))

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def configure(self, toml):
        self.profile = load_profile(self.write("game.toml", BARE + toml))

    def plan(self, *fixtures, characters=()):
        plan = Plan(self.profile, self.fixtures)
        for name in fixtures:
            plan.use_fixture(name)
        for name in characters:
            plan.add_character(name)
        return plan

    def start(self, plan, prepare=None):
        self.workdir = Path(tempfile.mkdtemp(dir=self.folder))
        database = create_database(self.profile, plan, workdir=self.workdir, url=self.url)
        self.databases += [database] if database else []
        if prepare:
            prepare(self.workdir)
        values = {"password": "abc", "dir": str(self.folder), "port": "4000"}
        self.seeder = Seeder(
            self.profile,
            plan,
            database=database,
            workdir=self.workdir,
            values=values,
            date=DATE,
            run=self.run,
        )
        self.seeder.copy_fixtures()
        self.seeder.seed()
        return database

    def load(self, script):
        """A database of nothing but `script`."""
        self.configure("[database]")
        self.write("fixtures/dump.sql", script)
        return self.start(self.plan("dump"))

    def run(self, command, stdin):
        return subprocess.check_output(command, input=stdin, text=True, cwd=self.workdir)


@contextmanager
def refusal(*parts):
    with pytest.raises(CouldNotTell) as caught:
        yield caught
    for part in parts:
        assert part in str(caught.value)


def name_of(database):
    return database.values(path=str, server_url=None)["database_name"]


def directly(url, *statements, database=None):
    """The rows of the last statement."""
    url = make_url(url.replace("mariadb:", "mysql+pymysql:").replace("postgresql:", "postgresql+psycopg:"))
    engine = create_engine(url.set(database=database), poolclass=NullPool, isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        for sql in statements:
            result = connection.exec_driver_sql(sql, execution_options={"no_parameters": True})
        return [tuple(row) for row in result] if result.returns_rows else None


def databases_at(url):
    sql = "SHOW DATABASES" if url.startswith("mariadb") else "SELECT datname FROM pg_database"
    return {name for (name,) in directly(url, sql)}


@contextmanager
def someones_database(url, name):
    directly(url, f"CREATE DATABASE {name}")
    try:
        directly(url, "CREATE TABLE precious (n INT)", "INSERT INTO precious VALUES (1)", database=name)
        yield
    finally:
        directly(url, f"DROP DATABASE IF EXISTS {name}")
