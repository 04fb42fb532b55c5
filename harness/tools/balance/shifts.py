"""Whether a figure differs between two sides by more than chance."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

from harness.tools.balance import intervals
from harness.tools.balance.figures import TROUBLE, Figure, Series, figures_of
from harness.tools.balance.intervals import FEWEST_VALUES, RISK, Interval
from harness.tools.balance.measures import PASSED

Result = Literal["moved", "different", "could not tell", "within chance", "same"]


class Pairs:
    """A figure on both sides, seed by seed. Luck that the sides share then cancels out."""

    def __init__(self, figure: Figure, old: Series, new: Series) -> None:
        self.figure, self.sides = figure, (old, new)
        numbers = [
            (figure.number_in(before), figure.number_in(after))
            for before, after in zip(old.samples, new.samples, strict=True)
        ]
        whole = [(before, after) for before, after in numbers if before is not None and after is not None]
        self.old, self.new = [before for before, _ in whole], [after for _, after in whole]
        self.differences = [round(after - before, 9) for before, after in whole]
        self.differing = sum(map(bool, self.differences))
        self.left_out = len(numbers) - len(whole)

    @property
    def all_one_way(self) -> bool:
        return len({difference > 0 for difference in self.differences if difference}) == 1

    @property
    def never_varied(self) -> bool:
        return len({*self.old}) == len({*self.new}) == 1

    @property
    def never_passed(self) -> bool:
        return self.figure.measure == PASSED and not any(self.old + self.new)


@dataclass(frozen=True)
class Shift:
    pairs: Pairs
    result: Result
    amount: float | None
    interval: Interval | None
    risk: float  # its part of the risk of a false alarm


def shifts_of(sides: Sequence[tuple[Series, Series]]) -> list[Shift]:
    """Those that differ at all share one risk of a false alarm, as each is one more chance of it."""
    every = [
        Pairs(figure, old, new)
        for old, new in sides
        for figure in figures_of([PASSED, *_trouble(old, new), *old.measures], old.samples + new.samples)
    ]
    risk = RISK / max(1, sum(bool(pairs.differing) for pairs in every))
    return [_shift(pairs, risk) for pairs in every]


def _trouble(old: Series, new: Series) -> list[str]:
    """Where runs also fail in other ways, the share that passes can hide a new crash."""
    hidden = any(each.verdict == "failed" and not each.trouble for each in old.samples + new.samples)
    return [TROUBLE] if hidden and Pairs(Figure(TROUBLE), old, new).differing else []


def _shift(pairs: Pairs, risk: float) -> Shift:
    differences = pairs.differences
    amount = fmean(differences) if differences else None
    if len(differences) < FEWEST_VALUES or pairs.never_passed:
        return Shift(pairs, "could not tell", amount, None, risk)
    # So few may all go one way by luck, however small Student's formula makes the interval.
    enough_differ = 2 * 0.5**pairs.differing <= risk
    interval = intervals.of_difference(differences, risk) if enough_differ else None
    result: Result
    if enough_differ and (interval is None or not interval[0] <= 0 <= interval[1]):
        # It may be one throw, repeated, of dice that the seed does not reach.
        result = "different" if pairs.never_varied or any(s.is_one_run for s in pairs.sides) else "moved"
    elif pairs.left_out or pairs.all_one_way:  # The change may be in just those runs.
        result = "could not tell"
    else:
        result = "within chance" if pairs.differing else "same"
    return Shift(pairs, result, amount, interval, risk)
