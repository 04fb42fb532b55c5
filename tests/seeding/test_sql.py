import os
import sqlite3
from pathlib import Path

import pytest

from harness import limits
from harness.profile import load_profile
from harness.seeding import create_database
from tests.seeding.project import MAPPED, refusal

SHA256_OF_ABC = "BA7816BF8F01CFEA414140DE5DAE2223B00361A396177A9CB410FF61F20015AD"


def test_characters_get_their_accounts_fields_and_effects(anywhere):
    plan = anywhere.plan("minimal", characters=["Ann", "Bob"])
    plan.set_field("Bob", "current HP", 1)
    plan.set_field("Bob", "max HP", "40")
    plan.add_effect("Bob", "balm", 20, 3)
    plan.add_effect("Bob", "night vision", 1, None)
    database = anywhere.start(plan)
    assert [tuple(row.values()) for row in database.rows("hero")] == [
        (1, 1, "Ann_name", 30, 7, True, None),
        (2, 2, "Bob_name", 1, 40, True, None),
    ]
    assert [tuple(row.values()) for row in database.rows("SPELL")] == [(2, 1, 57, 20, 3), (2, 2, 16, 1, -1)]
    account = database.rows("account")[0]
    assert (account["login"], account["secret"]) == ("Ann", SHA256_OF_ABC)
    assert str(account["seen"]) == "2030-01-02 03:04:05"
    assert database.saved_field("Bob", "Max_HP") == 40
    with refusal('no row for the character "Cy"'):
        database.saved_field("Cy", "hp")


def test_each_scenario_has_a_database_of_its_own(anywhere):
    first = anywhere.start(anywhere.plan("minimal", characters=["Ann"]))
    second = anywhere.start(anywhere.plan("minimal", characters=["Bob"]))
    assert first.query("SELECT name FROM Hero") == [{"name": "Ann_name"}]
    assert second.query("SELECT name FROM Hero") == [{"name": "Bob_name"}]


def test_ids_go_on_from_those_of_fixtures_and_rows(anywhere):
    anywhere.write("fixtures/old.sql", "INSERT INTO Hero (id, name) VALUES (1, 'Old_name');")
    plan = anywhere.plan("minimal", "old", characters=["Ann"])
    plan.add_rows("hero", [{"ID": "9", "name": "Nine"}])
    plan.add_rows("hero", [{"name": "Ten"}])
    assert [row["id"] for row in anywhere.start(plan).query("SELECT id FROM Hero ORDER BY id")] == [
        1,
        2,
        9,
        10,
    ]
    with refusal('has a character "Old_name" already'):
        anywhere.start(anywhere.plan("minimal", "old", characters=["Old"]))


def test_text_stays_text(anywhere):
    tricky = '{"heal":5} 50% :wave %s ?'
    anywhere.write("fixtures/tricky.sql", f"INSERT INTO Hero (name, title) VALUES ('x', '{tricky}');")
    names = ["O'Brien\"; --", "<b>x</b>", "{port}", "Zoë\xff\\"]
    plan = anywhere.plan("minimal", "tricky", characters=names)
    for name in names:
        plan.set_field(name, "title", name + tricky)
    database = anywhere.start(plan)
    assert [database.saved_field(name, "title") for name in names] == [name + tricky for name in names]
    assert database.query(f"SELECT title FROM Hero WHERE title = '{tricky}'") == [{"title": tricky}]


def test_rows_refer_to_seeded_characters_and_keep_other_braces(anywhere):
    plan = anywhere.plan("minimal", characters=["Ann", "Bob"])
    plan.add_rows("Hero", [{"account": "{Bob.account_id}", "title": "{Bob.id} {Cy.id} {port}", "hits": None}])
    row = anywhere.start(plan).rows("Hero")[-1]
    assert (row["account"], row["title"], row["hits"]) == (2, "2 {Cy.id} {port}", None)


