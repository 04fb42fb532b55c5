"""Real drivers and real databases, with queries that take real time."""

import pytest
from sqlalchemy import make_url

from tests.clock.rig import python

POSTGRESQL_BLOCKING = """
    import psycopg
    database = psycopg.connect(host={url.host!r}, port={url.port}, user={url.username!r},
                               password={url.password!r}, dbname={url.database!r}, autocommit=True)
    player = listener.accept()[0]
    while True:
        time.sleep(5)
        database.execute("DO $$ BEGIN RAISE NOTICE 'first part'; PERFORM pg_sleep(0.1); END $$")
        player.send(b"saved")
"""
POSTGRESQL_EVENT_LOOP = """
    import asyncio, psycopg
    async def main():
        database = await psycopg.AsyncConnection.connect(host={url.host!r}, port={url.port}, autocommit=True,
            user={url.username!r}, password={url.password!r}, dbname={url.database!r}, sslmode="disable")
        player = listener.accept()[0]
        while True:
            await asyncio.sleep(5)
            await database.execute("DO $$ BEGIN RAISE NOTICE 'first part'; PERFORM pg_sleep(0.1); END $$")
            player.send(b"saved")
    asyncio.run(main())
"""
MARIADB = """
    import pymysql
    database = pymysql.connect(host={url.host!r}, port={url.port}, user={url.username!r},
                               password={url.password!r} or "", read_timeout=1)
    player = listener.accept()[0]
    while True:
        time.sleep(5)
        database.cursor().execute("SELECT SLEEP(0.1)")
        player.send(b"saved")
"""


@pytest.mark.parametrize(
    ("server", "fixture"),
    [
        (POSTGRESQL_BLOCKING, "postgresql_url"),
        (POSTGRESQL_EVENT_LOOP, "postgresql_url"),
        (MARIADB, "mariadb_url"),
    ],
    ids=["postgresql-blocking", "postgresql-event-loop", "mariadb"],
)
def test_a_slow_query_takes_no_game_time(rig, request, server, fixture):
    url = make_url(request.getfixturevalue(fixture))
    command = python(server.format(url=url))
    command.remove("-S")  # the drivers are in site-packages
    wire = rig.boot(command, awaited_ports=[url.port]).connect()
    assert rig.listen(wire, 10) == [(5000, "saved"), (10000, "saved")], rig.output()
