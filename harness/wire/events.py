"""What a server's bytes amount to."""

from collections.abc import Mapping
from dataclasses import dataclass

from harness.values import Value, as_value


@dataclass(frozen=True, slots=True)
class Text:
    plain: str  # no escape codes, and "\n" for every kind of line end
    raw: str  # decoded, and otherwise as it was sent


@dataclass(frozen=True, slots=True)
class Reading:
    values: dict[str, Value]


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
    """Numbers become numbers however they were sent, and absent vitals are left out."""
    present = ((name, value) for name, value in values.items() if value is not None)
    return Reading({name: as_value(v if isinstance(v, float) else str(v)) for name, v in present})
