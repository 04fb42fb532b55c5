import tomllib

import pytest
from jsonschema import Draft7Validator

from harness.errors import CouldNotTell
from harness.profile import load_profile
from harness.profile.schema import profile_schema
from tests.projects import ROOT

VALIDATOR = Draft7Validator(profile_schema())
PROFILES = [
    *ROOT.glob("harness/profile/bundled/*.toml"),
    *ROOT.glob("harness/templates/*/game.toml"),
    *ROOT.glob("examples/*/game.toml"),
    ROOT / "tests/release/samples/profile.toml",
]
WHOLE = "login.log_on = [{ send = 'a' }]\nturn.seconds = 5\n"
EXTENDING = "extends = 'reference'\n"


def test_it_is_a_schema_with_descriptions_and_defaults():
    Draft7Validator.check_schema(VALIDATOR.schema)
    turn = VALIDATOR.schema["properties"]["turn"]["anyOf"][0]["properties"]
    assert turn["wait_turns"].items() >= {"description": "How long to wait for text", "default": 3}.items()


@pytest.mark.parametrize("path", PROFILES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_every_profile_of_ours_is_accepted(path):
    VALIDATOR.validate(tomllib.loads(path.read_text()))


@pytest.mark.parametrize(
    ("text", "is_right"),
    [
        (WHOLE, True),
        (WHOLE + "server.snapshot = 'ready'\ntimers = { a = 1.5, b = { seconds = 2 } }", True),
        (EXTENDING + "turn.real_seconds = false\ndatabase = false", True),
        ("turn.seconds = 5", False),
        (WHOLE + "turn.marker = false", False),
        (WHOLE + "admin.seeded = true", False),
        (WHOLE + "files = []", False),
        (WHOLE + "turn.secnds = 5", False),
        ("extends = 3", False),
        (EXTENDING + "sever.shared = true", False),
        (EXTENDING + "server.redy = 'a'", False),
        (EXTENDING + "server.command = 'game'", False),
        (EXTENDING + "server.snapshot = 'soon'", False),
        (EXTENDING + "server.env = { A = 1 }", False),
        (EXTENDING + "turn.seconds = '5'", False),
        (EXTENDING + "turn.wait_turns = 1.5", False),
        (EXTENDING + "turn.marker = true", False),
        (EXTENDING + "login.log_on = [{ sent = 'a' }]", False),
        (EXTENDING + "login.log_on = [{ send = 'a', expect = false }]", False),
    ],
)
def test_the_schema_and_the_loader_agree(text, is_right, tmp_path):
    assert VALIDATOR.is_valid(tomllib.loads(text)) == is_right
    (file := tmp_path / "game.toml").write_text(text)
    if is_right:
        load_profile(file)
    else:
        with pytest.raises(CouldNotTell):
            load_profile(file)
