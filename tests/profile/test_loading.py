import pytest

from harness.errors import CouldNotTell
from harness.profile import bundled_names, fill, load_profile

COMPLETE = r"""
[server]
command = ["{dir}/bin/mygame", "--port", "{port}"]
ready = 'Listening on'

[login]
log_on = [{ expect = 'Name: ', send = "{name}" }, { expect = 'Command: ' }]
enter_game = [{ send = "1" }]

[vitals]
pattern = 'HP: (?P<hp>-?\d+)/(?P<max_hp>\d+)> '

[turn]
seconds = 5
"""


def write(folder, text, name="game.toml"):
    folder.mkdir(exist_ok=True)
    (folder / name).write_text(text)
    return folder / name


@pytest.mark.parametrize("name", bundled_names())
def test_each_bundled_profile_reads_hp_if_its_game_has_any(name):
    assert ("hp" in load_profile(name).vitals.names) == (name != "tinymux")


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("seconds", "secnds", 'turn.secnds is not a key of a profile. Did you mean "seconds"'),
        ("[turn]", "[turns]", 'turns is not a key of a profile. Did you mean "turn"?'),
        ("{ send", "{ sned", 'login.enter_game[1].sned is not a key of a profile. Did you mean "send"?'),
        ("seconds = 5", "", "turn.seconds is missing."),
        ("seconds = 5", "seconds = '5'", "turn.seconds must be a number, not '5'."),
        ("seconds = 5", "seconds = true", "turn.seconds must be a number, not True."),
        ("seconds = 5", "seconds = 0", "turn.seconds must be more than 0, not 0."),
        ("'Listening on'", "'Listening ('", "server.ready is not a regular expression"),
        ("'Listening on'", "'.*'", "server.ready matches empty text"),
        (
            "'Command: ' }",
            "'Command: ', optional = true }",
            "login.log_on cannot end with an optional prompt",
        ),
    ],
)
def test_a_mistake_is_named_with_its_file_and_key(tmp_path, old, new, problem):
    path = write(tmp_path, COMPLETE.replace(old, new))
    with pytest.raises(CouldNotTell) as raised:
        load_profile(path)
    assert str(raised.value).startswith(f"{path}: {problem}")


def test_a_mistake_in_a_parent_is_blamed_on_the_parent(tmp_path):
    write(tmp_path, COMPLETE + "marekr = 'x'", "parent.toml")
    with pytest.raises(CouldNotTell, match=r"parent\.toml: turn\.marekr"):
        load_profile(write(tmp_path, "extends = 'parent.toml'"))


def test_an_unknown_profile_gets_the_nearest_name():
    with pytest.raises(CouldNotTell, match='Did you mean "evennia"'):
        load_profile("evenia")


def test_curly_quotes_are_named_as_the_cause(tmp_path):
    with pytest.raises(CouldNotTell, match="curly quotes"):
        load_profile(write(tmp_path, "extends = \u201creference\u201d"))


def test_dir_is_the_folder_of_the_file_that_says_it(tmp_path):
    write(tmp_path / "base", COMPLETE)
    child = write(tmp_path / "mine", "extends = '../base/game.toml'\n[server]\nenv = { HERE = '{dir}' }")
    profile = load_profile(child)
    assert fill(profile.server.command[0], profile.folders) == f"{tmp_path}/base/bin/mygame"
    assert fill(profile.server.env["HERE"], profile.folders) == f"{tmp_path}/mine"


def test_false_takes_an_inherited_key_away(tmp_path):
    profile = load_profile(write(tmp_path, "extends = 'reference'\n[turn]\nmarker = false"))
    assert (profile.turn.marker, profile.turn.seconds) == (None, 5)


def test_a_new_source_of_vitals_displaces_the_inherited_one(tmp_path):
    vitals = load_profile(write(tmp_path, "extends = 'reference'\n[vitals]\ngmcp = { hp = 'A.B.hp' }")).vitals
    assert (vitals.pattern, vitals.names) == (None, ("hp",))


def test_extending_oneself_is_refused(tmp_path):
    with pytest.raises(CouldNotTell, match="circle"):
        load_profile(write(tmp_path, "extends = 'game.toml'"))


def test_a_value_that_holds_a_placeholder_stays_as_it_is():
    assert fill("{name} {{port}} ${HOME}", {"name": "{port}", "port": 1}) == "{port} {port} ${HOME}"


def test_an_unknown_placeholder_gets_the_nearest_name():
    with pytest.raises(CouldNotTell, match='Did you mean "port"'):
        fill("{prot}", {"port": 1, "host": "x"})


@pytest.mark.parametrize(
    "name", ["", ".", "/", "~nobody-at-all/a.toml", r"a\u0000/b", "a" * 300, "a" * 300 + "/b"]
)
def test_extending_what_cannot_be_a_file_is_refused(tmp_path, name):
    write(tmp_path, "", "pyproject.toml")
    (tmp_path / "game").mkdir()
    with pytest.raises(CouldNotTell, match="neither bundled nor a file"):
        load_profile(write(tmp_path / "game", f'extends = "{name}"'))


def test_taking_the_database_away_takes_the_inherited_variables_that_name_it(tmp_path):
    text = "extends = 'reference'\ndatabase = false\n[server]\ncommand = ['game']\nenv = { A = 'b' }"
    assert load_profile(write(tmp_path, text)).server.env == {"A": "b"}
