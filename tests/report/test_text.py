import pytest

from harness.report.text import explain, label, mismatch, table
from harness.timeline import Check, LogLine, Timeline, Turn
from tests.report.timelines import BALM_CAUSES, awkward, balm, expect, visit_of


def opening(visit, **options):
    return mismatch(visit, visit.checks, ["hp"], **options).partition("\n\n")[0]


@pytest.mark.parametrize(("vital", "shown"), [("hp", "HP"), ("max_hp", "max HP"), ("stamina", "stamina")])
def test_vitals_are_named_as_people_write_them(vital, shown):
    assert label(vital) == shown


def test_a_failure_shows_the_value_the_hint_and_every_cause():
    assert balm().message == (
        "HP after turn 3 is 22, expected 20. It was 20 one turn earlier.\n"
        "\n"
        "  turn  HP  change  cause\n"
        "     0  16          balm +10, balm +5\n"
        "     1  18      +2  balm +2\n"
        "     2  20      +2  balm +1, third round +1\n"
        "     3  22      +2  balm catch-up +2        <- expected 20"
    )


def test_the_unexplained_part_of_a_change_comes_with_its_text_and_log():
    visit = visit_of([16, 19], {1: [("balm", 1)]})
    visit.turns[1].commands = ["rest"]
    visit.turns[1].log = [LogLine(0, "output", "catch-up 2")]
    assert table(visit, "hp", ["hp"]) == (
        "  turn  HP  change  cause\n"
        "     0  16\n"
        "     1  19      +3  balm +1, unexplained +2\n"
        "                    sent: rest\n"
        "                    text: HP: 19/30>\n"
        "                    log:  catch-up 2"
    )


def test_a_logged_change_that_never_showed_is_unexplained():
    assert "balm +2, unexplained -2" in table(visit_of([30, 30], {1: [("balm", 2)]}), "hp", ["hp"])


def test_without_patterns_only_turns_that_changed_show_their_lines():
    visit = visit_of([16, 16, 18])
    expect(visit, 2, 17)
    assert table(visit, "hp", []) == (
        "  turn  HP  change\n"
        "     0  16\n"
        "     1  16\n"
        "     2  18      +2  <- expected 17\n"
        "                    text: HP: 18/30>"
    )


def test_causes_on_a_turn_with_no_reading_count_toward_the_next_reading():
    visit = visit_of([16, None, 19], {1: [("balm", 2)], 2: [("regen", 1)]})
    assert table(visit, "hp", ["hp"]).splitlines()[2:] == [
        "     1   -          balm +2",
        "     2  19      +3  regen +1",
    ]


def test_a_full_screen_shows_only_its_new_text_and_no_map():
    visit = visit_of([16, 18])
    visit.turns[0].raw = "\x1b[2J\x1b[3;6H. \x1b[23;1HHits: 16\x1b[24;1HStamina: 10"
    visit.turns[1].raw = "\x1b[2J\x1b[3;6H[]\x1b[12;1H\x1b[1mYou heal.\x1b[23;1HHits: 18\x1b[24;1HStamina: 10"
    lines = [line.strip() for line in table(visit, "hp", []).splitlines()[3:]]
    assert lines == ["text: You heal.", "text: Hits: 18"]


def test_a_flood_of_text_is_cut_short():
    visit = visit_of([16, 18])
    visit.turns[1].text = ("x" * 500 + "\n") * 40
    lines = [line.strip() for line in table(visit, "hp", []).splitlines()[3:]]
    assert lines == ["text: " + "x" * 100 + "..."] * 5 + ["text: ... and 35 more lines"]


@pytest.mark.parametrize(
    ("wanted", "expected", "text"),
    [
        ("25", 25, "expected 25."),
        ("-2", -2, "expected -2."),
        ("20", 20, "expected 20. It was 20 one turn later."),
        ("at least 20", None, "expected at least 20."),
        ("+3", 19, "expected a change of +3. It changed by +2."),
        ("-2", 14, "expected a change of -2. It changed by +2."),
        ("?", None, 'not recorded yet.\nRun `mud-harness record` on the feature file to fill in each "?".'),
    ],
)
def test_each_kind_of_expectation_has_its_wording(wanted, expected, text):
    visit = visit_of([16, 18, 20])
    visit.checks.append(Check(1, "hp", wanted, expected, 18, False))
    assert opening(visit) == f"HP after turn 1 is 18, {text}"


