"""How far chance may have moved a mean or a share."""

import math
from collections.abc import Sequence
from statistics import NormalDist, fmean, stdev

RISK = 0.05
FEWEST_VALUES = 10  # for an interval

Interval = tuple[float, float]


def of_mean(values: Sequence[float]) -> Interval | None:
    """Student's, leaning towards the longer tail as in Willink (2005). A fight's length has one.

    Values that are all alike show nothing of how much they can vary, and get none.
    """
    if not _vary(values):
        return None
    count = len(values)
    mean, error = fmean(values), stdev(values) / math.sqrt(count)
    lean = _skewness(values) / (6 * math.sqrt(count))

    def leaning(t: float) -> float:
        return (math.cbrt(1 + 6 * lean * (t - lean)) - 1) / (2 * lean) if abs(lean) > 1e-6 else t

    t = student(RISK, count - 1)
    return mean - leaning(t) * error, mean - leaning(-t) * error


def of_difference(differences: Sequence[float], risk: float) -> Interval | None:
    """Student's as it is: between equal builds a difference is as likely as its opposite."""
    if not _vary(differences):
        return None
    count, mean = len(differences), fmean(differences)
    margin = student(risk, count - 1) * stdev(differences) / math.sqrt(count)
    return mean - margin, mean + margin


def of_share(hits: int, count: int) -> Interval:
    """Agresti and Coull's, which keeps a width when every run or none is a hit."""
    z = NormalDist().inv_cdf(1 - RISK / 2)
    padded = count + z**2
    middle = (hits + z**2 / 2) / padded
    margin = z * math.sqrt(middle * (1 - middle) / padded)
    return max(0, middle - margin), min(1, middle + margin)


def values_needed(values: Sequence[float]) -> int:
    """For the interval of their mean to be trusted: more when a few stand far out. It is Cochran's rule."""
    return math.ceil(28 + 25 * _skewness(values) ** 2)


def student(risk: float, freedom: int) -> float:
    """The t that is exceeded, on either side, with that chance. The standard library has only the normal.

    This is the Cornish-Fisher series, which is good to a part in 200 from 9 degrees of freedom.
    """
    z = NormalDist().inv_cdf(1 - risk / 2)
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return math.fsum(term / freedom**power for power, term in enumerate(terms))


def _vary(values: Sequence[float]) -> bool:
    return len(values) >= FEWEST_VALUES and min(values) < max(values)


def _skewness(values: Sequence[float]) -> float:
    count, mean, spread = len(values), fmean(values), stdev(values)
    return math.fsum(((value - mean) / spread) ** 3 for value in values) * count / ((count - 1) * (count - 2))
