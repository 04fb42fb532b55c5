"""Seeding, before the server is started"""

from harness.gherkin import grammar
from harness.steps import tables
from harness.steps.phrases import Context, library_step
from harness.values import Number, Value, as_value


@library_step('I use the "{fixture:Text}" database', 'I use the "minimal" database', seeds=True)
def use_fixture(context: Context, fixture: str) -> None:
    """Loads fixtures/FIXTURE.sql. Repeat the step to layer fixtures."""
    context.game.use_fixture(fixture)


@library_step('I add player and character "{name:Text}"', 'I add player and character "Ann"', seeds=True)
def add_character(context: Context, name: str) -> None:
    """In later steps, "the character" is the one added last."""
    context.game.add_character(name)


@library_step("I add a random player and character", "I add a random player and character", seeds=True)
def add_random_character(context: Context) -> None:
    """The seed decides the name. `I log on` uses it."""
    context.game.add_character()


@library_step(
    "I add these characters:",
    """I add these characters:
      | name | HP | max HP |
      | Bob  | 5  | 40     |""",
    seeds=True,
)
def add_characters(context: Context) -> None:
    """Every column but `name` is a field. An empty cell keeps the default."""
    for name, cells in tables.characters(context):
        context.game.add_character(name, {field: _field_value(cell) for field, cell in cells.items()})


@library_step(
    'I set the character\'s {field:Name} to "{value:Text}"',
    'I set the character\'s current HP to "1"',
    seeds=True,
)
def set_field(context: Context, field: str, value: str) -> None:
    """Any field that the profile maps."""
    context.game.set_field(field, _field_value(value))


def _field_value(text: str) -> Value:
    """A decimal is a number too, unless that would change how it is written, as with "1.10"."""
    value = as_value(text)
    if isinstance(value, str) or "." not in text:
        return value
    return float(value) if str(float(value)) == text else text


@library_step('the character is in "{room:Text}"', 'the character is in "temple"', seeds=True)
def set_room(context: Context, room: str) -> None:
    """One of the profile's `[rooms]`, or the game's own number."""
    context.game.set_room(room)


@library_step('the character carries "{item:Text}"', 'the character carries "balm"', seeds=True)
def add_item(context: Context, item: str) -> None:
    """One of the profile's `[items]`, or the game's own number. Repeat the step for more."""
    context.game.add_item(item)


@library_step(
    'I give the character a permanent {effect:Name} effect of "{amount:Int}"',
    'I give the character a permanent bless effect of "2"',
    seeds=True,
)
def add_permanent_effect(context: Context, effect: str, amount: int) -> None:
    context.game.add_effect(effect, amount, None)


@library_step(
    'I give the character a {effect:Name} effect of "{amount:Int}" for "{turns:Amount}" {unit:Turns}',
    'I give the character a balm effect of "20" for "3" turns',
    seeds=True,
)
def add_effect(context: Context, effect: str, amount: int, turns: Number, unit: str) -> None:
    """Any effect that the profile lists."""
    context.game.add_effect(effect, amount, turns, unit=unit)


@library_step(
    "I give the character these effects:",
    """I give the character these effects:
      | effect | amount | turns     |
      | venom  | 4      | 3         |
      | bless  | 1      | permanent |""",
    seeds=True,
)
def add_effects(context: Context) -> None:
    """The column `turns` may be headed with any other unit."""
    unit = tables.unit_heading(context, "turns")
    for row in tables.rows(context, "effect", "amount", unit):
        turns = None if row[unit].lower() == "permanent" else grammar.amount(row[unit])
        context.game.add_effect(row["effect"], grammar.whole_number(row["amount"]), turns, unit=unit)


@library_step(
    'I add these rows to the "{table:Text}" table:',
    """I add these rows to the "PlayerEffects" table:
      | PlayerID | EffectSlot | EffectID | Amount | Duration |
      | {Ann.id} | 9          | 99       | 4      | 2        |""",
    seeds=True,
)
def add_rows(context: Context, table: str) -> None:
    """`{NAME.id}` is a seeded character's id, and `NULL` is null."""
    context.game.add_rows(table, tables.database_rows(context))


@library_step(
    'I set the server setting "{setting:Text}" to "{value:Text}"',
    'I set the server setting "round_seconds" to "2"',
    seeds=True,
)
def set_server_setting(context: Context, setting: str, value: str) -> None:
    """Any of the profile's `server.settings`."""
    context.game.set_server_setting(setting, value)


@library_step('the date is "{date:Text}"', 'the date is "2031-12-31 23:59"', seeds=True)
def set_date(context: Context, date: str) -> None:
    """When the server first starts, in its own time zone. It needs the stepped clock."""
    context.game.set_date(date)
