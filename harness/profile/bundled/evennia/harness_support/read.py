"""Prints the saved field that standard input asks for, as JSON."""
# mypy: disable-error-code="import-not-found, import-untyped"

import json
import sqlite3
import sys
from contextlib import closing

import django
import evennia
from django.conf import settings
from django.db import connection
from harness_support.fields import read_field


def work_on_a_copy() -> None:
    """Loading an object runs its hooks, and those may write. The server may be running."""
    database = settings.DATABASES["default"]
    with closing(sqlite3.connect(database["NAME"])) as saved:
        database["NAME"] = ":memory:"
        connection.ensure_connection()
        saved.backup(connection.connection)


wanted = json.load(sys.stdin)
work_on_a_copy()
django.setup()
evennia._init()
account = evennia.AccountDB.objects.get_account_from_name(wanted["name"])
if not account:
    raise SystemExit(f'The game has no account "{wanted["name"]}".')
characters = account.characters.all()
# The game may have renamed it.
found = [each for each in characters if each.key.lower() == wanted["character"].lower()] or characters
if len(found) != 1:
    raise SystemExit(f'The account "{wanted["name"]}" has no character "{wanted["character"]}".')
print("\n" + json.dumps(read_field(account, found[0], wanted["field"]), default=str))
