"""Text"""

import re

from harness.game import Wanted
from harness.game.game import world_of
from harness.game.player import Text
from harness.steps.phrases import Context, library_step
from harness.values import Number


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
    'within "{turns:Amount}" {unit:Turns} I see "{text:Text}"',
    'within "4" turns I see "worn off"',
    named=True,
)
def see_within(context: Context, turns: Number, unit: str, text: str) -> None:
    """Stops at the first of the next turns that shows it, since the player's last command."""
    context.player.expect_text_within(turns, text, unit=unit)


@library_step(
    'within "{turns:Amount}" {unit:Turns} I see the pattern "{pattern:Pattern}"',
    'within "4" turns I see the pattern "Balm.*off"',
    named=True,
)
def see_pattern_within(context: Context, turns: Number, unit: str, pattern: re.Pattern[str]) -> None:
    context.player.expect_text_within(turns, pattern, unit=unit)


@library_step('I see "{text:Text}" on {unit:Turn} "{turn:Count}"', 'I see "worn off" on turn "3"', named=True)
def see_on_turn(context: Context, text: str, unit: str, turn: int) -> None:
    """Turns count from entering the game."""
    context.player.expect_text_on_turn(turn, text, unit=unit)


@library_step(
    'I do not see "{text:Text}" on {unit:Turn} "{turn:Count}"',
    'I do not see "worn off" on turn "2"',
    named=True,
)
def do_not_see_on_turn(context: Context, text: str, unit: str, turn: int) -> None:
    context.player.expect_text_on_turn(turn, text, seen=False, unit=unit)


@library_step(
    'I see the pattern "{pattern:Pattern}" on {unit:Turn} "{turn:Count}"',
    'I see the pattern "Balm.*off" on turn "3"',
    named=True,
)
def see_pattern_on_turn(context: Context, pattern: re.Pattern[str], unit: str, turn: int) -> None:
    context.player.expect_text_on_turn(turn, pattern, unit=unit)


@library_step(
    'I do not see the pattern "{pattern:Pattern}" on {unit:Turn} "{turn:Count}"',
    'I do not see the pattern "Balm.*off" on turn "2"',
    named=True,
)
def do_not_see_pattern_on_turn(context: Context, pattern: re.Pattern[str], unit: str, turn: int) -> None:
    context.player.expect_text_on_turn(turn, pattern, seen=False, unit=unit)


@library_step('I never see "{text:Text}"', 'I never see "You have been slain"', named=True)
def never_see(context: Context, text: str) -> None:
    """Covers the whole scenario, before this step and after it."""
    context.player.expect_never(text)


@library_step(
    'I never see the pattern "{pattern:Pattern}"', 'I never see the pattern "slain|died"', named=True
)
def never_see_pattern(context: Context, pattern: re.Pattern[str]) -> None:
    context.player.expect_never(pattern)


@library_step("I see {text:Sought} {times:Wanted} times", 'I see "worn off" "1" times', named=True)
def see_times(context: Context, text: Text, times: Wanted) -> None:
    """In the output since the player's last command. After a step that counts time, it waits for no more.

    For a pattern, write `I see the pattern "..." "3" times`.
    """
    context.player.expect_text_times(text, times)


@library_step(
    'typing "{command:Text}"{each:Pace} "{tries:Count}" times shows {text:Sought} {times:Wanted} times',
    'typing "say hi" "5" times shows "You say" between "4" and "6" times',
)
def typing_shows(
    context: Context, command: str, each: str | None, tries: int, text: Text, times: Wanted
) -> None:
    """As "I", paced as `I type ... until` is. For a pattern, write `shows the pattern "..."`."""
    context.player.expect_typing_shows(command, tries, text, times, each=each)


@library_step(
    'I remember "{pattern:Pattern}" as "{name:Text}"',
    r'I remember "The (\w+) spell" as "spell"',
    named=True,
    announce=lambda game, name, **_: world_of(game).to_remember.add(name),
)
def remember(context: Context, pattern: re.Pattern[str], name: str) -> None:
    """Waits as `I see` does. Then `{NAME}` in any later step stands for what its group held."""
    context.player.remember(pattern, name)
