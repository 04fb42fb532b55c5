from dataclasses import dataclass, field
from typing import Literal

from harness.timeline import SECOND


@dataclass(frozen=True)
class Finding:
    part: str
    result: Literal["ok", "not checked", "failed"]
    detail: str
    advice: str = ""
    keys: dict[str, str] = field(
        default_factory=dict
    )  # to set in the profile, as "turn.seconds" and its TOML


def seconds(span: float) -> str:
    return f"{span / SECOND:.3g}"
