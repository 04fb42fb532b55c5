from harness.report.text import first_difference
from harness.timeline import SECOND, Timeline, Turn
from tests.report.timelines import balm, visit_of


def run(*values):
    return Timeline(visits=[visit_of(values)])


def test_runs_that_differ_only_in_real_time_are_the_same():
    slow = balm()
    slow.real_seconds = 9
    assert first_difference(balm(), slow) is None


def test_vitals_come_before_text_that_differs_earlier():
    a, b = run(16, 18, 20, 22), run(16, 18, 19, 21)
    b.visits[0].turns[0].text = "Version 2"
    difference = first_difference(a, b)
    assert (difference.kind, difference.turn) == ("vital", 2)
    assert difference.describe("old", "new") == "turn 2: HP is 20 in old and 19 in new"


def test_a_missing_reading_is_a_difference():
    assert (
        str(first_difference(run(1, 2), run(1, None)))
        == "turn 1: HP is 2 in the first and not read in the second"
    )


def test_differing_text_shows_the_first_line_that_differs():
    a, b = run(16, 18), run(16, 18)
    a.visits[0].turns[1].text = "Rain.\nYou hit.\n"
    b.visits[0].turns[1].text = "Rain.\nYou miss.\x07\n"
    assert first_difference(a, b).describe("old", "newer") == (
        'turn 1: the text differs\n  old:   "You hit."\n  newer: "You miss.\\x07"'
    )


def test_a_long_line_is_shown_where_it_differs():
    a, b = run(16), run(16)
    a.visits[0].turns[0].text = "x" * 500 + "hit"
    b.visits[0].turns[0].text = "x" * 500 + "miss"
    assert first_difference(a, b).b == '"...' + "x" * 40 + 'miss"'


def test_a_run_that_stopped_early_differs_in_length():
    short = run(16, 18)
    short.visits[0].turns.append(Turn(2))
    difference = first_difference(short, run(16, 18, 20))
    assert difference.describe("a", "b") == "the number of turns is 1 in a and 2 in b"


def test_the_verdict_counts_when_the_turns_agree():
    difference = first_difference(balm(), balm(fails=False))
    assert difference.describe("a", "b") == 'the verdict is "failed" in a and "passed" in b'


def test_with_several_players_the_earliest_in_game_time_is_named():
    a = Timeline(visits=[visit_of([1, 2]), visit_of([5, 5, 5], player="Bo")])
    b = Timeline(visits=[visit_of([1, 3]), visit_of([5, 5, 6], player="Bo")])
    a.visits[0].turns[1].ended_at = 60 * SECOND
    assert first_difference(a, b).describe("a", "b") == "Bo, turn 2: HP is 5 in a and 6 in b"
