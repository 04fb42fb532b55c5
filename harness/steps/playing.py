"""Playing"""

from harness.game import Game
from harness.game.player import Text
from harness.steps.phrases import Context, library_step
from harness.values import Number


@library_step('I log on as "{name:Text}"', 'I log on as "Ann"')
def log_on_as(context: Context, name: str) -> None:
    """From here on, that player is "I"."""
    context.player = context.game.log_on(name)


@library_step(
    'I log on as "{name:Text}" with the password "{password:Text}"',
    'I log on as "Ann" with the password "harness-pw-7391"',
)
def log_on_with_password(context: Context, name: str, password: str) -> None:
    context.player = context.game.log_on(name, password)


@library_step("the admin logs on", "the admin logs on", announce=Game.add_admin)
def admin_logs_on(context: Context) -> None:
    """And enters the game. Any other step about the admin does that first, which takes game time."""
    context.game.admin()


@library_step("I log on", "I log on", named=True)
def log_on(context: Context) -> None:
    """As the same player again, or at first as the character added last."""
    context.player.log_on()


@library_step("I connect", "I connect", named=True)
def connect(context: Context) -> None:
    """Answers nothing, so that `I type` and `I see` can try the login dialogue."""
    context.player.connect()


@library_step(
    'I create the account "{name:Text}" with the character "{character:Text}"',
    'I create the account "newcomer" with the character "Newcomer"',
)
def create_account(context: Context, name: str, character: str) -> None:
    """Plays the profile's `login.create`, and leaves the player logged on."""
    context.player = context.game.player(name)
    context.player.create_account(character)


@library_step("I create a random account and character", "I create a random account and character")
def create_random_account(context: Context) -> None:
    create_account(context, context.game.random_name(), context.game.random_name())


@library_step("I enter the game", "I enter the game", named=True)
def enter_game(context: Context) -> None:
    """The first reading after this is turn 0."""
    context.player.enter_game()


@library_step('I type "{command:Text}"', 'I type "look"', named=True)
def type_command(context: Context, command: str) -> None:
    context.player.type(command)


@library_step(
    'I type "{command:Text}"{each:Pace} until I see {text:Sought}{tries:Tries}',
    'I type "north" until I see "worn off"',
    named=True,
)
def type_until(context: Context, command: str, each: str | None, text: Text, tries: int | None) -> None:
    """Each try waits until the last has run and, with `each round` or another unit, for that long too.

    It fails after `turn.tries` tries, unless the step ends like this: `, at most "50" times`.
    For a pattern, write `until I see the pattern "..."`.
    """
    context.player.type_until(command, text, tries=tries, each=each)


@library_step('I wait "{turns:Amount}" {unit:Turns}', 'I wait "2" turns', named=True)
def wait(context: Context, turns: Number, unit: str) -> None:
    context.player.wait(turns, unit)


@library_step("I log off", "I log off", named=True)
def log_off(context: Context) -> None:
    """Waits for every command to run, plays the profile's `login.log_off`, and hangs up."""
    context.player.log_off()


@library_step("I drop the connection", "I drop the connection", named=True)
def drop_connection(context: Context) -> None:
    """With a TCP reset, and at once, even if the player's own commands are still queued."""
    context.player.drop_connection()


@library_step("I am disconnected", "I am disconnected", named=True)
def am_disconnected(context: Context) -> None:
    """Waits for the server to close the connection. It is "could not tell" once the player has hung up."""
    context.player.expect_disconnected()
