"""Vitals"""

from harness.game import Wanted
from harness.steps import tables
from harness.steps.phrases import Context, library_step
from harness.values import Number


@library_step("I have a {vital:Name} of {value:Wanted}", 'I have a current HP of "16"', named=True)
def vital_now(context: Context, vital: str, value: Wanted) -> None:
    """The present value, once the commands so far have run."""
    context.player.expect_vital_now(vital, value)


@library_step(
    'after "{turns:Amount}" {unit:Turns} I have a {vital:Name} of {value:Wanted}',
    'after "1" turns I have a current HP of "18"',
    named=True,
)
def vital_after_turns(context: Context, turns: Number, unit: str, vital: str, value: Wanted) -> None:
    """Counts from the previous turn step or the last action, and checks that turn's last reading, once."""
    context.player.wait(turns, unit)
    context.player.expect_vital(vital, value)


@library_step(
    'within "{turns:Amount}" {unit:Turns} I have a {vital:Name} of {value:Wanted}',
    'within "5" turns I have a current HP of at least "21"',
    named=True,
)
def vital_within_turns(context: Context, turns: Number, unit: str, vital: str, value: Wanted) -> None:
    """Stops at the first of the next turns that ends with that value."""
    context.player.expect_vital_within(turns, vital, value, unit=unit)


@library_step(
    'after "{turns:Amount}" {unit:Turns} my {vital:Name} has changed by {change:Wanted}',
    'after "2" turns my HP has changed by "+4"',
    named=True,
)
def vital_changed(context: Context, turns: Number, unit: str, vital: str, change: Wanted) -> None:
    """Against the turn from which it counts."""
    context.player.expect_change(vital, change, turns=turns, unit=unit)


@library_step(
    'my {vital:Name} is unchanged for "{turns:Amount}" {unit:Turns}',
    'my max HP is unchanged for "4" turns',
    named=True,
)
def vital_unchanged(context: Context, vital: str, turns: Number, unit: str) -> None:
    context.player.expect_unchanged(vital, turns=turns, unit=unit)


@library_step(
    "I have this timeline:",
    """I have this timeline:
      | turn | HP                | max HP |
      | 0    | 16                | 30     |
      | 1    | 18                |        |
      | 3    | between 21 and 23 |        |""",
    named=True,
)
def timeline(context: Context) -> None:
    """Turns, or any other unit that heads the column, count from entering the game.

    An empty cell is not checked. Every mismatch is shown at once.
    """
    unit = tables.unit_heading(context, "turn")
    context.player.expect_timeline(tables.timeline(context, unit), unit=unit)


@library_step('"{comparison:Text}" holds on every turn', '"hp < max_hp" holds on every turn')
def invariant(context: Context, comparison: str) -> None:
    """From this step on, for every player, and on their last reading."""
    context.game.add_invariant(vitals=comparison)
