"""Files with which behave alone would exit 0, or stop at the first with a parser's message."""

import pytest

from tests.projects import Project
from tests.reading.support import SEED, feature, own_hooks, own_steps, reported

HP = 'I have a current HP of "99"'
GOOD = f"  Scenario: Good\n    {SEED}\n"
OUTLINE = 'Feature: F\n  Scenario Outline: O\n    Given I use the "<name>" database\n'
CHARACTERS = "Given I add these characters:"
TABLE = "      | name |\n      | minimal |\n"

# name: (the file, the line at fault, words of the message)
BROKEN = {
    "colon": (feature(f"Then: {HP}"), 3, 'Write "Then" and a space'),
    "swapped": (feature(f"Gvien {HP}\n{SEED}"), 3, 'Write "Given"'),
    "swapped-undefined": (feature(f"Wehn something odd happens\n{SEED}"), 3, 'Write "When"'),
    "dropped-letter": (feature(f"The {HP}"), 3, 'Write "Then"'),
    "glued": (feature(f"Then{HP}"), 3, 'Write "Then" and a space'),
    "no-keyword": (feature(f"{HP}\n{SEED}"), 3, "has no keyword"),
    "other-word": (feature(f"Assuming {HP}\n{SEED}"), 3, '"Assuming" is not a keyword'),
    "numbered": (feature(f"1. {SEED}"), 3, 'Remove "1."'),
    "bullet": (feature(f"\u2022 {SEED}"), 3, 'Remove "\u2022"'),
    "bullet-for-keyword": (feature(f"- I enter the game\n{SEED}"), 3, "has no keyword"),
    "bare-keyword": (feature(f"Given\n{SEED}"), 3, "has no step after it"),
    "glued-star": (feature(f"*{HP}\n{SEED}"), 3, 'a space after the "*"'),
    "after-doc-string": (feature(f'{SEED}\n"""\nx\n""" Then {HP}'), 6, "would be lost"),
    "row-without-bar": (f"{OUTLINE}    Examples:\n      absent |\n{TABLE}", 5, 'does not begin with "|"'),
    "background-name": (f"Feature: F\n  Background: {SEED}\n{GOOD}", 2, "taken for a name"),
    "later-step": (feature(f"{SEED}\nTehn {HP}"), 4, 'Write "Then"'),
    "later-prose": (feature(f"{SEED}\nThis is a remark"), 4, 'begin it with "#"'),
    "in-background": (f"Feature: F\n  Background:\n    Gvien {HP}\n{GOOD}", 3, 'Write "Given"'),
    "scenaro": (f"Feature: F\n  Scenaro: S\n    {SEED}\n    Then {HP}\n", 2, 'Write "Scenario:"'),
    "scenaro-later": (f"Feature: F\n{GOOD}  Scenaro: S\n    {SEED}\n", 4, 'Write "Scenario:"'),
    "scenaro-tagged": (f"Feature: F\n  @a\n  Scenaro: S\n    {SEED}\n", 3, 'Write "Scenario:"'),
    "lower-case": (f"Feature: F\n  scenario: S\n    {SEED}\n{GOOD}", 2, 'Write "Scenario:"'),
    "no-colon": (f"Feature: F\n  Scenario A balm\n    {SEED}\n{GOOD}", 2, 'Write "Scenario:"'),
    "numbered-scenario": (f"Feature: F\n  Scenario 1: S\n    {SEED}\n{GOOD}", 2, 'Write "Scenario:"'),
    "into-background": (f"Feature: F\n  Background:\n  Scenaro: S\n    {SEED}\n{GOOD}", 3, '"Scenario:"'),
    "spaced-colon": (f"Feature: F\n  Scenario : S\n    {SEED}\n{GOOD}", 2, 'Write "Scenario:"'),
    "backgound": (f"Feature: F\n  Backgound:\n    {SEED}\n{GOOD}", 2, 'Write "Background:"'),
    "late-background": (f"Feature: F\n{GOOD}  Background:\n    {SEED}\n", 4, "above its first scenario"),
    "exampels": (f"{OUTLINE}    Exampels:\n{TABLE}", 4, 'Write "Examples:"'),
    "outline-case": (
        f"{OUTLINE.replace('Outline', 'outline')}    Examples:\n{TABLE}",
        2,
        '"Scenario Outline:"',
    ),
    "featur": (f"Featur: F\n{GOOD}", 1, 'Write "Feature:"'),
    "no-heading": (f"Feature: F\n    {SEED}\n    Then {HP}\n{GOOD}", 2, "in no scenario"),
    "two-features": (f"Feature: F\n{GOOD}Feature: G\n{GOOD}", 4, "a file of its own"),
    "no-examples": (OUTLINE, 2, 'Add "Examples:"'),
    "no-table": (f"{OUTLINE}    Examples:\n", 4, "have no rows"),
    "no-rows": (f"{OUTLINE}    Examples:\n      | name |\n", 4, "have no rows"),
    "examples-in-background": (
        f"Feature: F\n  Background:\n    {SEED}\n    Examples:\n{TABLE}{GOOD}",
        4,
        "steps of a scenario",
    ),
    "step-in-examples": (f"{OUTLINE}    Examples:\n    Then {HP}\n{TABLE}", 5, "would never run"),
    "scenaro-in-examples": (f"{OUTLINE}    Examples:\n  Scenaro: S\n    When x\n{TABLE}", 5, '"Scenario:"'),
    "scenaro-described": (f"Feature: F\n  Scenaro: S\n    Prose.\n    When x\n{GOOD}", 2, '"Scenario:"'),
    "two-doc-strings": (feature(f'{SEED}\n"""\na\n"""\n```\nb\n```'), 7, "already has a doc string"),
    "two-tables": (feature(f'{SEED}\n| a |\n"""\n"""\n| b |\n| c |'), 7, "already has a table"),
    "doc-string-in-examples": (f'{OUTLINE}    Examples:\n{TABLE}"""\na\n"""', 7, "belongs to no step"),
    "two-open-doc-strings": (feature(f'{SEED}\n  """\nThen {HP}\n  """'), 5, "indented less"),
    "open-column": (f"{OUTLINE}    Examples:\n | name | hp\n | minimal | 1\n", 5, 'does not end with "|"'),
    "last-tag": (f"Feature: F\n{GOOD}  @slow\n", 4, "the file ends here"),
    "tagged-step": (feature(f"{SEED}\n@slow\nThen {HP}"), 5, "Tags belong above a heading"),
    "bad-second-tag": (f"Feature: F\n  @a\n  @slow one\n{GOOD}", 3, 'Begin each with "@"'),
    "placeholder": (
        f'{OUTLINE}    Then I do not see "<nmae>"\n    Examples:\n{TABLE}',
        4,
        '<nmae> is no column of the examples on line 5. Did you mean "name"?',
    ),
    "column-twice": (f"{OUTLINE}    Examples:\n | name | name |\n | a | b |\n", 4, '"name" twice'),
    "open-row": (f"{OUTLINE}    Examples:\n | name |\n | minimal\n", 6, 'does not end with "|"'),
    "open-column-of-a-step": (
        feature(f"{CHARACTERS}\n| name | HP\n| Ann | 1"),
        3,
        "line 4 does not end with",
    ),
    "open-heading-of-a-step": (feature("Given a crew\n| name | HP\n| Ann | 1 |"), 4, 'does not end with "|"'),
    "open-row-of-a-step": (feature("Given a crew\n| name | HP |\n| Ann | 1"), 5, 'does not end with "|"'),
    "no-examples-for-a-table": (
        f"Feature: F\n  Scenario Outline: O\n    {CHARACTERS}\n| name |\n| <name> |",
        2,
        'Add "Examples:"',
    ),
    "long-row": (f"{OUTLINE}    Examples:\n{TABLE} | a | b |\n", 7, "as the first"),
    "no-steps": (f"Feature: F\n  Background:\n    {SEED}\n  Scenario: S\n{GOOD}", 4, "has no steps"),
    "no-scenario": ("Feature: F\n  To do.\n", 1, "has no scenario"),
    "empty-rule": (f"Feature: F\n{GOOD}  Rule: R\n", 4, "rule has no scenario"),
    "empty": ("", 1, "no feature in it"),
    "only-comments": (f"# Feature: F\n# {SEED}\n", 1, "no feature in it"),
    "title-first": (f"My tests\nFeature: F\n{GOOD}", 1, 'begins with "Feature:"'),
    "table": (feature(f"{SEED}\n{TABLE}"), 3, "takes no table"),
    "doc-string": (feature(f'{SEED}\n"""\nx\n"""'), 3, "takes no doc string"),
    "open-doc-string": (feature(f'{SEED}\n"""\nThen {HP}'), 4, "swallows the rest of the file"),
    "bad-tag": (f"Feature: F\n  @slow one\n{GOOD}", 2, 'Begin each with "@"'),
    "language": (f"# language: frr\nFeature: F\n{GOOD}", 1, 'Did you mean "fr"'),
    "no-language": ("Fonctionnalit\u00e9: F\n", 1, '"# language: fr"'),
    "french": (
        f"# language: fr\nFonctionnalit\u00e9: F\n  Sc\u00e9nario: S\n    Alros {HP}\n",
        4,
        'Write "Alors"',
    ),
}


