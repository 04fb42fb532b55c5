"""Text"""

import re

from harness.steps.phrases import Context, library_step


@library_step('I see "{text:Text}"', 'I see "spell has worn off"', named=True)
def see(context: Context, text: str) -> None:
    """In the output since the player's last command. Waits up to `turn.wait_turns` for it."""
    context.player.expect_text(text)


@library_step('I do not see "{text:Text}"', 'I do not see "You are blind"', named=True)
def do_not_see(context: Context, text: str) -> None:
    """In the output since the player's last command, once everybody's commands have run."""
    context.player.expect_no_text(text)


@library_step('I see the pattern "{pattern:Pattern}"', r'I see the pattern "The \w+ spell"', named=True)
def see_pattern(context: Context, pattern: re.Pattern[str]) -> None:
    context.player.expect_text(pattern)


@library_step(
    'I do not see the pattern "{pattern:Pattern}"', 'I do not see the pattern "blind|deaf"', named=True
)
def do_not_see_pattern(context: Context, pattern: re.Pattern[str]) -> None:
    context.player.expect_no_text(pattern)


@library_step(
    'within "{turns:Count}" turns I see "{text:Text}"', 'within "4" turns I see "worn off"', named=True
)
def see_within(context: Context, turns: int, text: str) -> None:
    """Stops at the first of the next turns that shows it, since the player's last command."""
    context.player.expect_text_within(turns, text)


@library_step(
    'within "{turns:Count}" turns I see the pattern "{pattern:Pattern}"',
    'within "4" turns I see the pattern "Balm.*off"',
    named=True,
)
def see_pattern_within(context: Context, turns: int, pattern: re.Pattern[str]) -> None:
    context.player.expect_text_within(turns, pattern)


@library_step('I see "{text:Text}" on turn "{turn:Count}"', 'I see "worn off" on turn "3"', named=True)
def see_on_turn(context: Context, text: str, turn: int) -> None:
    """Turns count from entering the game."""
    context.player.expect_text_on_turn(turn, text)


@library_step(
    'I do not see "{text:Text}" on turn "{turn:Count}"', 'I do not see "worn off" on turn "2"', named=True
)
def do_not_see_on_turn(context: Context, text: str, turn: int) -> None:
    context.player.expect_text_on_turn(turn, text, seen=False)


@library_step(
    'I see the pattern "{pattern:Pattern}" on turn "{turn:Count}"',
    'I see the pattern "Balm.*off" on turn "3"',
    named=True,
)
def see_pattern_on_turn(context: Context, pattern: re.Pattern[str], turn: int) -> None:
    context.player.expect_text_on_turn(turn, pattern)


@library_step(
    'I do not see the pattern "{pattern:Pattern}" on turn "{turn:Count}"',
    'I do not see the pattern "Balm.*off" on turn "2"',
    named=True,
)
def do_not_see_pattern_on_turn(context: Context, pattern: re.Pattern[str], turn: int) -> None:
    context.player.expect_text_on_turn(turn, pattern, seen=False)


@library_step('I never see "{text:Text}"', 'I never see "You have been slain"', named=True)
def never_see(context: Context, text: str) -> None:
    """Covers the whole scenario, before this step and after it."""
    context.player.expect_never(text)


@library_step(
    'I never see the pattern "{pattern:Pattern}"', 'I never see the pattern "slain|died"', named=True
)
def never_see_pattern(context: Context, pattern: re.Pattern[str]) -> None:
    context.player.expect_never(pattern)
