from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from harness.timeline import SECOND


@dataclass(frozen=True)
class Finding:
    part: str
    result: Literal["ok", "not checked", "failed"]
    detail: str
    advice: str = ""
    # What to change in the profile: each key as "turn.seconds", with its value in TOML or None to remove it.
    keys: Mapping[str, str | None] = field(default_factory=dict)


def seconds(span: float) -> str:
    return f"{span / SECOND:.3g}"
