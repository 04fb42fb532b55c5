import pytest

from tests.projects import BALM_START, ROOT
from tests.reading.support import SEED, feature, own_hooks, own_steps, reported

ANN = f'{SEED}\nAnd I add player and character "Ann"\n'
STARTED = f"{ANN}And the server is started\n"
HP = 'Then after "1" turns I have a current HP of "18"'

# name: (steps of which the last is at fault, words of the message)
WRONG = {
    "undefined": (f'{BALM_START}Then I do not see "a" or "b"', "No step is defined"),
    "number": (f'{BALM_START}And I wait "two" turns', '"two" is not a number'),
    "too-long": (f'{BALM_START}And I wait "999999999" turns', "One step can wait"),
    "pattern": (f'{BALM_START}Then I see the pattern "("', "not a regular expression"),
    "empty-text": (f'{BALM_START}Then I do not see ""', "checks nothing"),
    "change": (f'{BALM_START}Then after "1" turns my HP has changed by "lots"', "is a number"),
    "fixture": ('Given I use the "minmal" database', 'Did you mean "minimal"?'),
    "effect": (f'{ANN}And I give the character a blam effect of "1" for "1" turns', 'mean "Balm"'),
    "field": (f'{ANN}And I set the character\'s max HQ to "1"', 'no field "max HQ"'),
    "saved-field": (f'{STARTED}Then the character\'s saved HQ is "1"', 'no field "HQ"'),
    "vital": (f'{BALM_START}Then I have a max HQ of "1"', 'no vital "max HQ"'),
    "column": (f"{BALM_START}Then I have this timeline:\n| turn | HQ |\n| 1 | 2 |", 'no vital "HQ"'),
    "empty-column": (
        f"{BALM_START}Then I have this timeline:\n| turn | HP | HQ |\n| 1 | 2 | |",
        'vital "HQ"',
    ),
    "empty-field": (f"{SEED}\nAnd I add these characters:\n| name | HQ |\n| Bob | |", 'no field "HQ"'),
    "no-table": (f"{BALM_START}Then I have this timeline:", "needs a table"),
    "creature": (f'{BALM_START}Then the "dumy" has a current HP of "1"', 'mean "dummy"'),
    "unrecorded": (f'{BALM_START}Then I have a current HP of "?"', "mud-harness record"),
    "unrecorded-cell": (f"{BALM_START}Then I have this timeline:\n| turn | HP |\n| 1 | ? |", 'still "?"'),
    "no-character": (f'{SEED}\nAnd I set the character\'s HP to "1"', "no character yet"),
    "late-seeding": (f'{STARTED}And I set the character\'s HP to "1"', "Move it above"),
    "started-twice": (f"{STARTED}And the server is started", "already been started"),
    "not-started": (f'{ANN}When I log on as "Ann"', "Add the step: the server is started"),
    "stopped": (f"{STARTED}And the server is stopped\nWhen I log on", "not running"),
    "not-logged-on": (f'{STARTED}When I type "look"', 'Add the step: I log on as "Ann"'),
    "another-player": (f'{BALM_START}And "Bob" types "look"', 'I log on as "Bob"'),
    "logged-on-twice": (f"{STARTED}When I log on\nAnd I log on", "already connected"),
    "entered-twice": (f"{BALM_START}And I enter the game", "already in the game"),
    "logged-off": (f'{BALM_START}And I log off\nAnd I type "look"', "no longer connected"),
    "no-time": (f'{BALM_START}Then after "0" turns my HP has changed by "0"', "Nothing can change"),
    "unrecorded-range": (f'{BALM_START}Then within "2" turns I have a HP of "?"', "cannot be recorded"),
    "not-entered": (f'{STARTED}When I log on as "Ann"\n{HP}', "Add the step: I enter the game"),
}


def test_lint_reports_each_problem_once_on_its_line_and_starts_nothing(project):
    for name, (steps, _) in WRONG.items():
        project.write(f"features/{name}.feature", feature(steps))
    result = project.cli("lint")
    problems = reported(result)
    for name, (steps, words) in WRONG.items():
        line = 2 + sum(not step.startswith("|") for step in steps.splitlines())
        [problem] = problems[name]
        assert problem.startswith(f"{line}: ") and words in problem, name
    assert result.code == 2 and f"{len(WRONG)} problems in {len(WRONG)} files." in result.out
    assert not (project.path / ".harness").exists()


def test_after_an_own_step_lint_checks_names_but_not_order(project):
    own_steps(project, "step('I am in the yard')(lambda context: 1 / 0)")
    steps = f'Given I am in the yard\nAnd I set the character\'s HP to "1"\n{HP}\nAnd I have a HQ of "1"'
    project.write("features/a.feature", feature(steps))
    [problem] = reported(project.cli("lint"))["a"]
    assert problem.startswith('6: There is no vital "HQ"')


def test_an_own_hook_may_have_started_the_game(project):
    own_hooks(project, "def before_scenario(context, scenario): hooks.before_scenario(context, scenario)")
    project.write("features/a.feature", feature(HP))
    assert repr(project.cli("lint")) == "exit 0\nNo problems in 1 scenario.\n"


def test_a_bad_profile_does_not_hide_the_files_problems(project):
    project.write("features/a.feature", feature(f"Gvien{SEED[5:]}"))
    result = project.cli("lint", "--profile", "refrence")
    assert result.code == 2 and '"Gvien"' in result.out and '"refrence"' in result.out, result


@pytest.mark.parametrize("folder", [".", "examples/evennia"])
def test_the_bundled_features_are_clean(project, folder):
    project.path = ROOT / folder
    result = project.cli("lint")
    assert result.code == 0 and result.out.startswith("No problems in"), result
