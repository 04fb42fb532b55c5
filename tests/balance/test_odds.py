"""The intervals and verdicts hold on dice with known odds. `pytest -s -m ""` prints the rates."""

from random import Random

import pytest

from harness.tools.balance.figures import Estimate, Figure
from harness.tools.balance.intervals import student
from harness.tools.balance.margin import Margin, batches
from harness.tools.balance.shifts import shifts_of
from tests.balance import dice
from tests.balance.dice import MEANS, samples, sides, verdicts

TRIALS = 1000
soak = pytest.mark.soak


def rate(trial):
    """Of trials that return true, in percent."""
    found = 100 * sum(trial(Random(seed)) for seed in range(TRIALS)) / TRIALS
    print(f" {found}%")
    return found


def holds(runs, truth, measure="x"):
    interval = Estimate.of(Figure(measure), runs).interval
    return interval is not None and interval[0] <= truth <= interval[1]


def results(old, new, measures=("x",)):
    return [shift.result for shift in shifts_of([sides(old, new, measures)])[1:]]


@pytest.mark.parametrize("roll", [dice.two_dice, dice.tries_for_a_six, dice.with_criticals])
def test_the_interval_holds_the_true_mean(roll):
    assert 93 <= rate(lambda random: holds(samples(roll(random) for _ in range(100)), MEANS[roll])) <= 97


@pytest.mark.parametrize("chance", [0.5, pytest.param(0.9, marks=soak)])
def test_the_interval_holds_the_true_share(chance):
    def trial(random):
        runs = verdicts("passed" if random.random() < chance else "failed" for _ in range(120))
        return holds(runs, 100 * chance, "passed")

    assert 93 <= rate(trial) <= 97


def swept_to(margin, roll, random):
    runs = []
    for batch in batches(range(2000)):
        runs += samples(roll(random) for _ in batch)
        if not Margin.parse(margin).unmet_by(["x"], runs):
            break
    return runs


@pytest.mark.parametrize(
    ("roll", "margin"),
    [
        (dice.two_dice, "0.4"),
        pytest.param(dice.tries_for_a_six, "10%", marks=soak),
        pytest.param(dice.with_criticals, "0.5", marks=soak),
        pytest.param(dice.mostly_alike, "0.5", marks=soak),
    ],
)
def test_the_interval_still_holds_when_the_sweep_stops_at_a_margin(roll, margin):
    assert 93 <= rate(lambda random: holds(swept_to(margin, roll, random), MEANS[roll])) <= 97


@pytest.mark.parametrize(
    ("values", "unmet"),
    [([5] * 500, True), ([5] * 498 + [6] * 2, True), ([5, 6] * 49, True), ([5, 6] * 50, False)],
    ids=["all alike", "nearly all alike", "too few", "enough"],
)
def test_no_margin_is_met_by_runs_that_say_little(values, unmet):
    assert bool(Margin.parse("100").unmet_by(["x"], samples(values))) == unmet


@pytest.mark.parametrize(("margin", "unmet"), [("0.1", False), ("0.09", True), ("2%", False), ("1%", True)])
def test_a_margin_is_an_amount_or_a_part_of_the_mean(margin, unmet):
    assert bool(Margin.parse(margin).unmet_by(["x"], samples([5, 6] * 50))) == unmet


def test_runs_that_could_not_tell_widen_a_share():
    estimate = Estimate.of(Figure("passed"), verdicts(["passed"] * 50 + ["could not tell"] * 50))
    assert (estimate.mean, *map(round, estimate.interval)) == (50, 40, 100)


@pytest.mark.parametrize(
    ("risk", "freedom", "table"),
    [(0.05, 9, 2.262), (0.05, 100, 1.984), (0.001, 9, 4.781), (0.0001, 9, 6.594)],
)
def test_students_t_matches_the_tables(risk, freedom, table):
    assert student(risk, freedom) == pytest.approx(table, rel=0.005)


@soak
def test_a_tenth_more_damage_is_noticed_though_the_builds_share_no_luck():
    def trial(random):
        old, new = ([dice.two_dice(random) * factor for _ in range(300)] for factor in (1, 1.1))
        return results(old, new) == ["moved"]

    assert rate(trial) >= 88


@pytest.mark.parametrize(
    ("roll", "seeds", "figures"),
    [
        (dice.two_dice, 10, 1),
        (dice.two_dice, 30, 5),
        pytest.param(dice.mostly_alike, 100, 1, marks=soak),
        pytest.param(dice.two_dice, 300, 1, marks=soak),
        pytest.param(dice.tries_for_a_six, 100, 1, marks=soak),
        pytest.param(dice.with_criticals, 100, 20, marks=soak),
    ],
)
def test_equal_builds_seldom_raise_an_alarm(roll, seeds, figures):
    names = [f"x{number}" for number in range(figures)]

    def trial(random):
        old, new = ([tuple(roll(random) for _ in names) for _ in range(seeds)] for _ in range(2))
        return "moved" in results(old, new, names)

    assert rate(trial) <= 7


@pytest.mark.parametrize(
    ("new", "result"),
    [
        ([1, 2] * 50, "same"),
        ([2, 3] * 50, "moved"),
        ([2, 3] * 3 + [1, 2] * 47, "moved"),
        ([2, 3] * 2 + [1, 2] * 48, "could not tell"),
        ([2, 3, 0, 3] + [1, 2] * 48, "within chance"),
        ([None, 2] + [1, 2] * 49, "could not tell"),
        ([None, 3] + [2, 3] * 49, "moved"),
        ([None] * 91 + [9] * 9, "could not tell"),
    ],
)
def test_what_counts_as_moved(new, result):
    assert results([1, 2] * 50, new) == [result]


def test_a_figure_that_never_varies_says_nothing_about_chance():
    assert results([1] * 100, [2] * 100) == ["different"]


def test_too_few_seeds_for_so_many_figures_is_not_within_chance():
    names = [f"x{number}" for number in range(30)]
    old, new = ([(base + seed % 3,) * 30 for seed in range(10)] for base in (1, 100))
    assert set(results(old, new, names)) == {"could not tell"}
