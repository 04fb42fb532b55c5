"""One full redraw of a 25-row screen."""

from __future__ import annotations

from functools import lru_cache

from refserver import meadow
from refserver.character import SIGHT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from refserver.character import Character

CLEAR = "\x1b[2J\x1b[1;1f"
CENTRE_ROW, CENTRE_COLUMN = 6, 12
HANDS = "".join(
    f"\x1b[{row};1H{' ' * 29}\x1b[{row};1H \x1b[1;32m{hand:<12}\x1b[0m"
    for row, hand in ((23, "R"), (24, "L"))
)


def render(character: Character) -> str:
    messages = character.messages
    if "Blind" in character.effects:
        view, messages = "", [*messages[-9:], "You are blind!"]
    elif character.dungeon:
        view = _map(character.dungeon.tile, character.x, character.y)
    else:
        view = _meadow_map(character.x, character.y)
    text = "".join([f"{message}\n\r" for message in messages])
    return f"{CLEAR}{view}{HANDS}{_status(character)}\x1b[11;1H{text}\x1b[21;1H ->{_mood(character)}"


def _map(tile: Callable[[int, int], str], x: int, y: int) -> str:
    offsets = range(-SIGHT, SIGHT + 1)
    cells = [
        f"\x1b[{CENTRE_ROW + down};{CENTRE_COLUMN + 2 * right}H{tile(x + right, y + down)}"
        for down in offsets
        for right in offsets
    ]
    return f"{''.join(cells)}\x1b[{CENTRE_ROW};{CENTRE_COLUMN}H^"


@lru_cache(maxsize=256)
def _meadow_map(x: int, y: int) -> str:
    return _map(meadow.tile, x, y)


def _status(character: Character) -> str:
    status = (
        _field(23, 30, 6, f"Hits       : {character.hits}/{character.max_hits}    ")
        + _field(23, 60, 6, f"Hits Taken : {character.max_hits - character.hits}")
        + _field(25, 30, 5, f"Stamina    : {character.stamina}")
        + _field(24, 30, 8, f"Experience : {character.experience}  ")
    )
    if character.max_mana > 0:
        status += _field(24, 60, 6, f"Magic Points: {character.mana}")
    return status


def _field(row: int, column: int, blanks: int, text: str) -> str:
    """Blank out the old value, then write the label and the new one."""
    return f"\x1b[{row};{column + 12}H{' ' * blanks}\x1b[{row};{column}H\x1b[35m{text}\x1b[0m"


def _mood(character: Character) -> str:
    if character.stunned > 0:
        return " You are stunned!"
    if "Fear" in character.effects:
        return " You are scared!"
    return f" ({character.posture}) " if character.posture else ""
