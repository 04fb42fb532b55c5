import codecs
import os
import re
from textwrap import indent

import pytest

from tests.authoring.support import BALM, balm_steps
from tests.projects import BALM_START

START = indent(BALM_START, "    ")


def recorded(project, text, *arguments):
    """Records a file that marks each value as {before>after}, and requires it to end up as `after`."""
    before, after = (re.sub(r"\{([^{}>]*)>([^{}]*)\}", rf"\{side}", text) for side in (1, 2))
    file = project.path / "features/test.feature"
    file.write_text(before, encoding="utf-8")
    result = project.cli("record", *(arguments or ["features"]))
    assert file.read_text(encoding="utf-8") == after, result
    return result


def problems(result):
    return [
        line.removeprefix("features/test.feature:")
        for line in result.out.splitlines()
        if line.startswith("features/")
    ]


def test_nine_unknowns_become_the_balm_sequence_and_nothing_else_changes(project):
    file = project.scenarios({"Balm": balm_steps(BALM)})
    expected = file.read_bytes()
    project.scenarios({"Balm": balm_steps("?" * 9)})
    assert project.behave().code != 0
    result = project.cli("record", "features/test.feature")
    assert file.read_bytes() == expected
    assert result.code == 0
    assert '-    And after "0" turns I have a current HP of "?"\n' in result.out
    assert '+    And after "0" turns I have a current HP of "16"\n' in result.out
    assert result.out.endswith("Recorded 9 values and changed 1 file.\n")
    assert [path.name for path in file.parent.iterdir()] == ["test.feature"]


def test_encodings_line_ends_comments_and_curly_quotes_are_kept(project):
    def text(hp):
        check = f"Then\u00a0after \u201c1\u201d  turns I have a current hp of \u201c{hp}\u201d  "
        return f'# Zo\u00eb asks "?"\nFeature: F\n\n\tScenario: S\n{START}    {check}'

    forms = {
        "bom": lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
        "utf16": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
        "cp1252": lambda text: text.replace("\n", "\r\n", 3).encode("cp1252"),
    }
    for name, form in forms.items():
        (project.path / f"features/{name}.feature").write_bytes(form(text("?")))
    assert project.cli("record", "features").code == 0
    for name, form in forms.items():
        assert (project.path / f"features/{name}.feature").read_bytes() == form(text("18"))


def test_every_kind_of_expected_value_is_filled_and_other_question_marks_are_not(project):
    project.write(
        "steps/own.py",
        """\
        from harness.steps import step

        @step('HP is {hp:Wanted} once "{turns:Count}" turns have passed')
        def own(context, hp, turns):
            context.player.wait(turns)
            context.player.expect_vital("hp", hp)
        """,
    )
    result = recorded(
        project,
        f"""Feature: F
  Scenario: S
{START}    And I type "?"
    Then I have this timeline:
      | turn | HP          | max HP |
      | 0    | {{? >16}}          |     {{ ?>30}} |
      # a comment
      | 1    | at least 17 |        |
    And after "2" turns my HP has changed by "{{?>+4}}"
    And HP is "{{?>23}}" once "2" turns have passed
    And the query "SELECT '?' || count(*) FROM Player" returns "{{?>?1}}"
""",
    )
    assert result.code == 0


OUTLINE = """Feature: F
  Scenario Outline: S
    Given I use the "minimal" database
    And I add player and character "Ann"
    And I set the character's current HP to "<start>"
    And the server is started
    When I log on as "Ann"
    And I enter the game
%s
    Examples:
%s
"""


def test_an_outline_is_filled_in_its_examples_and_in_its_step_only_where_all_rows_agree(project):
    steps = """\
    Then I have a max HP of "{?>30}"
    And I have a current HP of "?"
    And after "2" turns I have a current HP of "<two>"
    And I have this timeline:
      | turn | HP     |
      | 5    | <five> |"""
    rows = """\
      | start | two | five |
      | 1     | {?>2}   | {?>3}    |
      | 9     | {? >10}  | {? >11}   |"""
    result = recorded(project, OUTLINE % (steps, rows))
    assert result.code == 2
    assert problems(result) == [
        '10: Not recorded. This value is shared, and the game gave "1" and "9". '
        "Give each use a value of its own."
    ]


def test_recording_one_row_asks_the_other_rows_about_shared_values_and_leaves_their_own(project):
    steps = """\
    Then I have a max HP of "{?>30}"
    And I have a current HP of "?"
    And after "2" turns I have a current HP of "<two>\""""
    rows = "      | start | two |\n      | 1     | {?>2}   |\n      | 9     | ?   |"
    assert recorded(project, OUTLINE % (steps, rows), "features/test.feature:14").code == 2


def test_a_cell_that_also_seeds_the_game_is_not_updated(project):
    steps = '    Then after "2" turns I have a current HP of "<start>"'
    result = recorded(project, OUTLINE % (steps, "      | start |\n      | 29    |"), "features", "--update")
    assert "also feeds something that is not an expected value" in result.out
    assert result.code == 2


