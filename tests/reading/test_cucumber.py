"""A file gives the steps that Cucumber's own compiler makes of it, and what only behave read still reads."""

from pathlib import Path

import pytest
from gherkin import Compiler, Parser
from gherkin.dialect import DIALECTS

import harness.steps  # noqa: F401
from harness.errors import CouldNotTell
from harness.gherkin.parsing import notes_on, parse_feature
from harness.gherkin.scenarios import StepText, Table, scenario_text, step_from
from tests.reading.support import SEED, feature, own_steps, reported

# With this, each worker reads the files for itself.
OWN_BEFORE_ALL = (
    "from harness.hooks import *\nfrom harness import hooks\ndef before_all(c): hooks.before_all(c)"
)
ROWS = "Examples:\n| n |\n| 1 |\n| 2 |"
VALID = {
    "examples under a scenario": feature(f"Given <n> rats\n{ROWS}"),
    "described examples": feature("Given <n> rats\nExamples: Few\nWhen in doubt, count.\n| n |\n| 1 |"),
    "backticks": feature('Given a note\n  ```json\n  """\n   \\`\\`\\`  \n\n  # kept\n  ```'),
    "escaped fence": feature('Given a note\n  """\n  \\"\\"\\"\n  """'),
    "text left of its fence": feature('Given a note\n    """\n  left\n    """'),
    "media type from a row": feature(f'Given a note\n"""v<n>\nplain\n"""\n{ROWS}'),
    "table and doc string": feature('Given both\n| a |\n"""\nb\n"""'),
    "escapes in cells": feature("Given cells\n| a\\nb | \\\\| \\| | \\d |"),
    "comment after a row": feature("Given cells\n| a | # the heading\n| 1 | # one"),
    "text after the last bars": feature("Given cells\n| a | b \\\n| 1 | 2"),
    "outline without examples": "Feature: F\nBackground:\n* a cat\nScenario Outline: O\nGiven a rat",
    "conjunction first": feature("And a rat\nBut no cat"),
    "joined tags": "@a@b #remark\nFeature: F\n@c#1\nScenario: S\n* a rat",
    "wrapped description": feature("Rats come out\nwhen darkness falls\nGiven a rat"),
    "remark about language": "# language: plain and short\n" + feature("Given a rat"),
    "heading in prose": "Feature: F\nexample: rats\nscenario: none yet\nScenario: S\n| Scenario: |\n* a rat",
}


def read(text):
    parsed = parse_feature(text, Path("a.feature"))
    assert notes_on(parsed).problems == []
    return parsed


def ours(text):
    def parts(step):
        table = step_from(step).table
        return step.name, table and table.grid(), step.text and (step.text, step.text.content_type)

    return [(set(each.effective_tags), [*map(parts, each.all_steps)]) for each in read(text).walk_scenarios()]


def cucumbers(text):
    def parts(step):
        table, note = map(step.get("argument", {}).get, ("dataTable", "docString"))
        grid = table and [[cell["value"] for cell in row["cells"]] for row in table["rows"]]
        return step["text"], grid, note and (note["content"], note.get("mediaType", "text/plain"))

    pickles = Compiler().compile({**Parser().parse(text), "uri": ""})
    assert pickles
    return [({tag["name"][1:] for tag in each["tags"]}, [*map(parts, each["steps"])]) for each in pickles]


@pytest.mark.parametrize("name", VALID)
def test_valid_gherkin_gives_cucumbers_steps(name):
    assert ours(VALID[name]) == cucumbers(VALID[name])


def test_every_keyword_of_every_language_gives_cucumbers_steps():
    for code, words in DIALECTS.items():
        steps = [f"{word}x <n>" for kind in ("given", "when", "then", "and", "but") for word in words[kind]]
        lines = [f"# language: {code}", f"{words['feature'][-1]}:", f"{words['rule'][-1]}:"]
        for heading in words["scenario"] + words["scenarioOutline"]:
            lines += [f"{heading}: S", *steps, f"{words['examples'][-1]}:", "| n |", "| 1 |"]
        text = "\n".join(lines)
        assert ours(text) == cucumbers(text), code


@pytest.mark.parametrize(
    ("lenient", "strict"),
    [
        (feature("given a rat\nAND a cat"), feature("Given a rat\nAnd a cat")),
        (feature("Prose\ngiven a rat\nand a cat"), feature("Given a rat\nAnd a cat")),
        (feature("Prose.\ngiven a rat\nAnd a cat"), feature("Given a rat\nAnd a cat")),
        (feature('Prose\ngiven a "rat"\nAnd a cat'), feature('Given a "rat"\nAnd a cat')),
        (feature("Prose\nwhen I entr the game\nAnd a cat"), feature("When I entr the game\nAnd a cat")),
        (feature("* a\n  '''\n  \"\"\"\n   ```\n  '''"), feature('* a\n"""\n\\"\\"\\"\n ```\n"""')),
        (
            f"Feature: F\nScenario Outline: O\n* a\n{ROWS}\nThen <n>\n| b |",
            feature(f"* a\nThen <n>\n| b |\n{ROWS}"),
        ),
        ("@a\n#LANGUAGE: ko\n기능:\nRule:\n시나리오:\n* a", "@a\n" + feature("* a")),
    ],
)
def test_what_only_behave_read_still_reads(lenient, strict):
    assert ours(lenient) == cucumbers(strict)


def test_a_step_takes_the_kind_of_the_one_before():
    text = "Feature:\nScenario:\nAnd a\nThen b\n* c\nRule:\nBackground:\nWhen d\nScenario:\nBut e"
    kinds = [[step.step_type for step in each.steps] for each in read(text).walk_scenarios()]
    assert kinds == [["given", "then", "then"], ["when"]]


