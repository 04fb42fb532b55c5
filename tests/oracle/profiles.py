"""Gives each set of the game's habits a profile: a bare one, with the lines that doctor advises."""

import os
from dataclasses import replace
from pathlib import Path

from tests.oracle.game import COLUMNS, PUSH_DELAY, ROUND

SCHEMA = """
CREATE TABLE hero (id INTEGER PRIMARY KEY, name TEXT, hp INTEGER DEFAULT 50, max_hp INTEGER DEFAULT 50);
CREATE TABLE note (author TEXT);
"""
_PROMPT = r"<HP (?P<hp>-?\d+)/(?P<max_hp>\d+) MP (?P<mp>-?\d+)>"
_GMCP = '{ hp = "Char.Vitals.hp", max_hp = "Char.Vitals.maxhp", mp = "Char.Vitals.mp" }'
_BARE = """
[server]
command = [
  "{python}", "-Sc", "import game; game.main()",
  "{port}", "{database_path}", "{dir}/truth", "{setting.habits}",
]
ready = 'Listening'
env = { PYTHONPATH = "%s" }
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

[log]
errors = ['^ERROR']

[creatures.dummy]
pattern = 'The dummy has (?P<straws>\\d+) straws'
poll = "show dummy"
"""


def bare(habits):
    """What anybody sees who plays the game once, by section."""
    vitals = [f"gmcp = {_GMCP}" if habits.vitals.startswith("pushed") else f"pattern = '{_PROMPT}'"]
    vitals += {"pushed_late": [f"delay_seconds = {PUSH_DELAY / 1000}"], "on_request": ['poll = "score"']}.get(
        habits.vitals, []
    )
    marker = {"marker": ["marker = '-- tick --'"], "prompt": [r"marker = 'MP -?\d+> '"], "timed": []}
    return {"vitals": vitals, "turn": [f"seconds = {ROUND / 1000:g}", *marker[habits.turns]]}


def write(path, habits, sections):
    (path.parent / "fixtures").mkdir(exist_ok=True)
    (path.parent / "fixtures" / "minimal.sql").write_text(SCHEMA)
    more = "".join(f"\n[{section}]\n" + "\n".join(lines) + "\n" for section, lines in sections.items())
    path.write_text(_BARE % (Path(__file__).parent, habits, COLUMNS) + more)
    return path


class Profiles:
    def __init__(self, folder):
        self._folder = folder
        self._made = {}

    def of(self, habits):
        habits = replace(habits, echo="none", wraps=False, phase=ROUND)
        if habits not in self._made:
            self._made[habits] = self._advised(self._folder / f"game{len(self._made)}.toml", habits)
        return self._made[habits]

    def _advised(self, path, habits):
        sections = bare(habits)
        if habits.vitals in ("on_change", "pushed", "pushed_late"):
            sections["vitals"].append("only_on_change = true")
        if habits.vitals == "after_commands":
            sections["vitals"].append('poll = ""')
        old = "#" if os.environ.get("OLD") else ""
        if habits.slow == "queue":
            sections["turn"].append(old + "queue_per_round = true")
        elif habits.slow == "lag" or habits.pulsed:
            sections["turn"].append(old + "fence = { send = 'time', expect = 'It is hour' }")
        return write(path, habits, sections)
