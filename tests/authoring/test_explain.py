import re

from tests.authoring.support import BALM, balm_steps, without_pattern

TABLE = """\
  turn  HP  change  cause
     0  16          balm +10, balm +5
     1  18      +2  balm +2
     2  20      +2  balm +1, third round +1
     3  22      +2  balm catch-up +2
     4  22
     5  23      +1  third round +1
     6  23
     7  23
     8  24      +1  third round +1
"""


def test_turn_3_of_the_balm_is_put_down_to_the_catch_up(project):
    project.scenarios({"Balm": balm_steps(BALM), "Another": balm_steps([1])})
    result = project.cli("explain", "features/test.feature:3")
    assert (result.code, result.out) == (0, f"Balm (features/test.feature:3): passed\n\n{TABLE}")


def test_without_its_log_pattern_the_catch_up_is_unexplained(project):
    project.scenarios({"Balm": balm_steps(BALM[:4])})
    result = project.cli(
        "explain", "features/test.feature:3", "--profile", without_pattern(project, "balm catch-up")
    )
    assert result.code == 0
    assert re.sub(r"\S+ \d\d:\d\d:\d\d:", "DATE:", result.out).endswith("""\
     2  20      +2  balm +1, third round +1
     3  22      +2  unexplained +2
                    text: Hits       : 22/30
                    text: Hits Taken : 8
                    text: The Balm spell has worn off.
                    log:  DATE: {Hits} round 3: Ann_name balm catch-up +2 = 22
""")


def test_a_failing_scenario_is_shown_to_its_end(project):
    project.scenarios({"Balm": balm_steps([16, 18, 20, 20, 22, 23, 23, 23, 24])})
    result = project.cli("explain", "features/test.feature:3")
    marked = TABLE.replace("catch-up +2", "catch-up +2        <- expected 20")
    headline = "HP after turn 3 is 22, expected 20. It was 20 one turn earlier."
    assert (result.code, result.out) == (
        1,
        f"Balm (features/test.feature:3): failed\n\n{headline}\n\n{marked}",
    )


def test_a_scenario_that_cannot_run_says_why(project):
    project.scenarios({"Balm": balm_steps(BALM).replace("minimal", "minimul")})
    result = project.cli("explain", "features/test.feature:3")
    assert result.code == 2
    assert 'Did you mean "minimal"?' in result.out
