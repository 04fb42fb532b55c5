import sqlite3
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.seeding.confining import confine
from harness.seeding.splitting import BadScript, split

DIALECTS = ["sqlite", "postgresql", "mariadb", "mssql"]
MARKS = [*";'\"`[]\\#\n a(é", "--", "/*", "*/", "/*!", "$$", "$a$", "\nGO\n", "BEGIN ", "END", "\nDELIMITER "]
NOISE = st.lists(st.sampled_from(MARKS), max_size=12).map("".join)
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=100)


def sql_of(script, dialect):
    return [statement.sql for statement in split(script, dialect)]


def quoted(text, dialect):
    return "'" + (text.replace("\\", "\\\\") if dialect == "mariadb" else text).replace("'", "''") + "'"


@pytest.mark.parametrize("dialect", DIALECTS)
@seeded
@given(st.lists(st.tuples(NOISE, NOISE), max_size=5))
def test_statements_and_their_lines_survive_whatever_strings_and_comments_hold(dialect, parts):
    script, expected = "", []
    for text, remark in parts:
        script += "-- " + remark.replace("\n", " ") + "\n/* " + remark.replace("*", "") + " */\n"
        expected.append((script.count("\n") + 1, f"SELECT {quoted(text, dialect)}"))
        script += expected[-1][1] + ("\ngo\n" if dialect == "mssql" else ";")
    assert [(statement.line, statement.sql) for statement in split(script, dialect)] == expected


@seeded
@given(st.lists(NOISE, max_size=4))
def test_sqlite_agrees_that_each_trigger_is_one_whole_statement(texts):
    body = "".join(f"SELECT CASE WHEN new.begin THEN {quoted(text, 'sqlite')} END; " for text in ["", *texts])
    statements = sql_of(f"BEGIN; CREATE TRIGGER t AFTER INSERT ON a BEGIN {body}END; END;", "sqlite")
    assert len(statements) == 3
    assert all(sqlite3.complete_statement(statement + ";") for statement in statements)


@pytest.mark.parametrize("dialect", DIALECTS)
@seeded
@given(NOISE)
def test_any_text_is_split_in_order_or_refused_at_one_of_its_lines(dialect, script):
    try:
        statements = sql_of(script, dialect)
    except BadScript as error:
        assert 1 <= error.line <= script.count("\n") + 1
    else:
        position = 0
        for sql in statements:
            position = script.find(sql, position)
            assert sql and position >= 0


@pytest.mark.parametrize(
    ("dialect", "statement"),
    [
        ("postgresql", r"SELECT E'a\';b', 'c\', a$b$c, $x$ ; $$ $x$ /* /* ; */ ; */ + $1"),
        ("postgresql", "CREATE FUNCTION f() RETURNS void BEGIN ATOMIC END"),
        ("mariadb", 'SELECT 1--1, "a\\";", `b;``` # ;\n, 2*/* ; */3'),
        ("mariadb", "CREATE TABLE a (\ndelimiter TEXT)"),
        ("mariadb", "CREATE TRIGGER t BEFORE INSERT ON a FOR EACH ROW SET NEW.begin = 1"),
        ("mariadb", "CREATE PROCEDURE p() BEGIN IF 1 THEN BEGIN SELECT 1; END; END IF; SELECT 2; END"),
    ],
)
def test_a_semicolon_ends_only_a_whole_statement(dialect, statement):
    assert sql_of(f"{statement};;\nSELECT 9", dialect) == [statement, "SELECT 9"]


@pytest.mark.parametrize(
    ("script", "problem"),
    [
        ("SELECT 'a", "' that opens here"),
        ("SELECT $a$ b", r"\$a\$ that opens here"),
        ("/* a", "never closed"),
        ("COPY a FROM stdin;\n1\n", "never ends"),
        ("\\i more.sql", "psql command"),
    ],
)
def test_what_cannot_be_split_is_refused_at_its_line(script, problem):
    with pytest.raises(BadScript, match=problem) as caught:
        split("SELECT 1;\n" + script, "postgresql")
    assert caught.value.line == 2


def test_an_ssms_script_keeps_its_batches_and_loses_its_database():
    procedure = "CREATE PROCEDURE [dbo].[p]]\nGO\n] AS BEGIN SELECT N'USE'; SELECT 2; END"
    script = (
        "USE [master]\nGO\nCREATE DATABASE [Game]\n CONTAINMENT = NONE\nGO\n"
        "ALTER DATABASE [Game] SET ANSI_NULLS OFF\nGO\n"
        f"USE [Game]; SET ANSI_NULLS ON\n  go -- next\n/****** Object ******/\n{procedure}\nGO"
    )
    batches = confine(split(script, "mssql"), "mssql", ["Game"])
    assert [batch.sql.strip() for batch in batches] == ["SET ANSI_NULLS ON", procedure]


@pytest.mark.parametrize(
    "batch",
    ["IF 1 = 1 DROP DATABASE Game", "SELECT 1 USE Game", "DELETE [Game].dbo.a", "CREATE DATABASE x INSERT a"],
)
def test_a_batch_that_would_leave_its_database_is_refused(batch):
    with pytest.raises(BadScript, match="Take it out"):
        confine(split(batch, "mssql"), "mssql", ["Game"])


@pytest.mark.soak
@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize("unit", ["'' ", "/* ", "$a", " ", "\n", "a; ", "a.", "BEGIN ", "(", "COPY "])
def test_megabytes_of_one_thing_come_to_an_end(dialect, unit):
    """Quadratic work would run into the suite's timeout."""
    statements = []
    with suppress(BadScript):
        script = "CREATE TRIGGER t BEGIN ATOMIC " + unit * 300_000
        statements = confine(split(script, dialect), dialect, ["other"])
    assert len(statements) == (unit != "/* ")