def test_a_backgrounds_value_needs_every_scenario_to_pass_and_agree(project):
    text = f"""Feature: F
  Background:
{START}    Then I have a current HP of "%s"
  Scenario: One
    Then after "1" turns I have a current HP of "{{?>18}}"
  Scenario: Two
    Then I see "%s"
"""
    assert recorded(project, text % ("{?>16}", "Hits")).code == 0
    result = recorded(project, text % ("?", "a unicorn"))
    assert result.code == 1
    assert problems(result) == [
        "10: Not recorded. The scenario on line 13 shares this value, and gave none.",
        "13: It does not pass for another reason, so nothing in it was recorded.",
    ]


def test_wrong_values_are_rewritten_only_with_update_and_never_in_a_known_bug(project):
    text = f"""Feature: F
  Scenario: Wrong
{START}    Then I have a current HP of "%s"
    And after "1" turns I have a current HP of "{{?>18}}"
  @known-bug
  Scenario: Bug
{START}    Then I have a current HP of "99"
    And I have a max HP of "?"
"""
    bug = "22: Not recorded. This is tagged @known-bug, so the game's value may be the bug's."
    bug += " Write it yourself."
    result = recorded(project, text % "15")
    assert problems(result) == ['10: Not recorded. The game gave "16", not "15". --update rewrites it.', bug]
    assert result.code == 1
    result = recorded(project, text % "{15>16}", "features", "--update")
    assert (result.code, problems(result)) == (2, [bug])


def test_a_value_that_differs_between_the_runs_or_cannot_be_written_is_refused(project):
    result = recorded(
        project,
        f"""Feature: F
  Scenario: S
{START}    Then the query "SELECT random()" returns "?"
    And the query "SELECT 'a' || char(10) || 'b'" returns "?"
    And the query "SELECT char(34)" returns "?"
    And I have a current HP of "{{?>16}}"
""",
    )
    random, line_feed, quote = problems(result)
    assert random.startswith("10: Not recorded. The game gave") and random.endswith("on a second run.")
    assert (
        line_feed == '11: Not recorded. The game gave "a\\nb", which a step in this file (utf-8) cannot hold.'
    )
    assert quote.endswith("cannot hold.")
    assert result.code == 2


def test_update_does_not_take_another_value_of_a_projects_step_for_the_expected_one(project):
    project.write(
        "steps/own.py",
        """\
        from harness.steps import step

        @step('I am whole after saying "{words:Text}"')
        def own(context, words):
            context.player.type(f"say {words}")
            context.player.expect_vital("hp", 30)
        """,
    )
    text = f'Feature: F\n  Scenario: S\n{START}    Then I am whole after saying "hello"\n'
    result = recorded(project, text, "features", "--update")
    assert problems(result) == [
        '10: Not recorded. The game gave "16", and the step does not pass with it here.'
    ]


def test_annotating_again_replaces_its_own_comments(project):
    text = f"""Feature: F
  Scenario: S
{START}    # mine
%s    Then after "2" turns I have a current HP of "20"
%s    And after "1" turns I have a current HP of "22"
%s    And after "1" turns I have a current HP of "22"
"""
    first = (
        "    #> turn 0, HP: balm +10, balm +5\n"
        "    #> turn 1, HP: balm +2\n"
        "    #> turn 2, HP: balm +1, third round +1\n"
    )
    second = "    #> turn 3, HP: balm catch-up +2\n"
    file = project.write("features/test.feature", text % ("", "", "    #> turn 4, HP: out of date +1\n"))
    assert project.cli("record", "features", "--annotate").code == 0
    assert file.read_text() == text % (first, second, "")
    assert project.cli("record", "features", "--annotate").out == "No file changed.\n"


def test_a_file_that_is_edited_meanwhile_is_left_as_it_is(project):
    project.write(
        "steps/own.py",
        """\
        from pathlib import Path
        from harness.steps import step

        @step("somebody edits the file")
        def edit(context):
            Path("features/test.feature").write_text("Feature: Edited")
        """,
    )
    file = project.scenarios({"S": balm_steps("?") + "And somebody edits the file"})
    result = project.cli("record", "features")
    assert result.code == 2
    assert (
        result.out
        == "features/test.feature changed while its scenarios ran, so it was left as it is. Record again.\n"
    )
    assert file.read_text() == "Feature: Edited"


def test_a_read_only_file_is_not_rewritten(project):
    file = project.scenarios({"Balm": balm_steps("?" * 9)})
    file.chmod(0o444)
    before = file.read_bytes()
    result = project.cli("record", "features/test.feature")
    assert (result.code, file.read_bytes()) == (2, before) and "is read-only" in result.out, result


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can write to another's file in this way")
def test_a_recorded_file_keeps_its_owner(project):
    file = project.scenarios({"Balm": balm_steps("?" * 9)})
    os.chown(file, 12345, 54321)
    assert project.cli("record", "features/test.feature").code == 0
    assert (file.stat().st_uid, file.stat().st_gid) == (12345, 54321)
