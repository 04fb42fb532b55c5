import re

import pytest

from tests.balance.conftest import ROLL, START


def compare(arena, variable, *flags, seeds="1..12", **options):
    return arena.cli("compare", "--seeds", seeds, "--new-env", variable, *flags, **options)


def test_a_tenth_more_damage_is_noticed_with_any_number_of_jobs(arena):
    arena.scenarios({"Roll": ROLL})
    one, two = (compare(arena, "ARENA_DAMAGE=1.1", "-m", "damage", "-j", n, "--csv", "r.csv") for n in "12")
    assert one == two
    assert re.search(r"  moved +12 .* \+0\.\d+ \(\+10\.0%\)  \+0\.\d+ to \+0\.\d+\n", one.out), one
    assert (one.code, "2 figures: 1 moved, 1 same." in one.out) == (1, True)
    old, new = (
        [float(run["damage"]) for run in arena.runs("r.csv") if run["side"] == s] for s in ("old", "new")
    )
    assert new == pytest.approx([1.1 * each for each in old])


def test_a_build_that_only_rolls_in_another_order_has_not_moved(arena):
    arena.write("features/a.feature", f"Feature: A\nScenario Outline: Roll\n{ROLL}Examples:\n|die|\n|6|")
    result = compare(arena, "ARENA_WASTE=1", "-m", "damage")
    assert result.out.startswith("Roll: die 6 (features/a.feature:10)\n"), result
    assert (result.code, "2 figures: 1 within chance, 1 same." in result.out) == (0, True), result


@pytest.mark.soak
def test_a_crash_on_the_high_rolls_is_not_taken_for_no_change(arena):
    arena.scenarios({"Roll": ROLL})
    result = compare(arena, "ARENA_CRASH=1", "-m", "damage", seeds="1..16")
    sixes = [run["seed"] for run in arena.runs() if run["damage"] == "6"]
    assert re.search(rf"  could not tell +{16 - len(sixes)} of 16 ", result.out), result
    assert f"Runs that gave no value: 0 in old and {len(sixes)} in new." in result.out
    assert re.search(rf"{len(sixes)} failed in new: .*\n    seed {sixes[0]}: The server exited", result.out)
    assert result.code == 2


def test_a_crash_in_place_of_a_failed_check_is_not_the_same(arena):
    arena.scenarios({"Low": START + 'And I type "roll"\nThen I see the pattern "roll [1-5]"'})
    result = compare(arena, "ARENA_CRASH=1", seeds="1..10")
    assert (result.code, "2 figures: 1 could not tell, 1 same." in result.out) == (2, True), result
    assert re.search(r"crashes and errors .*\n  could not tell +10 +0\.0% +10\.0% ", result.out), result


def test_a_side_that_cannot_run_is_not_said_to_lack_dice(arena):
    arena.scenarios({"Roll": ROLL})
    result = arena.cli("compare", "--old", "gone.toml", "--new", "none.toml", "--seeds", "1..10")
    assert (result.code, "neither bundled" in result.out, "same run" in result.out) == (2, True, False)


@pytest.mark.soak
def test_a_scenario_that_never_passes_is_not_the_same(arena):
    arena.scenarios({"Broken": START + 'Then I have a HP of "1"'})
    result = compare(arena, "ARENA_WASTE=1")
    assert (result.code, "No run passed on either side." in result.out) == (2, True), result


def test_dice_that_the_seed_misses_are_not_taken_for_more_than_chance(arena):
    arena.scenarios({"Roll": ROLL})
    result = compare(arena, "ARENA_WASTE=1", "-m", "damage", seeds="1..10", env={"ARENA_SEED": "1"})
    assert (result.code, "2 figures: 1 different, 1 same." in result.out) == (1, True), result
    assert "new: Every seed gave the same run, so these figures say nothing about chance." in result.out


def test_each_side_is_measured_by_its_own_profile(arena):
    arena.scenarios({"Fight": START + 'And I type "kill dagger"\nThen I see "dies"'})
    profile = (arena.path / "arena.toml").read_text().replace("P<max_hp>", "P<most>")
    arena.write("new.toml", profile)
    result = arena.cli("compare", "--new", "new.toml", "--seeds", "1..10", "-m", "max_hp")
    assert (result.code, "On the new side: Cannot measure max_hp." in result.out) == (2, True), result
