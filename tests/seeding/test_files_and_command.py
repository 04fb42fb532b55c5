import json
import sys

import pytest

from tests.seeding.project import refusal

FILES = """
[effects]
Armor = 1
[seeding]
builtin_fixtures = ["minimal"]
first_id = 2
permanent = -1
letter_ranges = ["A-E", "P-T"]
defaults = { hp = 20, title = "the new" }
fields = ["unused"]
[seeding.files.player]
path = "players/{letter_range}/{character.lower}.plr"
template = "{dir}/player.txt"
effect_line = "{effect_id} {duration} {amount}"
[seeding.indexes.players]
path = "players/index"
line = "{character_id} {character.lower} {date.epoch}"
terminator = "~"
"""
COMMAND = f"""
[effects]
Balm = "balm"
[seeding]
character_name = "Sir {{name}}"
command = ['{sys.executable}', "-c", "import sys; open(sys.argv[1], 'x').write(sys.stdin.read())", "{{port}}"]
fields = ["hp"]
defaults = {{ max_hp = 30 }}
"""


@pytest.fixture
def game(project):
    project.configure(FILES)
    project.write("player.txt", "{character} {field.title}\nHit: {field.hp}\n{effects}\n0 0 0\n")
    return project


def test_each_character_gets_a_file_and_a_line_of_the_index(game):
    plan = game.plan("minimal", characters=["Tester", "Ann"])
    plan.set_field("Tester", "HP", 10)
    plan.set_field("Tester", "title", "{port} Zoë")
    plan.add_effect("Tester", "armor", 5, 3)
    plan.add_effect("Tester", "armor", 6, None)
    game.start(plan)
    players = game.workdir / "players"
    assert (players / "P-T/tester.plr").read_text() == "Tester {port} Zoë\nHit: 10\n1 3 5\n1 -1 6\n0 0 0\n"
    assert (players / "A-E/ann.plr").read_text() == "Ann the new\nHit: 20\n0 0 0\n"
    assert (players / "index").read_text() == "2 tester 1893553445\n3 ann 1893553445\n~\n"


def test_a_fixture_folder_is_copied_and_its_players_are_kept(game):
    original = game.write("fixtures/town/players/index", b"1 adm\xefn 0\n~\n")
    game.write("fixtures/town/players/A-E/admin.plr", "Admin")
    game.start(game.plan("town", characters=["Ann"]))
    assert (game.workdir / "players/index").read_bytes() == b"1 adm\xefn 0\n2 ann 1893553445\n~\n"
    assert original.read_bytes() == b"1 adm\xefn 0\n~\n"
    with refusal("admin.plr exists already"):
        game.start(game.plan("town", characters=["Admin"]))
    with refusal('no fixture "twon"', 'Did you mean "town"?'):
        game.plan("twon")


@pytest.mark.parametrize(
    ("name", "field", "value", "message"),
    [
        ("Ann/../../x", "hp", 1, "cannot be part of a file's name"),
        ("Zed", "hp", 1, "seeding.letter_ranges"),
        ("Ann", "title", "a\nHit: 999", "line break"),
        ("Ann", "unused", 1, "needs {field.unused}, and no seeding template has it"),
    ],
)
def test_what_a_file_cannot_hold_is_refused(game, name, field, value, message):
    plan = game.plan(characters=[name])
    plan.set_field(name, field, value)
    with refusal(message):
        game.start(plan)


def test_nothing_is_written_through_a_link_to_someones_folder(game):
    index = game.write("live/index", "1 admin 0\n")
    game.write("fixtures/town/players/index", "")
    for plan in (game.plan("town"), game.plan(characters=["Ann"])):
        with refusal("only in the scenario's scratch folder"):
            game.start(plan, lambda workdir: (workdir / "players").symlink_to(index.parent))
    assert (list(index.parent.iterdir()), index.read_text()) == ([index], "1 admin 0\n")


def test_the_command_gets_all_characters_in_one_call(project):
    project.configure(COMMAND)
    project.start(project.plan())
    assert list(project.workdir.iterdir()) == []
    plan = project.plan(characters=["O'Brien\"; --", "Zoë"])
    plan.set_field("Zoë", "current HP", 1)
    plan.add_effect("Zoë", "balm", 20, None)
    project.start(plan)
    first, second = json.loads((project.workdir / "4000").read_text())["characters"]
    assert first["name"] == "O'Brien\"; --"
    assert second == {
        "name": "Zoë",
        "character": "Sir Zoë",
        "password": "abc",
        "admin": False,
        "fields": {"hp": 1, "max_hp": 30},
        "room": None,
        "items": [],
        "effects": [{"name": "Balm", "id": "balm", "values": {"id": "balm"}, "amount": 20, "duration": None}],
    }


def test_rows_go_in_after_the_command_has_run(project):
    script = "import sqlite3; sqlite3.connect('game.sqlite3').execute('CREATE TABLE made (n INT)')"
    project.configure(f"[database]\n[seeding]\ncommand = {json.dumps([sys.executable, '-c', script])}")
    plan = project.plan(characters=["Ann"])
    plan.add_rows("made", [{"n": "1"}])
    assert project.start(plan).rows("made") == [{"n": 1}]
