"""Sets of seeds, as people write and read them."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from harness.errors import CouldNotTell

MOST_RUNS = 1_000_000
_MOST_LISTED = 8
_SEEDS = re.compile(r"(-?[0-9]{1,18})(?:\.\.(-?[0-9]{1,18}))?")


def parse_seeds(text: str) -> list[int]:
    """Reads `1..500`, `3,8,21` and mixtures of the two."""
    seeds: dict[int, None] = {}
    for part in text.split(","):
        match = _SEEDS.fullmatch(part.strip())
        if not match:
            raise CouldNotTell(
                f'--seeds takes whole numbers and ranges, like 1..500 or 3,8,21, not "{part}".'
            )
        first, last = int(match[1]), int(match[2] or match[1])
        if last < first:
            raise CouldNotTell(f"The range of seeds {part} is empty. Did you mean {last}..{first}?")
        require_room(len(seeds) + last - first + 1)
        seeds |= dict.fromkeys(range(first, last + 1))
    return list(seeds)


def require_room(runs: int) -> None:
    if runs > MOST_RUNS:
        raise CouldNotTell(f"That is {runs:,} runs, and a sweep makes at most {MOST_RUNS:,}. Split it.")


def seed_list(seeds: Iterable[int]) -> str:
    """As in "seeds 1..4, 9"."""
    ordered = sorted(set(seeds))
    return f"seed{'s' * (len(ordered) > 1)} {listed(_ranges(ordered))}"


def _ranges(numbers: Sequence[int]) -> list[str]:
    ranges = []
    for _, neighbours in groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0]):
        run = [str(number) for _, number in neighbours]
        ranges += [f"{run[0]}..{run[-1]}"] if len(run) > 2 else run
    return ranges


def listed(items: Sequence[str]) -> str:
    return ", ".join([*items[:_MOST_LISTED], *(["..."] if len(items) > _MOST_LISTED else [])])