@pytest.fixture(scope="module", params=["behave", "behave --dry-run", "mud-harness lint", "mud-harness run"])
def refusal(request, tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("broken") / "project")
    for name, (text, _, _) in BROKEN.items():
        project.write(f"features/{name}.feature", text)
    project.write("features/notepad.feature.txt", feature(SEED))
    (project.path / "features/binary.feature").write_bytes(b"\x81\x8d\x8f")
    program, *arguments = request.param.split()
    result = (project.behave if program == "behave" else project.cli)(*arguments)
    assert result.code == (1 if program == "behave" else 2), result
    assert "Traceback" not in result.out
    return reported(result)


def test_every_broken_file_is_reported_with_its_line_and_fix(refusal):
    missed = {
        name: refusal.get(name)
        for name, (_, line, words) in BROKEN.items()
        if not any(text.startswith(f"{line}: ") and words in text for text in refusal.get(name, ()))
    }
    assert missed == {}
    assert refusal["notepad"] == ['1: behave would not read this file. Rename it to "notepad.feature".']
    assert "Save it as UTF-8" in refusal["binary"][0]


def test_one_slip_is_reported_once(refusal):
    for name in (
        "backgound",
        "exampels",
        "featur",
        "no-heading",
        "numbered",
        "examples-in-background",
        "scenaro-tagged",
        "bad-second-tag",
        "open-row",
    ):
        assert len(refusal[name]) == 1, refusal[name]


