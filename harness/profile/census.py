"""The section on `mud-harness census`. docs/searching.md describes its keys."""

import re
from dataclasses import dataclass, field

from harness.profile.building import require_positive


@dataclass(frozen=True)
class Census:
    worn_off: re.Pattern[str] | None = None  # the message that any effect may show when it ends

    # For the default probe.
    fields: dict[str, int | str] = field(default_factory=dict)
    amount: int = 4
    duration: int = 4
    turns: int = 6

    def __post_init__(self) -> None:
        require_positive(self, "duration", "turns")
