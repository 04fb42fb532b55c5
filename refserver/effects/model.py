"""A kind of effect, and one effect on a character."""

from __future__ import annotations

from refserver.effects.names import NAMES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from refserver.character import Character

    Action = Callable[[Character, "Effect"], None]


def nothing(character: Character, effect: Effect) -> None:
    """The action of a kind that has none."""


class Kind:
    def __init__(self, ordinal: int, name: str) -> None:
        self.ordinal = ordinal
        self.name = name
        self.create: Action = nothing  # Lands twice when the effect is loaded from the database.
        self.create_once: Action = nothing
        self.tick: Action = nothing
        self.stop: Action = nothing
        self.silent = False

    @property
    def title(self) -> str:
        return self.name.replace("__", "'").replace("_", " ")


BY_ORDINAL = {ordinal: Kind(ordinal, name) for ordinal, name in enumerate(NAMES) if ordinal}
KINDS = {kind.name: kind for kind in BY_ORDINAL.values()}


class Effect:
    def __init__(self, kind: Kind, slot: int, amount: int, duration: int) -> None:
        self.kind = kind
        self.slot = slot
        self.amount = amount
        self.duration = duration  # In rounds; negative is permanent.
        self.stopped = False

    def replace_unless_weaker(self, amount: int, duration: int) -> None:
        if amount >= self.amount:
            self.amount, self.duration = amount, duration

    def stop(self, character: Character) -> None:
        self.stopped = True
        character.effects.pop(self.kind.name, None)
        self.kind.stop(character, self)
        if character.in_game and not self.kind.silent:
            character.tell(f"The {self.kind.title.removeprefix('The ')} spell has worn off.")
