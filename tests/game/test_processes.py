from contextlib import closing, contextmanager

import pytest

from harness.errors import Failed
from harness.game import Game

PROFILE = """
[server]
ready = 'Listening on'
[server.processes]
front.command = ["sh", "-c", "od -An -N8 -tx8 /dev/urandom; echo Listening on; exec sleep 1000"]
back.command = ["sh", "-c", "od -An -N8 -tx8 /dev/urandom; sleep 7; exit 3"]
[login]
log_on = [{ expect = 'Name: ' }]
[vitals]
pattern = 'HP: (?P<hp>[0-9]+)> '
[turn]
seconds = 5
"""


@pytest.fixture
def started(tmp_path):
    (tmp_path / "two.toml").write_text(PROFILE)

    @contextmanager
    def start():
        with closing(Game("two.toml", project=tmp_path)) as game:
            game.start()
            yield game

    return start


def test_each_process_has_a_repeatable_random_stream_of_its_own(started):
    def draws():
        with started() as game:
            return {line.text for line in game.timeline.log} - {"Listening on"}

    assert len(draws()) == 2
    assert draws() == draws()


def test_the_death_of_one_process_is_noticed_though_no_connection_closes(started):
    for _ in range(10):  # Stepped time races the report of the exit.
        with started() as game, pytest.raises(Failed, match="exited with status 3"):
            game.wait(2)
