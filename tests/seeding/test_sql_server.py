"""What can be checked without a SQL Server."""

from types import SimpleNamespace

import pytest
from sqlalchemy import Integer, make_url
from sqlalchemy.dialects import mssql
from sqlalchemy.exc import OperationalError

from harness.seeding.sql.schema import KnownTable
from harness.seeding.sql.urls import connect_patiently
from tests.seeding.project import refusal


@pytest.mark.parametrize(
    ("number", "said", "outcome"),
    [
        (20009, "Unable to connect: Adaptive Server is unavailable or does not exist (db)", "did not answer"),
        (18401, "Login failed for user 'sa'. Reason: Server is in script upgrade mode.", "did not answer"),
        (18456, "Login failed for user 'sa'.", "refused the connection"),
    ],
)
def test_only_a_server_that_may_be_starting_is_waited_for(number, said, outcome):
    def connect():
        raise OperationalError(None, None, Exception((number, said.encode())))

    with refusal(outcome, said):
        connect_patiently(SimpleNamespace(connect=connect), make_url("mssql://sa@db/"), 0.05)


def test_an_insert_has_no_output_clause_which_a_trigger_would_forbid():
    columns = [{"name": "id", "type": Integer(), "autoincrement": True}, {"name": "hp", "type": Integer()}]
    insert = KnownTable(None, "hero", columns, "mssql").core.insert().values(hp=1)
    assert "OUTPUT" not in str(insert.compile(dialect=mssql.dialect()))
