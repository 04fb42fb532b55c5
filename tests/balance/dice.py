"""Dice with known odds, and their rolls as the runs of a sweep."""

from harness.gherkin.scenarios import Scenario
from harness.timeline import Measured
from harness.tools.balance.figures import Sample, Series

SCENARIO = Scenario("a.feature", 2, "a.feature:2", "Dice")


def two_dice(random):
    return random.randint(1, 6) + random.randint(1, 6)


def tries_for_a_six(random):
    return 1 if random.randint(1, 6) == 6 else 1 + tries_for_a_six(random)


def with_criticals(random):
    return random.randint(1, 6) * (3 if random.random() < 0.1 else 1)


def mostly_alike(random):
    return 10 + 10 * (random.random() < 0.03)


MEANS = {two_dice: 7, tries_for_a_six: 6, with_criticals: 4.2, mostly_alike: 10.3}


def samples(values, measures=("x",)):
    """A row of values for each run, or one value. None is a run that gave none."""
    rows = (value if isinstance(value, tuple) else (value,) for value in values)
    return [
        Sample(
            seed,
            "passed",
            {name: Measured(each, "Lost.") for name, each in zip(measures, row, strict=True)},
            digest=b"%d" % seed,
        )
        for seed, row in enumerate(rows, 1)
    ]


def verdicts(given):
    return [Sample(seed, verdict, {}) for seed, verdict in enumerate(given, 1)]


def sides(old, new, measures=("x",)):
    return Series(SCENARIO, measures, samples(old, measures), "old"), Series(
        SCENARIO, measures, samples(new, measures), "new"
    )
