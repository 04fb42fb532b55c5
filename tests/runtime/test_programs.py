"""Programs that the glibc library alone cannot serve, from a profile to a verdict."""

import shutil

import pytest

from harness.errors import CouldNotTell
from harness.game import Game
from tests.servers import runtimes


def game_in(project, image="none", **settings):
    (project / "game.toml").write_text(runtimes.profile(["{dir}/server"]) + f'[container]\nimage = "{image}"')
    return Game(str(project / "game.toml"), project=project, **settings)


def play(game, turns):
    with game:
        game.start()
        ann = game.log_on("Ann")
        ann.enter_game()
        ann.wait(turns)
        return ann.vital("hp")


@pytest.mark.parametrize("name", ["go", "static-musl"])
def test_a_traced_program_is_stepped_with_no_privileges(request, name, kind, project, tmp_path):
    shutil.copy(runtimes.command(name, tmp_path)[0], project / "server")
    image = request.getfixturevalue("python_image") if kind == "container" else "none"
    assert play(game_in(project, image, runtime=kind), 12) == 22


@pytest.mark.parametrize("clock", ["stepped", "real"])
@pytest.mark.parametrize("name", ["asan", "musl"])
def test_a_build_that_is_particular_about_preloads_starts(name, clock, project, tmp_path):
    shutil.copy(runtimes.command(name, tmp_path)[0], project / "server")
    assert play(game_in(project, clock=clock), 0) == 10


def test_a_script_whose_interpreter_is_missing_is_named(project):
    (project / "server").write_bytes(b"#!/bin/sh\r\n")
    (project / "server").chmod(0o755)
    with pytest.raises(CouldNotTell, match=r"Cannot run .*/server: No such file .* CRLF"):
        play(game_in(project), 0)
