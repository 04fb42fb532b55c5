"""Rooms, items, effects of several values, added fields, and reading a field back."""

import json
import sys

import pytest

from tests.seeding.project import refusal

FILES = """
[rooms]
temple = 3001
[items]
sword = { id = 12, wear = 16 }
[effects]
poison = { id = 33, bit = 2048 }
[seeding.defaults]
gold = 0
room = 1
[seeding.files.player]
path = "players/{character.initial.lower}/{character}"
text = "Gold: {field.gold}\\nRoom: {field.room}\\n{effects}\\n{lines}\\nEnd\\n"
effect_line = "Affect {effect_id} {effect.bit} {amount} {duration}"
lines = { title = "Title: {field.title}" }
saved = { hp = 'Hit: (\\d+)/' }
omitted = { gold = 0 }
[seeding.files.objects]
path = "objects/{character}"
text = "{items}"
item_line = "#{item_id} {item.wear}"
skip_if_empty = true
"""


@pytest.fixture
def ann(project):
    project.configure(FILES)
    plan = project.plan(characters=["Ann", "Bob"])
    plan.set_room("Ann", "Temple")
    plan.add_item("Ann", "sword")
    plan.add_effect("Ann", "poison", -2, 5)
    plan.set_field("Ann", "title", "the Bold")
    project.start(plan)
    return project.workdir / "players/a/Ann"


def test_player_files_get_the_room_the_items_and_each_value_of_an_effect(project, ann):
    assert ann.read_text() == "Gold: 0\nRoom: 3001\nAffect 33 2048 -2 5\nTitle: the Bold\nEnd\n"
    assert (project.workdir / "players/b/Bob").read_text() == "Gold: 0\nRoom: 1\nEnd\n"
    assert {file.name: file.read_text() for file in (project.workdir / "objects").iterdir()} == {
        "Ann": "#12 16\n"
    }


def test_a_saved_field_is_what_the_file_holds_now(project, ann):
    ann.write_text("Hit: 17/20\nGold:   250\nOldGold: 9\nRoom: 3054\n")
    assert [project.seeder.saved_field("Ann", field) for field in ("gold", "room", "HP")] == [
        "250",
        "3054",
        "17",
    ]


def test_a_missing_line_has_a_value_only_if_the_profile_says_so(project, ann):
    ann.write_text("End\n")
    assert project.seeder.saved_field("Ann", "gold") == 0
    with refusal("0 lines of Ann", "omitted"):
        project.seeder.saved_field("Ann", "room")


def test_two_lines_or_no_file_give_no_value(project, ann):
    ann.write_text("Gold: 1\nGold: 2\n")
    with refusal("2 lines of Ann"):
        project.seeder.saved_field("Ann", "gold")
    ann.unlink()
    with refusal("cannot be read from Ann"):
        project.seeder.saved_field("Ann", "gold")


def test_a_profile_that_cannot_store_a_room_or_an_item_says_so(project):
    plan = project.plan(characters=["Ann"])
    with refusal("no way to put a character in a room"):
        plan.set_room("Ann", "3001")
    with refusal("no way to give an item"):
        plan.add_item("Ann", "12")


def test_commands_are_told_the_date_the_room_and_the_items_and_answer_with_a_value(project):
    seed = [sys.executable, "-c", "import sys; open('seeded', 'w').write(sys.stdin.read())"]
    read = [sys.executable, "-c", "import json; print(len(json.loads(input())['field'])); print('Done.')"]
    project.configure(
        f"[seeding]\ncommand = {json.dumps(seed)}\nread_command = {json.dumps(read)}\nfields = ['gold']"
    )
    plan = project.plan(characters=["Ann"])
    plan.set_room("Ann", "The Bridge")
    plan.add_item("Ann", "rusty sword")
    project.start(plan)
    told = json.loads((project.workdir / "seeded").read_text())
    [character] = told["characters"]
    assert (told["date"], character["room"]) == ("2030-01-02T03:04:05+00:00", "The Bridge")
    assert [item["id"] for item in character["items"]] == ["rusty sword"]
    assert project.seeder.saved_field("Ann", "Gold") == len("gold")
