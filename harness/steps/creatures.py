"""Other creatures and GMCP"""

from harness.game import Wanted
from harness.steps.phrases import Context, library_step


@library_step(
    'the "{creature:Text}" has a {vital:Name} of {value:Wanted}', 'the "dummy" has a current HP of "100"'
)
def creature_number(context: Context, creature: str, vital: str, value: Wanted) -> None:
    """One of the profile's `[creatures]`, as "I" see it."""
    context.player.expect_creature(creature, vital, value)


@library_step(
    'my GMCP value "{path:Text}" is {value:Wanted}', 'my GMCP value "Char.Vitals.hp" is "16"', named=True
)
def gmcp_value(context: Context, path: str, value: Wanted) -> None:
    """The last that came. The path is a package's name, then keys or list positions."""
    context.player.expect_gmcp(path, value)