def test_a_written_scenario_is_read_back():
    step = StepText(
        "Given", "a", kind="given", table=Table.of([["a|\n", "\\n\\\\ \\d\\"]]), doc_string="\"\"\"\n'''\n```"
    )
    [(_, steps)] = cucumbers("Feature: F\n" + scenario_text("S", [], [step]))
    assert steps == [("a", step.table.grid(), (step.doc_string, "text/plain"))]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('Given a\n"""\n1\n"""\n"""\n2\n"""', "Line 5 .* already has a doc string"),
        ("Given a\n| b | c\n| 1 | 2", 'Line 2 .* does not end with "\\|"'),
        ("Gvien a", 'Line 1 .* Write "Given"'),
        ("| a |\nGiven a", "must begin with a step"),
        ("Given a\nScenario: S\nGiven b", "no heading"),
    ],
)
def test_nested_steps_lose_no_text(text, words):
    with pytest.raises(CouldNotTell, match=words):
        read(feature(SEED)).parser.parse_steps(text)


def test_a_file_from_a_ruby_suite_runs(project):
    own_steps(project, "step('a note')(lambda context: print(f'got {context.text}'))")
    project.write("features/a.feature", feature(f"And a note\n```\n<n> rats\n```\n{ROWS}"))
    result = project.behave("--no-capture")
    assert result.code == 0 and "got 1 rats" in result.out and "got 2 rats" in result.out, result


def test_an_own_step_gets_an_open_table_as_from_cucumber_with_a_warning(project):
    own_steps(project, "step('a crew')(lambda context: print(f'got {context.table.headings}'))")
    project.write("features/a.feature", feature("Given a crew\n| Ann | Bob\n| 1 | # one"))
    result = project.behave("--no-capture", "features/a.feature")
    warning = 'features/a.feature:4: What follows the last "|" of this row is dropped'
    assert result.code == 0 and "got ['Ann']" in result.out and f"Warning: {warning}" in result.out, result
    project.write("environment.py", OWN_BEFORE_ALL)
    project.write("features/b.feature", feature("Given a crew\n| name |"))
    assert (
        project.cli("run", "--jobs", "2", "features/a.feature", "features/b.feature").out.count(warning) == 1
    )
    linted = project.cli("lint", "features/a.feature")
    assert linted.code == 2 and warning in linted.out and "1 problem" in linted.out, linted


@pytest.mark.parametrize(
    "steps",
    [
        "Given a crew:\n| name | HP\n| Ann | 1",
        "Given an own crew:\n| name | HP\n| Ann | 1",
        "Given I add these <what>:\n| name | HP\n| Ann | 1\nExamples:\n| what |\n| characters |",
    ],
)
def test_no_library_step_or_phrase_gets_an_open_table(project, steps):
    own_steps(project, 'step("nothing")(lambda context: None)')
    phrases = '[phrases]\n"a crew:" = ["nothing", "I add these characters:"]\n"an own crew:" = ["nothing"]'
    project.write("own.toml", f'extends = "reference"\n{phrases}')
    project.write("features/a.feature", feature(steps))
    result = project.behave("-D", "profile=own.toml", "features/a.feature")
    assert result.code == 1 and "would lose a cell" in result.out, result


def test_an_outline_without_examples_runs_once_beside_stubs_that_are_left_out(project):
    own_steps(project, "step('a rat')(lambda context: print('squeak'))")
    stubs = "Scenario Outline: Stub\nExamples:\n| n |"
    project.write("features/a.feature", f"Feature: F\nScenario Outline: Whole\nGiven a rat\n{stubs}")
    result = project.behave("--no-capture", "--name", "Whole")
    assert result.code == 0 and result.out.count("squeak") == 1, result
    both = project.behave("--name", "Whole|Stub")
    assert both.code == 1 and "have no rows" in both.out, both


def test_a_definition_that_takes_every_text_turns_no_prose_into_a_step(project):
    own_steps(project, "step('{anything}')(lambda context, anything: print('got', anything))")
    prose = 'Some prose\nA word on it\nWrite \\" for a quote'
    text = f"Feature: F\nBackground: a name\n* one\nScenario: S\n{prose}\n* two"
    project.write("features/a.feature", text)
    result = project.behave("--no-capture")
    assert result.code == 0 and result.out.count("got ") == 2, result
    project.write("features/a.feature", text.replace("Some prose", "I enter the game"))
    assert "has no keyword" in project.behave().out


@pytest.mark.parametrize("pattern", ["{anything}", "{who} {what}"])
def test_nor_does_a_broad_one_hide_a_slip_around_a_keyword(project, pattern):
    own_steps(project, f"step('{pattern}')(lambda context, **_: None)")
    good = "Scenario: S\nThen Ann wakes"
    slips = {
        "no-colon": f"Scenario R\nThen Ann sleeps\n{good}",
        "no-scenario": f"Then Ann sleeps\n{good}",
        "name": f"Background: Then Ann sleeps\n{good}",
        "numbered": "Scenario: S\n1. Then Ann sleeps\nThen Ann wakes",
        "swapped": "Scenario: S\nTehn Ann sleeps\nThen Ann wakes",
        "swapped-short": "Scenario: S\nAdn Ann sleeps\nThen Ann wakes",
        "joined": "Scenario: S\nGivenAnn sleeps\nThen Ann wakes",
    }
    for name, text in slips.items():
        project.write(f"features/{name}.feature", f"Feature: F\n{text}")
    assert reported(project.behave()).keys() == slips.keys()
