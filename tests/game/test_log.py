import pytest

from harness.errors import Failed
from harness.game.game import world_of

ERRORS = "errors = ['ERROR', '^Traceback']"
TRACEBACK = 'log Traceback (most recent call last):|  File "spells.py"|    cast()|KeyError: fireball|Saved.|'


@pytest.fixture
def typed(toy):
    def play(*commands, flags=(), log=ERRORS, allow=None):
        game = toy(*flags, log=log)
        if allow:
            game.allow_error(allow)
        player = game.log_on("Ann")
        player.enter_game()
        for command in commands:
            player.type(command)
        return game

    return play


def test_a_line_with_no_end_is_seen(typed):
    game = typed("log a loose end")
    game.expect_log("loose end")
    with pytest.raises(Failed, match="was expected not to"):
        game.expect_no_log("loose end")


def test_an_error_with_no_line_end_fails_the_scenario(typed):
    with pytest.raises(Failed, match="logged an error:\n\n  ERROR: bad pointer"):
        typed("log ERROR: bad pointer").finish()


def test_a_line_in_two_parts_is_one_line(typed):
    game = typed("log the first half")
    game.expect_no_log("half and the rest")
    game.player("Ann").type("log  and the rest|")
    game.expect_log("half and the rest")


def test_an_error_of_several_lines_is_shown_whole(typed):
    with pytest.raises(Failed, match=r"last\):\n.*spells.py.*\n.*cast\(\)\n  KeyError: fireball\n\n"):
        typed(TRACEBACK)


def test_any_line_of_an_error_can_allow_expect_or_ignore_it(typed):
    typed(TRACEBACK, allow="KeyError: fireball").expect_error("KeyError: fireball")
    typed(TRACEBACK, log=f"{ERRORS}\nignore = ['^KeyError']").finish()
    with pytest.raises(Failed, match="logged an error"):
        typed(TRACEBACK, allow="Saved.")


def test_an_allowed_error_does_not_excuse_the_next(typed):
    with pytest.raises(Failed, match="ERROR: new"):
        typed(f"{TRACEBACK.removesuffix('Saved.|')}ERROR: new|", allow="fireball")
    with pytest.raises(Failed, match="ERROR: new"):
        typed("log Traceback:|  in fireball|ERROR: new|", allow="fireball")


def test_a_profile_names_the_lines_that_continue_an_error(typed):
    record = "log 12:00: ERROR|Message: no such spell|"
    typed(record, log=f"{ERRORS}\ncontinuations = ['^Message:']", allow="no such spell").finish()
    with pytest.raises(Failed, match="logged an error"):
        typed(record, allow="no such spell")


def test_a_crash_on_sigterm_fails(typed):
    with pytest.raises(Failed, match="killed by SIGSEGV while it was being stopped"):
        typed(flags=["--on-sigterm", "crash"]).stop()


def test_an_error_is_excused_during_a_stop_only_if_it_is_about_the_stop(typed):
    game = typed(flags=["--on-sigterm", "complain"])
    game.restart()
    game.expect_log("Received SIGTERM")
    game.finish()
    with pytest.raises(Failed, match="cannot save"):
        typed(flags=["--on-sigterm", "lose"]).stop()


def test_asterisks_are_not_the_password(typed):
    game = typed("recite ********", "log ********|")
    game.player("Ann").expect_never("harness-pw-7391")
    game.expect_no_log("password ********")
    game.expect_log("password harness-pw-7391")


def test_a_repeated_check_reads_each_line_once(typed):
    class Counting(str):
        searches = 0

        def rfind(self, *arguments):
            Counting.searches += 1
            return super().rfind(*arguments)

    game = typed("log " + "line|" * 50)
    for line in world_of(game).log.lines:
        line.text = Counting(line.text)
    for _ in range(20):
        game.expect_no_log("absent")
    assert Counting.searches == len(world_of(game).log.lines)
