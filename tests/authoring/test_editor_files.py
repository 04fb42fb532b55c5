"""What `init` writes for editors, read with Cucumber's own library for expressions."""

import json
import re
import tomllib

import jsonschema
import pytest
from cucumber_expressions.expression import CucumberExpression
from cucumber_expressions.parameter_type import ParameterType
from cucumber_expressions.parameter_type_registry import ParameterTypeRegistry

from harness.gherkin.matching import is_defined
from harness.steps import manual
from harness.steps.expressions import expressions_of
from harness.tools.editor_files import PHRASES, SCHEMA, editor_files
from tests.projects import ROOT

OWN = """extends = "reference"\n[phrases]\n"I'm rich (and/or owe \\"{sum}\\")" = ['I see "{sum}"']\n"""


def recogniser(source):
    registry = ParameterTypeRegistry()
    for name, pattern in re.findall(
        r"^defineParameterType\({ name: '(\w+)', regexp: /(.*)/ }\)$", source, re.M
    ):
        registry.define_parameter_type(ParameterType(name, pattern, str, str, True, False))
    texts = re.findall(r"^Given\('(.*)'\)$", source, re.M)
    expressions = [CucumberExpression(text.replace("\\'", "'"), registry) for text in texts]
    return lambda step: any(expression.match(step) is not None for expression in expressions)


@pytest.fixture
def made(project):
    assert project.cli("init", "made").code == 0
    project.path /= "made"
    return project


def test_an_editor_knows_every_step_of_our_features_and_no_typo():
    knows = recogniser(editor_files({})[PHRASES].decode())
    text = "\n".join(file.read_text() for file in ROOT.glob("features/**/*.feature"))
    steps = set(re.findall(r"^ *(?:Given|When|Then|And|But) (.*)", text, re.M))
    steps |= {entry.example.partition("\n")[0] for entry in manual.search("")}
    assert len(steps) > 300
    assert [step for step in steps if is_defined(step) and not knows(step)] == []
    assert knows('the admin types "say "hello" now"')
    assert not knows('I tpye "look"') and not knows('I see "a" or "b"')


def test_whatever_an_editor_offers_is_a_step():
    offered = [each for entry in manual.search("") for each in expressions_of(entry)]
    filled = [re.sub(r"\(\w\)|/\w+", "", re.sub(r"\{\w+\}", "x", each)) for each in offered]
    assert len(filled) > 200
    assert [step for step in filled if not is_defined(step)] == []


def test_init_links_the_schema_and_has_the_profiles_phrases(project):
    project.cli("init", "made", "--profile", "tbamud")
    profile = (project.path / "made/game.toml").read_text()
    link = re.match(r"#:schema (.*)\n", profile)[1]
    jsonschema.validate(tomllib.loads(profile), json.loads((project.path / "made" / link).read_text()))

    project.write("own/game.toml", OWN)
    result = project.cli("init", "other", "--profile", "own/game.toml")
    assert (project.path / "own/game.toml").read_text() == OWN
    assert (project.path / "own" / re.search("#:schema (.*)", result.out)[1]).is_file()
    assert recogniser((project.path / "other" / PHRASES).read_text())('I\'m rich (and/or owe "5")')


def test_refresh_and_the_json_list_follow_the_profile(made):
    made.write("game.toml", OWN)
    made.write("behave.ini", "[behave.userdata]\nprofile = game.toml\n")
    (made.path / SCHEMA).unlink()
    assert made.cli("init", "--refresh", ".").code == 0
    assert (made.path / SCHEMA).is_file()
    assert recogniser((made.path / PHRASES).read_text())('I\'m rich (and/or owe "5")')
    *library, own = json.loads(made.cli("steps", "--json").out)
    assert len(library) == len(manual.search(""))
    assert (own["phrase"], own["stands_for"]) == ('I\'m rich (and/or owe "SUM")', ['I see "{sum}"'])

    made.write("game.toml", "extends = 3")
    for command in (["steps", "--json"], ["init", "--refresh", "."]):
        result = made.cli(*command)
        assert result.code == 2 and "extends must be a string" in result.out


def test_a_file_of_the_users_is_never_overwritten(made, tmp_path):
    mine = made.write(PHRASES, "mine")
    result = made.cli("init", "--refresh", ".")
    assert result.code == 2 and "not one that mud-harness wrote" in result.out
    assert mine.read_text() == "mine"

    mine.unlink()
    mine.symlink_to(tmp_path / "outside")
    (made.path / "new").mkdir()
    (made.path / "new" / SCHEMA).symlink_to(tmp_path / "outside")
    assert made.cli("init", "--refresh", ".").code == made.cli("init", "new").code == 2
    assert not (tmp_path / "outside").exists()


def test_init_writes_nothing_if_a_file_is_where_a_folder_must_go(project):
    project.write("new/steps", "mine")
    result = project.cli("init", "new")
    assert result.code == 2 and "new/steps is a file" in result.out, result
    assert [each.name for each in (project.path / "new").iterdir()] == ["steps"]


def test_init_says_what_a_gitignore_of_the_users_needs(project):
    mine = project.write("new/.gitignore", "mine")
    result = project.cli("init", "new")
    assert result.code == 0 and "\n  .harness/\n" in result.out and mine.read_text() == "mine", result