def test_bad_rows_are_refused_alike_on_every_engine(anywhere):
    for table, row, message in [
        ("Heros", {"name": "x"}, 'no table "Heros". Did you mean'),
        ("Hero", {"nmae": "x"}, 'no column "nmae". Did you mean "name"'),
        ("Hero", {"hits": "lots"}, 'holds whole numbers, and "lots" is not one'),
        ("Hero", {"account": "99"}, 'Cannot add row 1 to "Hero": '),
    ]:
        plan = anywhere.plan("minimal")
        plan.add_rows(table, [row])
        with refusal(message):
            anywhere.start(plan)


def test_a_query_changes_nothing_and_a_bad_one_is_explained(anywhere):
    database = anywhere.start(anywhere.plan("minimal", characters=["Ann"]))
    with refusal("DELETE FROM Hero"):
        database.query("DELETE FROM Hero")
    with refusal("Cannot run the query", "nowhere"):
        database.query("SELECT * FROM nowhere")
    assert len(database.rows("Hero")) == 1


def test_a_broken_fixture_is_reported_with_file_line_and_the_databases_words(anywhere):
    with refusal("dump.sql:4: ", "nowhere") as caught:
        anywhere.load("CREATE TABLE a (n INT);\n\n-- a remark\nINSERT INTO\nnowhere VALUES (1);")
    assert "sqlalche.me" not in str(caught.value)


def test_a_fixture_that_never_commits_is_refused(anywhere):
    with refusal("dump.sql ends inside a transaction"):
        anywhere.load("CREATE TABLE a (n INT); BEGIN; INSERT INTO a VALUES (1);")


def test_a_changed_fixture_is_noticed_even_with_the_same_size_and_time(anywhere):
    script = "CREATE TABLE a (n INT); INSERT INTO a VALUES (1);"
    assert anywhere.load(script).rows("a") == [{"n": 1}]
    before = (anywhere.fixtures / "dump.sql").stat()
    path = anywhere.write("fixtures/dump.sql", script.replace("1", "2"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert anywhere.start(anywhere.plan("dump")).rows("a") == [{"n": 2}]


def test_the_dragonsspine_mapping_fits_the_projects_fixture(anywhere):
    anywhere.profile = load_profile(anywhere.write("game.toml", 'extends = "dragonsspine"\nturn.seconds = 5'))
    anywhere.fixtures = Path(__file__).parents[2] / "fixtures"
    plan = anywhere.plan("minimal", characters=["Ann"])
    plan.set_field("Ann", "max stamina", 12)
    plan.add_effect("Ann", "balm", 20, 3)
    database = anywhere.start(plan)
    assert database.query("SELECT name, stamina FROM Player") == [{"name": "Ann_name", "stamina": 12}]
    assert [tuple(row.values()) for row in database.rows("PlayerEffects")] == [(1, 1, 57, 20, 3)]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"spell"', '"spells"', 'The database has no table "spells". Did you mean "Spell"?'),
        ('"hitsmax"', '"hitmax"', 'The table "Hero" has no column "hitmax". Did you mean "hitsMax"'),
    ],
)
def test_a_schema_that_lacks_a_mapped_name_is_reported_though_nothing_uses_it(project, old, new, message):
    project.configure(MAPPED.replace(old, new))
    with refusal("does not fit the schema", message):
        project.start(project.plan("minimal"))


def test_with_no_fixture_the_database_is_empty_or_the_profiles_default(project):
    assert project.start(project.plan()).query("SELECT * FROM sqlite_master") == []
    with refusal("Does the scenario use a fixture?"):
        project.start(project.plan(characters=["Ann"]))
    project.configure('[database]\nfixture = "minimal"' + MAPPED)
    assert project.start(project.plan(characters=["Ann"])).saved_field("Ann", "hp") == 30


