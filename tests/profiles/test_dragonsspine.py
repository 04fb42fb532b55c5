import pytest

from harness.errors import CouldNotTell, Failed
from harness.game import Game
from harness.profile import load_profile

LISTENING = "> 1/2/2030 03:04:05: {SystemGo} Listening for connections on port 3000."
RUNNING = "> 1/2/2030 03:04:05: {SystemGo} Starting main game loop."


def start(project, *lines):
    """A program that prints those lines and stays, under the bundled profile."""
    (project / "lines").write_text("\n".join(lines) + "\n")
    (project / "game.toml").write_text(
        'extends = "dragonsspine"\n[server]\nstart_seconds = 1\ncommand = ["tail", "-f", "{project}/lines"]\n'
    )
    with Game("game.toml", project=project, clock="real") as game:
        game.start()
        game.expect_log(lines[-1])


def test_the_server_is_ready_at_its_main_loop_and_not_before(tmp_path):
    start(tmp_path, LISTENING, RUNNING)
    with pytest.raises(CouldNotTell, match="was not ready"):
        start(tmp_path, LISTENING)


def test_an_exception_of_four_parts_is_one_error(tmp_path):
    record = [
        "1/2/2030 03:04:06: EXCEPTION",
        "TargetSite: Void Tick()",
        "Message: No cell",
        "StackTrace: at A",
    ]
    with pytest.raises(Failed) as raised:
        start(tmp_path, RUNNING, *record, "   at B")
    assert "logged an error:\n\n  " + "\n  ".join([*record, "   at B"]) + "\n\n" in str(raised.value)


def test_it_starts_in_mid_second_and_the_reference_server_keeps_its_dates():
    assert load_profile("dragonsspine").server.start_mid_second
    assert not load_profile("reference").server.start_mid_second
