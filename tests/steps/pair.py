"""How a phrase is tested, and the steps that lead up to most of them."""

from dataclasses import dataclass
from pathlib import Path

GMCP_PROFILE = str(Path(__file__).with_name("gmcp.toml"))
WORLD_PROFILE = str(Path(__file__).with_name("world.toml"))

MINIMAL = 'I use the "minimal" database'
ADD_ANN = 'I add player and character "Ann"'
START = "the server is started"
LOG_ON = 'I log on as "Ann"'
ENTER = "I enter the game"
PLAY = (START, LOG_ON, ENTER)

ANN = (MINIMAL, ADD_ANN)
# HP by turn: 16 18 20 22 22 23. The balm wears off on turn 3.
BALM = (
    *ANN,
    'I set the character\'s HP to "1"',
    'I give the character a balm effect of "20" for "3" turns',
)
STARTED = (*BALM, START)
AT_MENU = (*STARTED, LOG_ON)
PLAYING = (*BALM, *PLAY)


def playing_with(effect, amount=4, turns=3):
    return (*ANN, f'I give the character a {effect} effect of "{amount}" for "{turns}" turns', *PLAY)


@dataclass(frozen=True)
class Pair:
    """A scenario in which a phrase's example passes, and one in which it, or a near miss, does not."""

    example: str  # its first line
    after: tuple  # the steps that make it true
    says: str  # part of the false scenario's message
    then: tuple = ()  # for an action: the steps that show its effect
    false_as: tuple = ("", "")  # a replacement in the example
    false_after: tuple | None = None
    false_then: tuple = ()  # for a step whose fault shows later: the steps up to the one that fails
    verdict: str = "failed"
    profile: str = "reference"


def refused(example, after, says, **rest):
    """A step that cannot be carried out says nothing about the game."""
    return Pair(example, after, says, verdict="could not tell", **rest)
