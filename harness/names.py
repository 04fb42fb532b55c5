"""Names as people type them: "max HP", "Max_HP" and "max-hp" are one name."""

import re
from collections.abc import Iterable
from functools import lru_cache

from harness.errors import CouldNotTell, did_you_mean

WORD = r"[^\W\d_]\w*"  # what may name a timer, a remembered value or a phrase's parameter


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    return re.sub(r"[\W_]+", "_", name.casefold()).strip("_")


def find(name: str, known: Iterable[str], kind: str) -> str:
    """The one of `known` that `name` stands for."""
    names = list(known)
    if name in names:
        return name
    folded = fold(name)
    for candidate in names:
        if fold(candidate) == folded:
            return candidate
    raise CouldNotTell(f'There is no {kind} "{name}".{did_you_mean(name, names)}')
