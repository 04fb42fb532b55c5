import subprocess
import sys

import pytest

from tests.seeding.project import MAPPED, refusal


@pytest.mark.parametrize(
    ("method", "arguments", "message"),
    [
        ("use_fixture", ["minmal"], 'Did you mean "minimal"?'),
        ("set_field", ["Ann", "max HO", 1], 'There is no field "max HO". Did you mean "max_hp"?'),
        ("set_field", ["Anne", "hp", 1], 'There is no character "Anne". Did you mean "Ann"?'),
        ("add_effect", ["Ann", "blam", 1, 1], 'There is no effect "blam". Did you mean "Balm"?'),
        ("add_character", ["ann"], 'The character "Ann" has been added already.'),
        ("add_character", [" "], "needs a name"),
        ("add_rows", ["Hero", []], "no rows to add"),
    ],
)
def test_a_mistake_is_refused_at_its_step(project, method, arguments, message):
    plan = project.plan(characters=["Ann"])
    with refusal(message):
        getattr(plan, method)(*arguments)


def test_a_21st_effect_is_refused(project):
    plan = project.plan(characters=["Ann"])
    for _ in range(20):
        plan.add_effect("Ann", "Balm", 1, 1)
    with refusal("at most 20 effects"):
        plan.add_effect("Ann", "Balm", 1, 1)


def test_an_effect_that_the_profile_cannot_store_is_refused(project):
    project.configure(MAPPED.replace("permanent = -1", ""))
    with refusal("seeding.permanent"):
        project.plan(characters=["Ann"]).add_effect("Ann", "Balm", 1, None)
    project.configure(MAPPED.partition("[database.effects]")[0])
    with refusal("no way to give an effect"):
        project.plan(characters=["Ann"]).add_effect("Ann", "Balm", 1, 1)


def test_a_profile_without_seeding_starts_and_refuses_every_seeding_step(project):
    project.configure("")
    plan = project.plan()
    assert project.start(plan) is None
    assert list(project.workdir.iterdir()) == []
    with refusal("no way to use the fixture"):
        plan.use_fixture("minimal")
    with refusal("no way to add"):
        plan.add_character("Ann")
    with refusal("no [database]"):
        plan.add_rows("a", [{"n": "1"}])


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ('[database]\nfile = "../a.db"', "database.file must be a path inside"),
        ('[database]\nprepared = true\nurl = "sqlite://"', "database.prepared is for a SQLite file"),
        ('[database.accounts]\ntable = "a"', "database.accounts needs [database.characters]"),
        ('[seeding]\nfields = ["hp"]', "seeding.fields is for files or a command"),
        ('[seeding]\nletter_ranges = ["AE"]', "seeding.letter_ranges[1] must be"),
        ('[seeding.files.player]\npath = "a"', "seeding.files.player needs either template or text"),
    ],
)
def test_a_contradictory_profile_is_refused(project, toml, message):
    with refusal(message):
        project.configure(toml)


def test_sqlalchemy_is_not_loaded_until_there_is_a_database():
    script = "import sys, harness.seeding as s; s.close_all(); print('sqlalchemy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
