import pytest

from tests.authoring.support import BALM, balm_steps, without_pattern
from tests.projects import BALM_START

LATE_REGEN = ("--new-env", "REFSERVER_FAULT=late-regen")
TURN_2 = """\
  turn 2: HP is 20 in old and 19 in new
    old: balm +1, third round +1
    new: balm +1
"""


def test_the_late_regen_fault_shows_on_turn_2_whatever_the_steps_expect(project):
    wrong_first = 'Then I have a current HP of at least "99"\nAnd I do not see "Hits"\nAnd I wait "4" turns'
    project.scenarios(
        {"Balm": balm_steps(BALM), "Wrong": BALM_START + wrong_first, "Short": balm_steps(BALM[:2])}
    )
    result = project.cli("compare", *LATE_REGEN)
    assert result.out == (
        f"Balm (features/test.feature:3)\n{TURN_2}\n"
        f"Wrong (features/test.feature:21)\n{TURN_2}\n"
        "3 scenarios: 2 different, 1 same.\n"
    )
    assert result.code == 1


def test_two_profiles_of_one_build_are_the_same(project):
    project.scenarios({"Balm": balm_steps(BALM)})
    result = project.cli("compare", "--old", "reference", "--new", without_pattern(project, "other"))
    assert (result.code, result.out) == (0, "1 scenario: 1 same.\n")


def test_a_variable_of_the_old_side_does_not_reach_the_new_one(project):
    project.scenarios({"Balm": balm_steps(BALM)})
    assert "turn 2: HP is 19 in old and 20 in new" in project.cli("compare", "--old-env", LATE_REGEN[1]).out


def test_text_that_differs_earlier_is_shown_before_the_first_vital(project):
    project.scenarios({"Balm": balm_steps(BALM)})
    lines = project.cli("compare", "--new", "seed=2", *LATE_REGEN).out.splitlines()
    assert (lines[1], lines[4]) == ("  turn 0: the text differs", TURN_2.splitlines()[0])


def test_a_difference_that_no_player_sees_is_found(project):
    project.write(
        "steps/own.py",
        """\
        import os
        from harness.steps import step

        @step("the build's number is 1")
        def number(context):
            context.game.expect_query_value(f"SELECT {os.environ.get('BUILD', 1)}", 1)

        @step("the build is called old")
        def name(context):
            context.game.expect_query(f"SELECT 'b{os.environ.get('BUILD', 1)}' AS name", [{"name": "old"}])
        """,
    )
    project.scenarios(
        {
            "Value": BALM_START + "Then the build's number is 1",
            "Rows": BALM_START + "Then the build is called old",
        }
    )
    result = project.cli("compare", "--new-env", "BUILD=2")
    assert "  the value for line 11 is 1 in old and 2 in new\n" in result.out
    assert "  it fails in both, in different ways\n" in result.out
    assert result.out.endswith("2 scenarios: 2 different.\n")


def test_a_side_that_cannot_start_is_neither_the_same_nor_different(project):
    project.scenarios({"Balm": balm_steps(BALM)})
    result = project.cli("compare", "--new-env", "REFSERVER_FAULT=no-such-fault")
    assert "Could not tell in new. The server exited" in result.out
    assert result.out.endswith("1 scenario: 1 could not tell.\n")
    assert result.code == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (
            ("--old", "reference", "--new", "reference"),
            "The two sides are alike. Tell them apart with --old, --new, --old-env or --new-env.\n",
        ),
        (
            ("--new", LATE_REGEN[1]),
            'There is no setting "REFSERVER_FAULT". For an environment variable, use --new-env.\n',
        ),
    ],
)
def test_sides_that_would_seem_the_same_by_mistake_are_refused(project, arguments, message):
    project.scenarios({"Balm": balm_steps(BALM)})
    result = project.cli("compare", *arguments)
    assert (result.code, result.out) == (2, message)


def test_a_full_screen_game_differs_by_a_row_of_its_screen(project):
    project.copy_feature("dungeon.feature")
    result = project.cli(
        "compare", "features/dungeon.feature", "--new-env", "REFSERVER_FAULT=hive-out-of-range"
    )
    _, heading, old, new = result.out.splitlines()[:4]
    assert heading.endswith("the text differs")
    assert len(old.split()) > 4 and old[9:] != new[9:]


def test_a_crash_on_one_side_is_a_difference(project):
    project.write(
        "game.toml",
        """\
        extends = "reference"
        [server]
        command = [
          "{python}", "{dir}/crashing.py", "--host", "{host}", "--port", "{port}",
          "--database", "{database_url}"
        ]
        """,
    )
    project.write(
        "crashing.py",
        """\
        import os, runpy, signal
        signal.signal(signal.SIGALRM, lambda *_: os._exit(3))
        signal.alarm(7)
        runpy.run_module("refserver", run_name="__main__")
        """,
    )
    project.scenarios({"Balm": balm_steps(BALM[:4]) + "And I log off\nAnd I log on"})
    result = project.cli("compare", "--new", "game.toml")
    assert result.code == 1
    assert result.out.splitlines()[1:4] == [
        '  the verdict is "passed" in old and "failed" in new',
        "    new: The server exited with status 3 on turn 2.",
        "",
    ]


def test_a_failure_that_cuts_one_side_short_is_a_difference(project):
    project.write(
        "steps/own.py",
        """\
        import os
        from harness.steps import step

        @step("I get in")
        def get_in(context):
            assert "LOCKED" not in os.environ
            context.game.log_on("Ann").enter_game()
        """,
    )
    project.scenarios({"S": BALM_START.partition("When")[0] + 'When I get in\nAnd I type "look"'})
    result = project.cli("compare", "--new-env", "LOCKED=1")
    assert result.code == 1
    assert 'the step on line 9 is "passed" in old and "failed" in new' in result.out
