"""The game's end is a death, even if a wrapper or the game's other process lives on."""

import platform
import re

import pytest

from harness.errors import Failed
from harness.game import Game
from tests.clock.rig import PROBES
from tests.servers import compile_c, runtimes

WRAPPERS = {
    "loop": 'while :; do "$@"; sleep 5; done',
    "orphan": '("$@" &); sleep 1000',
    "uncollected": '"$@" & exec sleep 1000',
}
# The kernel keeps no status for a parent that ignores SIGCHLD, so the game alone can tell it.
ALL_WRAPPERS = WRAPPERS | {"heedless": '"$@" & exec env --ignore-signal=CHLD sleep 1000'}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return tmp_path_factory.mktemp("built")


@pytest.fixture
def play(built, tmp_path):
    def play(
        command, *, wrapper="loop", kind="glibc", part="whole", then=lambda game: game.wait(2), **settings
    ):
        compiler, *flags = runtimes.IN_C[kind]
        program = compile_c(PROBES / "ending.c", built / kind, *flags, compiler=compiler)
        words = ["sh", "-c", ALL_WRAPPERS[wrapper], "sh", program, part]
        (tmp_path / "game.toml").write_text(
            runtimes.profile(words).replace("seconds = 5", f"seconds = {0.3 if settings.get('clock') else 5}")
        )
        with Game("game.toml", project=tmp_path, **settings) as game:
            game.start()
            game.player("Ann").connect()
            game.wait(1)
            game.player("Ann").type(command)
            then(game)

    return play


@pytest.mark.parametrize("kind", ["glibc", "musl", "static"])
@pytest.mark.parametrize("wrapper", WRAPPERS)
@pytest.mark.parametrize(
    ("command", "how"), [("crash", "was killed by SIGSEGV"), ("exit 3", "exited with status 3")]
)
def test_the_end_of_a_game_behind_a_wrapper_fails(play, command, how, wrapper, kind):
    with pytest.raises(Failed, match=rf'The server {how} \(its \w+ "ending"\)'):
        play(command, wrapper=wrapper, kind=kind)


@pytest.mark.parametrize("kind", ["glibc", "musl", "static"])
def test_what_main_returns_counts_where_no_parent_learns_it(play, kind):
    play("return 0", wrapper="heedless", kind=kind)
    with pytest.raises(Failed, match=r'exited with status 3 \(its process "ending"\)'):
        play("return 3", wrapper="heedless", kind=kind)


@pytest.mark.parametrize("wrapper", ALL_WRAPPERS)
def test_a_game_that_is_killed_behind_a_wrapper_fails(play, wrapper):
    with pytest.raises(Failed, match=r'The server (was killed by SIGKILL|ended) .*its process "ending"'):
        play("kill", wrapper=wrapper)


@pytest.mark.parametrize("kind", ["glibc", "static"])
@pytest.mark.parametrize("part", ["client", "heir"])
def test_the_end_of_one_process_of_a_pair_fails(play, part, kind):
    with pytest.raises(Failed, match=r'exited with status 3 \(its process "ending"\)'):
        play("exit 3", part=part, kind=kind)


@pytest.mark.parametrize("kind", ["glibc", "static"])
def test_the_crash_of_any_process_fails(play, kind):
    with pytest.raises(Failed, match=r"was killed by SIGSEGV \(one of its processes\)"):
        play("child crash", kind=kind)


@pytest.mark.parametrize("wrapper", ["loop", "orphan"])
def test_a_crash_on_sigterm_behind_a_wrapper_fails(play, wrapper):
    with pytest.raises(Failed, match=r"SIGSEGV .*while it was being stopped"):
        play("crash on SIGTERM", wrapper=wrapper, then=Game.stop)


def test_a_crash_on_sigterm_that_a_sanitizer_catches_fails(play):
    with pytest.raises(Failed, match=r"crashed \(AddressSanitizer: SEGV\) while it was being stopped"):
        play("crash on SIGTERM", kind="asan", then=Game.stop)


def test_a_crash_in_play_is_named_as_the_sanitizer_names_it(play):
    with pytest.raises(Failed, match=r"status 1.* \(AddressSanitizer: SEGV\)"):
        play("crash", kind="asan")


def test_a_crash_behind_a_wrapper_may_be_expected(play):
    def expect(game):
        game.allow_crash()
        game.player("Ann").type("crash")
        game.expect_crash()
        game.start()
        game.wait(1)

    play("look", then=expect)


@pytest.mark.parametrize("kind", ["glibc", "musl", "static"])
@pytest.mark.parametrize("wrapper", ["loop", "orphan"])
@pytest.mark.parametrize("command", ["exit 0", "child exit 3"])
def test_an_orderly_end_and_a_helpers_failure_are_no_deaths(play, command, wrapper, kind):
    play(command, wrapper=wrapper, kind=kind)


KERNEL = tuple(map(int, re.findall(r"\d+", platform.release())[:2]))
LOOP = pytest.param("loop", marks=pytest.mark.skipif(KERNEL < (6, 15), reason="needs Linux 6.15"))


@pytest.mark.parametrize("wrapper", ["orphan", LOOP])
@pytest.mark.parametrize(
    ("command", "how"), [("kill", "was killed by SIGKILL"), ("exit 3", "exited with status 3")]
)
def test_on_the_real_clock_the_end_of_a_game_behind_a_wrapper_fails(play, command, how, wrapper):
    with pytest.raises(Failed, match=rf'The server {how} \(its process "ending"\)'):
        play(command, wrapper=wrapper, clock="real")


@pytest.mark.parametrize("wrapper", ["orphan", "loop"])
def test_on_the_real_clock_an_orderly_end_is_no_death(play, wrapper):
    play("exit 0", wrapper=wrapper, clock="real")
