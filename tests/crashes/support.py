import json
import re
from contextlib import contextmanager
from pathlib import Path

import pytest

from harness.errors import Failed, NotPassed
from harness.game import Game

HERE = Path(__file__).parent
PROFILE = """
[server]
command = {command}
ready = 'Listening on'
watchdog_seconds = {watchdog}
start_seconds = {start}
[login]
log_on = [{{ expect = 'Command: ' }}]
enter_game = [{{ send = "1" }}]
[vitals]
pattern = 'HP: (?P<hp>\\d+)/(?P<max_hp>\\d+)> '
[turn]
seconds = 0.3
reply_seconds = 0.1
marker = '\\(round\\)'
"""


def frame(function, comment, file="game.c"):
    """As a failure shows the line that has this comment."""
    pattern = re.compile(rf"/\* {comment} \*/|# {comment}(?:$|  )")
    (number,) = (
        n for n, line in enumerate((HERE / file).read_text().splitlines(), 1) if pattern.search(line)
    )
    return f"  {function} at {file}:{number}"


OUTER = [frame("play", "obeys"), frame("main", "plays")]
NULL = [frame("heal", "null"), frame("drink", "calls heal"), frame("obey", "calls drink"), *OUTER]


def frames_in(message):
    return re.findall(r"(?m)^  \S.* at .+:\d+$", message)


class Games:
    def __init__(self, folder, build):
        self.folder, self._build = folder, build

    def profile(self, kind="plain", *, before=(), at_start="nothing", watchdog=20, start=60, more=""):
        if kind != "python":
            self._build(kind)
        program = ["{python}", "-S", "{dir}/game.py"] if kind == "python" else [f"{{dir}}/{kind}"]
        command = json.dumps([*before, *program, "{port}", at_start, "{host}"])
        (self.folder / "game.toml").write_text(
            PROFILE.format(command=command, watchdog=watchdog, start=start) + more
        )
        return self.folder / "game.toml"

    @contextmanager
    def playing(self, kind="plain", *, settings=None, **profile):
        with Game(self.profile(kind, **profile), project=self.folder, **settings or {}) as game:
            game.start()
            ann = game.player("Ann")
            ann.log_on()
            ann.enter_game()
            ann.wait(1)
            yield game, ann

    def failure(self, *commands, kind="plain", verdict=None, **options):
        with pytest.raises(NotPassed) as caught, self.playing(kind, **options) as (_, ann):
            for command in commands:
                ann.type(command)
            ann.wait(20)
        assert isinstance(caught.value, verdict or Failed), caught.value
        return str(caught.value)
