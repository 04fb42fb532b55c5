"""The database"""

from harness.game import Wanted
from harness.steps import tables
from harness.steps.phrases import Context, library_step


@library_step("the character's saved {field:Name} is {value:Wanted}", 'the character\'s saved HP is "16"')
def saved_field(context: Context, field: str, value: Wanted) -> None:
    """From the database, the player file or `seeding.read_command`. Most games save at log-off."""
    context.game.expect_saved(field, value)


@library_step('"{name:Text}"\'s saved {field:Name} is {value:Wanted}', '"Ann"\'s saved max HP is "30"')
def saved_field_of(context: Context, name: str, field: str, value: Wanted) -> None:
    context.game.expect_saved(field, value, character=name)


@library_step(
    'the "{table:Text}" table has these rows:',
    """the "Player" table has these rows:
      | name     | hits |
      | Ann_name | 16   |""",
    own_server=True,
)
def table_has_rows(context: Context, table: str) -> None:
    """These and no others, in any order, judged by the columns that are named."""
    context.game.expect_rows(table, tables.database_rows(context))


@library_step('the "{table:Text}" table has no rows', 'the "Illness" table has no rows', own_server=True)
def table_is_empty(context: Context, table: str) -> None:
    context.game.expect_rows(table, [])


@library_step(
    'the query "{sql:Text}" returns {value:Wanted}',
    'the query "SELECT count(*) FROM Player" returns "1"',
    own_server=True,
)
def query_returns_value(context: Context, sql: str, value: Wanted) -> None:
    context.game.expect_query_value(sql, value)


@library_step(
    'the query "{sql:Text}" returns these rows:',
    """the query "SELECT name, hitsMax FROM Player" returns these rows:
      | name     | hitsMax |
      | Ann_name | 30      |""",
    own_server=True,
)
def query_returns_rows(context: Context, sql: str) -> None:
    context.game.expect_query(sql, tables.database_rows(context))


@library_step(
    'the query "{sql:Text}" returns no rows',
    'the query "SELECT name FROM Player WHERE hits > 20" returns no rows',
    own_server=True,
)
def query_returns_nothing(context: Context, sql: str) -> None:
    context.game.expect_query(sql, [])


@library_step(
    'the query "{sql:Text}" returns no rows on any turn',
    'the query "SELECT name FROM Player WHERE hits < 0" returns no rows on any turn',
    own_server=True,
)
def query_invariant(context: Context, sql: str) -> None:
    """From this step on."""
    context.game.add_invariant(no_rows=sql)