def test_a_game_needs_no_account_table(project):
    project.configure('[database.characters]\ntable = "Hero"\nname = "name"')
    assert project.start(project.plan("minimal", characters=["Ann"])).rows("Hero")[0]["name"] == "Ann"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_fixture_saved_on_windows_loads(project, encoding):
    script = "CREATE TABLE a (t TEXT);\r\nINSERT INTO a VALUES ('Zoë');\r\n"
    assert project.load(script.encode(encoding)).rows("a") == [{"t": "Zoë"}]


def test_a_fixture_over_the_limit_is_refused(project):
    os.truncate(project.fixtures / "minimal.sql", limits.FIXTURE_SIZE + 1)
    with refusal("over the limit of 256 MiB"):
        project.start(project.plan("minimal"))


def test_a_fixture_for_other_engines_only_is_refused(project):
    (project.fixtures / "minimal.sql").unlink()
    with refusal("no script for sqlite", "minimal.sqlite.sql or minimal.sql"):
        project.start(project.plan("minimal"))


def test_the_sqlite_file_is_named_as_the_server_sees_it_and_is_missed_once_gone(project):
    database = project.start(project.plan("minimal"))
    values = database.values(path=lambda path: f"/inside/{path.name}", server_url=None)
    assert (values["database_url"], database.port) == ("sqlite:////inside/game.sqlite3", None)
    (project.workdir / "game.sqlite3").unlink()
    with refusal("gone away"):
        database.rows("Hero")


def test_someones_file_is_overwritten_only_when_the_profile_says_so(project):
    project.url = "sqlite:///../precious.db"
    precious = project.write("precious.db", "years of play")
    with refusal("did not create it", "database.overwrite_existing"):
        project.start(project.plan("minimal"))
    assert precious.read_text() == "years of play"
    project.configure("[database]\noverwrite_existing = true")
    assert project.start(project.plan("minimal")).rows("Hero") == []


def test_a_file_that_the_server_prepared_is_queried_and_left_alone(project):
    def prepare(workdir):
        connection = sqlite3.connect(workdir / "own.db")
        connection.executescript("CREATE TABLE a (n INT); INSERT INTO a VALUES (1)")
        connection.close()

    project.configure(
        '[database]\nfile = "own.db"\nprepared = true\n[seeding]\nbuiltin_fixtures = ["minimal"]'
    )
    project.write("fixtures/more.sql", "INSERT INTO a VALUES (2)")
    database = project.start(project.plan("minimal", "more"), prepare)
    assert database.rows("a") == [{"n": 1}, {"n": 2}]
    assert database.query("SELECT name FROM sqlite_master") == [{"name": "a"}]
    database.close()
    assert (project.workdir / "own.db").exists()


@pytest.mark.parametrize(
    ("url", "message"),
    [
        ("postgresql:/ann:hush@127.0.0.1", "not of the form"),
        ("postgresql://ann:x@hush@127.0.0.1/", "write @ as %40"),
        ("postgersql://ann:hush@127.0.0.1/", 'Did you mean "postgresql"'),
        ("postgresql://ann:hush@127.0.0.1/?dbname=live", "not in ?dbname="),
        ("sqlite:///:memory:", "cannot reach"),
    ],
)
def test_a_bad_url_is_explained_without_its_password(project, url, message):
    with refusal(message) as caught:
        create_database(project.profile, project.plan(), workdir=project.folder, url=url)
    assert "hush" not in str(caught.value)


def test_a_prepared_file_that_a_link_leads_to_is_not_touched(project):
    live = project.folder / "live"
    live.mkdir()
    sqlite3.connect(live / "own.db").execute("CREATE TABLE a (n INT)").connection.close()
    before = (live / "own.db").read_bytes()
    project.configure('[database]\nfile = "game/own.db"\nprepared = true')
    project.write("fixtures/more.sql", "INSERT INTO a VALUES (2)")
    with refusal("a link leads out of the scratch folder"):
        project.start(project.plan("more"), lambda workdir: (workdir / "game").symlink_to(live))
    assert (live / "own.db").read_bytes() == before
