"""Menus"""

from harness.steps import tables
from harness.steps.phrases import Context, library_step


@library_step('I choose "{label:Text}"', 'I choose "View Account"', named=True)
def choose(context: Context, label: str) -> None:
    """Types the key of the row with that label, or of the only row that begins with it."""
    context.player.choose(label)


@library_step(
    "I choose these rows:",
    """I choose these rows:
      | label |
      | Fever |
      | Rash  |""",
    named=True,
)
def choose_several(context: Context) -> None:
    context.player.choose(*(row["label"] for row in tables.rows(context, "label")))


@library_step('I see that "{label:Text}" is greyed', 'I see that "Plague" is greyed', named=True)
def is_greyed(context: Context, label: str) -> None:
    context.player.expect_greyed(label)


@library_step('I see that "{label:Text}" is not greyed', 'I see that "Fever" is not greyed', named=True)
def is_not_greyed(context: Context, label: str) -> None:
    context.player.expect_greyed(label, greyed=False)