@pytest.mark.parametrize(("expected", "last_turn"), [(20, "2"), (25, "1")])
def test_the_turn_after_a_failure_is_shown_only_if_the_value_came_then(expected, last_turn):
    visit = visit_of([16, 18, 20, 22], BALM_CAUSES)
    text = mismatch(visit, [expect(visit, 1, expected)], ["hp"])
    assert text.splitlines()[-1].split()[0] == last_turn


def test_the_last_turn_is_not_taken_to_come_before_the_first():
    visit = visit_of([16, 18, 20])
    expect(visit, 0, 20)
    assert opening(visit) == "HP after turn 0 is 16, expected 20."


def test_a_turn_in_progress_is_called_now():
    visit = visit_of([16, 18], {1: [("potion", 2)]})
    visit.turns[1].ended_at = None
    assert mismatch(visit, [expect(visit, 1, 19)], ["hp"]) == (
        "HP is now 18, expected 19.\n"
        "\n"
        "  turn  HP  change  cause\n"
        "     0  16\n"
        "   now  18      +2  potion +2 <- expected 19"
    )


def test_a_turn_that_has_only_begun_gets_no_row():
    visit = visit_of([16])
    visit.turns.append(Turn(1))
    assert table(visit, "hp", []) == "  turn  HP  change\n     0  16"


def test_a_value_read_in_mid_turn_is_told_apart_from_the_last_one():
    visit = visit_of([16, 19], {1: [("balm", 3)]})
    text = mismatch(visit, [Check(1, "hp", "19", 19, 17, False)], ["hp"])
    assert text.startswith("HP during turn 1 is 17, expected 19. It was 19 later in that turn.\n")
    assert text.endswith("     1  19      +3  balm +3 <- 17 in mid-turn, expected 19")


@pytest.mark.parametrize(
    ("expected", "last_line"),
    [
        ([12, 15, 19, 24], "The whole sequence is shifted: each expected HP came one turn later."),
        (
            [10, 10, 12, 15],
            "From turn 1 on, the sequence is shifted: each expected HP came one turn earlier.",
        ),
        ([9, 11, 14, 18], "The whole sequence is shifted: each HP is 1 above the expected one."),
        ([12, 15, 19, 99], "HP after turn 3 is 19, expected 99."),
    ],
)
def test_a_shifted_sequence_is_named_only_if_every_check_fits(expected, last_line):
    visit = visit_of([10, 12, 15, 19, 24])
    for turn, hp in enumerate(expected):
        expect(visit, turn, hp)
    assert opening(visit).splitlines()[-1] == last_line


def test_a_long_visit_is_cut_in_a_failure_and_whole_in_explain():
    visit = visit_of([16] * 1000)
    expect(visit, 999, 16)
    text = mismatch(visit, [expect(visit, 500, 17)], ["hp"])
    assert [line.split()[0] for line in text.splitlines()[3:]] == ["...", *map(str, range(495, 503)), "..."]
    assert "   ...  495 turns not shown" in text
    assert text.endswith("   ...  497 turns not shown")
    assert len(explain(Timeline(visits=[visit])).splitlines()) == 1003


def test_a_thousand_failed_checks_make_a_short_failure():
    visit = visit_of([16] * 1000)
    checks = [expect(visit, turn, 100 + turn) for turn in range(1000)]
    text = mismatch(visit, checks, ["hp"])
    assert "... and 988 more checks." in text
    assert len(text.splitlines()) < 40


def test_the_player_is_named_on_request():
    assert opening(balm().visits[0], named=True).startswith("Ann's HP after turn 3 is 22")


def test_explain_gives_the_verdict_and_the_table_once():
    timeline = balm()
    assert (
        explain(timeline)
        == f"Balm limited by duration (features/balm.feature:5): failed\n\n{timeline.message}"
    )


def test_explain_names_the_players_of_several_visits():
    visits = [visit_of([16], BALM_CAUSES, player) for player in ("Ann", "Bo", "Ann")]
    headings = [line for line in explain(Timeline(visits=visits)).splitlines() if line.endswith(":")]
    assert headings == ["Ann:", "Bo:", "Ann, login 2:"]


def test_control_characters_never_reach_the_terminal():
    timeline = awkward()
    visit = timeline.visits[0]
    text = explain(timeline) + mismatch(visit, visit.checks, [], named=True)
    assert text.replace("\n", "").isprintable()
    assert r"\x00\x07\x1b[2J\x9b \xff \ud800 \uffff Zoë 🐉" in text
