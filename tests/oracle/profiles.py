"""Gives each set of the game's habits a profile: a bare one, with the lines that doctor advises."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path

from harness.tools.doctor import examine
from tests.oracle.game import COLUMNS, PUSH_DELAY, ROUND

SCHEMA = """
CREATE TABLE hero (id INTEGER PRIMARY KEY, name TEXT, hp INTEGER DEFAULT 50, max_hp INTEGER DEFAULT 50);
CREATE TABLE note (author TEXT);
"""
_PROMPT = r"<HP (?P<hp>-?\d+)/(?P<max_hp>\d+) MP (?P<mp>-?\d+)>"
_GMCP = '{ hp = "Char.Vitals.hp", max_hp = "Char.Vitals.maxhp", mp = "Char.Vitals.mp" }'
_MARKERS = {"marker": "'-- tick --'", "prompt": r"'MP -?\d+> '"}
_BARE = """
[server]
command = [
  "{python}", "-Sc", "import game; game.main()",
  "{port}", "{database_path}", "{dir}/truth", "{setting.habits}",
]
ready = 'Listening'
env = { PYTHONPATH = "%s", PYTHONDONTWRITEBYTECODE = "", PYTHONPYCACHEPREFIX = "{dir}/bytecode" }
settings = { habits = "%s" }

[connection]
columns = %d

[login]
log_on = [{ expect = 'Name: ', send = "{name}" }, { expect = 'Welcome' }]
log_off = [{ send = "quit" }]

[database.characters]
table = "hero"
id = "id"
name = "name"
fields = { hp = "hp", max_hp = "max_hp" }

[timers]
round = 9
song = 3.8
bird = { marker = 'A bird sings', seconds = 4 }

[admin]
name = "Eve"
reload = { send = "reload", expect = 'made anew' }

[log]
errors = ['^ERROR']

[creatures.dummy]
pattern = 'The dummy has (?P<straws>\\d+) straws'
poll = "show dummy"
"""


def bare(habits):
    """The keys that anybody can write who has played the game once."""
    keys = {"turn.seconds": f"{ROUND / 1000:g}"}
    keys |= (
        {"vitals.gmcp": _GMCP} if habits.vitals.startswith("pushed") else {"vitals.pattern": f"'{_PROMPT}'"}
    )
    keys |= {"vitals.delay_seconds": f"{PUSH_DELAY / 1000}"} if habits.vitals == "pushed_late" else {}
    keys |= {"vitals.poll": '"score"'} if habits.vitals == "on_request" else {}
    return keys | ({"turn.marker": _MARKERS[habits.turns]} if habits.turns != "timed" else {})


def write(path, habits, keys):
    (path.parent / "fixtures").mkdir(exist_ok=True)
    (path.parent / "fixtures" / "minimal.sql").write_text(SCHEMA)
    lines = "".join(f"{key} = {value}\n" for key, value in keys.items() if value)
    path.write_text(lines + _BARE % (Path(__file__).parent, habits, COLUMNS))
    return path


def findings(path, slow="drink"):
    return examine({"profile": str(path)}, path.parent, fixtures=[], name=None, slow=slow)


def advised(path, habits):
    keys = bare(habits)
    with closing(findings(write(path, habits, keys))) as found:
        for finding in found:
            assert finding.keys or finding.result != "failed", (habits, finding)
            keys |= finding.keys
            if finding.part == "order":
                return keys
    raise AssertionError(f"doctor stopped early for {habits}: {finding}")


class Profiles:
    def __init__(self, folder):
        self._folder = folder
        self._made = {}

    def of(self, habits):
        habits = replace(habits, echo="none", wraps=False, phase=ROUND)
        if habits not in self._made:
            path = self._folder / f"game{len(self._made)}.toml"
            self._made[habits] = write(path, habits, advised(path, habits))
        return self._made[habits]
