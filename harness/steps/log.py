"""The server's log"""

import re

from harness.game import Game
from harness.steps.phrases import Context, library_step


@library_step('the server logs "{text:Text}"', 'the server logs "balm catch-up +2"')
def logs(context: Context, text: str) -> None:
    """In its output or log files, at any time in the scenario. Waits up to `turn.wait_turns` for it."""
    context.game.expect_log(text)


@library_step('the server logs the pattern "{pattern:Pattern}"', r'the server logs the pattern "balm \+\d+"')
def logs_pattern(context: Context, pattern: re.Pattern[str]) -> None:
    context.game.expect_log(pattern)


@library_step('the server has not logged "{text:Text}"', 'the server has not logged "acid"')
def has_not_logged(context: Context, text: str) -> None:
    context.game.expect_no_log(text)


@library_step(
    'the server logs the error "{text:Text}"', 'the server logs the error "caster"', announce=Game.allow_error
)
def logs_error(context: Context, text: str) -> None:
    """Without this step, a line that matches the profile's `log.errors` fails the scenario."""
    context.game.expect_error(text)


@library_step('the server never logs "{text:Text}"', 'the server never logs "acid"')
def never_logs(context: Context, text: str) -> None:
    """Covers the whole scenario, before this step and after it."""
    context.game.expect_never_logged(text)