PROSE = f'''\
Feature: Honest prose
  When a balm is drunk, it heals.
  And then it stops
  Given enough time everybody heals
  When I log on as "Ann" the balm is already at work
  Then I enter the game.
  But not in town
  * I log off
  - the server is started
  Rules:
  Role: healer
  Features: many
  Scenarios: see below
  Examples:
  Background reading is on the wiki
  Scenario ideas: more balms
  | a | table |
  EXAMPLE:
    When a hero rests, he heals.
  . Scenario: quoted behind a margin mark
  .   Given I log on as "Ann"
  """

  Background: Shared
    The fixture holds the schema
    {SEED}

  Rule: Prose here too
    When in doubt, heal

    Scenario: Described
      The balm heals 20 HP
      They say that it stings
      Gives the player a balm
      Even after the server is restarted
      After the server is restarted
      Andy found this one
      Whenever it rains
      Where it hurts
      Thereafter nothing happens
      Butter is no balm
      Note: "Ann" is a healer
      - when it ends, it heals the rest
      1. a list
      Examples of balms are many
      and none of them stings
      . EXAMPLE:
      {SEED}

    Scenario Outline: Brackets that are no placeholders
      Given I add player and character "<b><name></b> <20hp 5mv> a < 3 and b > 4"
      Examples:
        | name |
        | Ann  |

    @later
    Scenario: A stub that the run leaves out
'''


