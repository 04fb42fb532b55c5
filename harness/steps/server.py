"""The server"""

from harness.game import Game
from harness.steps.phrases import Context, library_step
from harness.values import Number


@library_step("the server is started", "the server is started")
def start(context: Context) -> None:
    """Also starts it again after it was stopped or killed."""
    context.game.start()


@library_step("the server is stopped", "the server is stopped", ends_server=True)
def stop(context: Context) -> None:
    """With SIGTERM, so that it can save."""
    context.game.stop()


@library_step("the server is killed", "the server is killed", ends_server=True)
def kill(context: Context) -> None:
    """With SIGKILL."""
    context.game.kill()


@library_step("the server is restarted", "the server is restarted", ends_server=True)
def restart(context: Context) -> None:
    """Stopped, then started on the same state. Players must log on again."""
    context.game.restart()


@library_step(
    'the server is down for "{turns:Amount}" {unit:Turns}',
    'the server is down for "3" days',
    ends_server=True,
)
def stay_down(context: Context, turns: Number, unit: str) -> None:
    """Stopped, then started again that much later. Players must log on again."""
    context.game.stay_down(turns, unit)


@library_step("the server is reloaded", "the server is reloaded", own_server=True, announce=Game.add_admin)
def reload(context: Context) -> None:
    """The admin types the profile's `admin.reload`, and the step ends when the game is back."""
    context.game.reload()


@library_step(
    'the server runs for "{turns:Amount}" {unit:Turns}', 'the server runs for "3" turns', own_server=True
)
def run(context: Context, turns: Number, unit: str) -> None:
    """Passes time whether or not anybody is logged on."""
    context.game.wait(turns, unit)


@library_step("the server crashes", "the server crashes", ends_server=True, announce=Game.allow_crash)
def crashes(context: Context) -> None:
    """Without this step, a crash fails the scenario."""
    context.game.expect_crash()
