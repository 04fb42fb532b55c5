"""Where `debug` and `run --hold` hold, how they go on, and their verdicts."""

import pytest

from tests.authoring.support import BALM, balm_steps
from tests.debugging.support import C_START, c_steps, harness, refusal, use_c_game

SCENARIO = "features/test.feature"
TYPING = (
    C_START
    + """\
When I type "hello"
Then I see "You typed: hello"
And after "3" turns I have a current HP of "27"
When I type "again"
Then I see "You typed: again"
"""
)


@pytest.fixture
def game(project):
    use_c_game(project)
    return project


def test_turns_and_steps_are_the_scenarios_own(game):
    game.scenarios({"S": TYPING})
    with harness(game, "debug", SCENARIO) as terminal:
        assert 'Held before line 7: When I type "hello"' in terminal.opening
        first = terminal.type("/turn")
        assert "You typed: hello" in first and "Held within line 9" in first
        assert first.endswith("[turn 1, HP 19] ")
        assert "Held before line 10" in terminal.type("/step")
        assert "     2  24      +5\n" in terminal.type("/table")
        assert "All of them passed. The scenario does not reach turn 8." in terminal.type("/turn 5")
        assert terminal.type("/turn").endswith("[turn 4, HP 29] ")
        assert terminal.end("/quit")[0] == 0


def test_a_scenario_that_is_left_keeps_its_failure_and_what_is_played_can_be_saved(game):
    game.scenarios({"S": TYPING.replace('"27"', '"99"')})
    with harness(game, "debug", SCENARIO, "--turn", "2") as terminal:
        assert "Held within line 9" in terminal.opening
        assert "You have left the scenario" in terminal.type("mine")
        assert "You have left the scenario" in terminal.type("/go")
        terminal.type("/turn")
        assert "Saved" in terminal.type("/save Mine")
        code, farewell = terminal.end("/quit")
    assert code == 1
    assert "Without the debugger the scenario failed." in farewell
    saved = (game.path / "features/mine.feature").read_text()
    assert 'Then I see "You typed: hello"\n    When I wait "2" turns\n' in saved
    assert saved.endswith('When I type "mine"\n    Then after "1" turns I have a current HP of "27"\n')


def test_run_holds_once_and_reports_as_it_would_have(game):
    game.scenarios({"Good": c_steps(), "Bad": c_steps([19, 99]), "Worse": c_steps([19, 98])})
    with harness(game, "run", "--hold", "--jobs", "2") as terminal:
        assert "To attach gdb to balm" in terminal.opening
        assert terminal.opening.endswith("[turn 1, HP 19] ")
        code, farewell = terminal.end("/quit")
    assert code == 1
    assert "Held" not in farewell
    verdicts = {name: timeline.verdict for name, timeline in game.timelines().items()}
    assert verdicts == {"Good": "passed", "Bad": "failed", "Worse": "failed"}


@pytest.mark.parametrize("arguments", [["run", "--hold"], ["debug", SCENARIO]])
def test_nothing_is_held_without_a_terminal(game, arguments):
    game.scenarios({"Bad": c_steps([99])})
    result = game.cli(*arguments)
    assert result.code == 2
    assert "needs a terminal" in result.out


@pytest.mark.soak
def test_the_watchdog_is_back_on_the_way_to_the_verdict(game, monkeypatch):
    monkeypatch.setenv("FAULT", "spin")
    game.scenarios({"S": c_steps()})
    with harness(game, "debug", SCENARIO) as terminal:
        code, farewell = terminal.end("/go")
    assert code == 1
    assert "The server spins" in farewell and "failed, as it did without the debugger" in farewell


@pytest.mark.soak
@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["debug", SCENARIO], "There is nothing to hold"),
        (["debug", SCENARIO, "--clock", "real"], "needs the stepped clock"),
        (["debug", SCENARIO, "--runtime", "attach"], "already running cannot be held"),
        (["debug", SCENARIO, "--turn", "soon"], "must be a whole number"),
        (["debug", SCENARIO, "--speed", "nan"], "A speed is a number"),
        (["run", "--hold", "--clock", "real"], "needs the stepped clock"),
        (["run", "--hold", "--watch"], "cannot go with --watch"),
    ],
)
def test_what_cannot_be_held_is_refused(game, arguments, words):
    game.scenarios({"S": 'Given I use the "missing" database\n' + C_START})
    code, said = refusal(game, *arguments)
    assert code == 2
    assert words in said


@pytest.mark.soak
@pytest.mark.container
def test_a_container_is_held_but_offers_no_debugger(project, python_image):
    project.scenarios({"S": balm_steps(BALM)})
    with harness(project, "debug", SCENARIO, "--runtime", "container") as terminal:
        assert "No debugger can attach to a server in a container" in terminal.opening
        assert terminal.type("/turn").endswith("[turn 1, HP 18] ")
        assert terminal.end("/go")[0] == 0


def test_i_stay_myself_within_a_step_about_another_player(game):
    bob = 'And "Bob" logs on\nAnd "Bob" enters the game\nAnd "Bob" waits "5" turns\n'
    game.scenarios({"S": c_steps([19, 24]) + bob})
    with harness(game, "debug", SCENARIO, "--turn", "3") as terminal:
        assert 'Held within line 11: And "Bob" waits' in terminal.opening
        assert terminal.opening.endswith("[turn 3, HP 27] ")
        assert "You typed: mine" in terminal.type("mine")
        assert terminal.type("/turn").endswith("[turn 4, HP 29] ")
        assert "Saved" in terminal.type("/save Mine")
        assert terminal.end("/quit")[0] == 0