def test_honest_prose_is_not_refused(project):
    project.write("features/prose.feature", PROSE)
    (project.path / "features/._prose.feature").write_bytes(b"\0\5\x16\7\0\2")
    result = project.behave("--tags", "not @later")
    assert result.code == 0 and "2 scenarios passed" in result.out, result


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--tags", "@smok"], 'matches the tags "@smok". Did you mean "@smoke"?'),
        (["features/a.feature:99"], "features/a.feature:99: No scenario is on this line"),
        (["fixtures"], "no feature file in fixtures"),
    ],
)
def test_a_selection_that_matches_nothing_is_refused(project, arguments, words):
    project.write("features/a.feature", f"@smoke\n{feature(SEED)}")
    for result, code in ((project.behave(*arguments), 1), (project.cli("run", *arguments), 2)):
        assert result.code == code and words in result.out and "Nothing ran" in result.out, result


def test_a_name_that_matches_nothing_is_refused(project):
    project.write("features/a.feature", feature(SEED, name="Balm"))
    result = project.behave("--name", "Blam")
    assert result.code == 1 and 'has "Blam" in its name. Did you mean "Balm"?' in result.out, result


@pytest.mark.parametrize("arguments", [[], ["--dry-run"]])
def test_an_undefined_step_gets_the_nearest_phrases_and_no_snippet(project, arguments):
    project.write("features/a.feature", feature(f'{SEED}\nWhen I logon as "Ann"\nAnd I dance'))
    result = project.behave(*arguments)
    assert result.code == 1, result
    assert 'features/a.feature:4: No step is defined for: I logon as "Ann"' in result.out
    assert 'I log on as "NAME"' in result.out
    assert "def step_impl" not in result.out and "Traceback" not in result.out


def test_a_table_that_execute_steps_would_lose_is_refused(project):
    own_steps(project, f"step('I nest')(lambda context: context.execute_steps('{SEED}\\n| a |'))")
    project.write("features/a.feature", feature("Given I nest"))
    result = project.behave()
    assert result.code == 1 and "takes no table" in result.out, result


def test_a_skipped_scenario_is_no_failure_but_a_run_of_only_such_is(project):
    own_hooks(
        project,
        """
        def before_scenario(context, scenario):
            hooks.before_scenario(context, scenario)
            if "skip" in scenario.tags:
                scenario.skip("not today")
        """,
    )
    project.write("features/a.feature", f"Feature: F\n{GOOD}  @skip\n  Scenario: Skipped\n    Then {HP}\n")
    assert project.behave().code == 0
    assert {name: timeline.verdict for name, timeline in project.timelines().items()} == {"Good": "passed"}
    assert project.cli("run").code == 0
    for result, code in ((project.behave("-t", "skip"), 1), (project.cli("run", "-t", "skip"), 2)):
        assert result.code == code and "othing ran" in result.out, result


@pytest.mark.parametrize(
    ("environment", "words"),
    [
        ("", "must say: from harness.hooks import *"),
        ("import harness.hooks", "must say: from harness.hooks import *"),
        ("from harness.hooks import *\ndef before_all(context): pass", "must call harness.hooks.before_all"),
        ("from harness.hooks import *\ndef before_scenario(*_): pass", "harness.hooks.before_scenario"),
    ],
)
def test_an_environment_that_lacks_the_hooks_is_named(project, environment, words):
    project.write("environment.py", environment)
    project.write("features/a.feature", feature(SEED))
    for result, code in ((project.behave(), 1), (project.cli("run"), 2)):
        assert result.code == code and words in result.out and "Traceback" not in result.out, result


def test_the_hooks_bring_the_steps_but_behave_needs_their_folder(project):
    project.write("features/a.feature", feature(SEED))
    (project.path / "steps/harness_steps.py").unlink()
    assert project.behave().code == 0
    for leftover in (project.path / "steps").glob("*.py"):
        leftover.unlink()
    (project.path / "steps").rmdir()
    for result, code in ((project.behave(), 1), (project.cli("lint"), 2)):
        assert result.code == code and "import harness.steps" in result.out, result
        assert "Traceback" not in result.out


def test_a_step_file_that_does_not_load_is_named(project):
    project.write("features/a.feature", feature(SEED))
    project.write("steps/own.py", "\nimport no_such_module\n")
    result = project.cli("lint")
    assert result.code == 2 and "no_such_module" in result.out and "steps/own.py, line 2" in result.out, (
        result
    )
