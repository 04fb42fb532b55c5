"""What a server's bytes amount to."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

_WHOLE_NUMBER = re.compile(r"\s*[-+]?[0-9]{1,100}\s*", re.ASCII)


@dataclass(frozen=True, slots=True)
class Text:
    plain: str  # no escape codes, and "\n" for every kind of line end
    raw: str  # decoded, and otherwise as it was sent


@dataclass(frozen=True, slots=True)
class Reading:
    values: dict[str, int | str]


@dataclass(frozen=True, slots=True)
class VitalsLost:
    reason: str  # why earlier readings no longer hold; it completes "HP is unknown, because"


@dataclass(frozen=True, slots=True)
class Marker:
    """The profile's turn.marker matched."""


@dataclass(frozen=True, slots=True)
class GoAhead:
    """Telnet's GA or EOR: the end of a prompt."""


@dataclass(frozen=True, slots=True)
class Gmcp:
    package: str
    data: object


Event = Text | Reading | VitalsLost | Marker | GoAhead | Gmcp


def reading_of(values: Mapping[str, object]) -> Reading:
    """Whole numbers become int however they were sent, and absent vitals are left out."""
    return Reading({name: _vital(value) for name, value in values.items() if value is not None})


def _vital(value: object) -> int | str:
    if isinstance(value, float) and value.is_integer():
        return int(value)
    text = str(value)
    return int(text) if _WHOLE_NUMBER.fullmatch(text) else text
