"""Seeded slips in a sound feature: whatever is typed, a step is never lost in silence."""

import random
from pathlib import Path

from behave.configuration import Configuration

from harness.gherkin.parsing import notes_on, parse_feature
from harness.gherkin.structure import hollow_parts

EVERYTHING = Configuration([], load_config=False)
LINES = """\
@tagged
Feature: Balm
  When it is drunk, it heals.
  Background:
    Given I use the "minimal" database
  Scenario: One
    Given the server is started
    Then I have this timeline:
      | turn | HP |
      | 1    | 18 |
  Rule: Two
    Background:
      When I enter the game
    @tagged
    Scenario Outline: Three
      Then I see "<text>"
      And I wait "1" turns
      Examples:
        | text |
        | a    |
    Scenario: Four
      When I log off
      \"\"\"
      text
      \"\"\"
""".splitlines()
STEPS = [number for number, line in enumerate(LINES) if line.startswith("    ") and " I " in line] + [6]
HEADINGS = [3, 5, 11, 14, 17, 20]


def parse(lines):
    return parse_feature("\n".join(lines), Path("a.feature"))


def steps_by_scenario(feature):
    return [[step.name for step in scenario.all_steps] for scenario in feature.walk_scenarios()]


def slips_of(word):
    for at in range(len(word)):
        yield word[:at] + word[at + 1 :]
        yield word[:at] + word[at + 1 : at + 2] + word[at] + word[at + 2 :]
        for typed in "ex :.\u00a0":
            yield word[:at] + typed + word[at:]
            yield word[:at] + typed + word[at + 1 :]


def test_every_slip_of_one_key_in_a_keyword_is_reported_or_harmless():
    clean = steps_by_scenario(parse(LINES))
    lost = []
    for number in STEPS + HEADINGS:
        line = LINES[number].strip()
        keyword = line[: line.index(" " if number in STEPS else ":") + 1]
        for slip in slips_of(keyword):
            feature = parse([*LINES[:number], line.replace(keyword, slip, 1), *LINES[number + 1 :]])
            if not notes_on(feature).problems and not any(hollow_parts(feature, EVERYTHING)):
                found = steps_by_scenario(feature)
                # A step whose text has changed is undefined, so it fails when it runs.
                if list(map(len, found)) != list(map(len, clean)):
                    lost.append((number + 1, slip))
    assert not lost, f"{lost}"


def test_lines_in_any_order_give_problems_and_never_a_traceback():
    generator = random.Random(1)
    extras = ["Gvien x", "Scenaro: x", "Exampels:", "|", "@", "And x", "* x", "1.", "Featur: x", "prose", ":"]
    for _ in range(300):
        lines = list(LINES)
        for _ in range(generator.randint(1, 6)):
            at = generator.randrange(len(lines))
            lines[at : at + generator.randint(0, 3)] = generator.sample(
                LINES + extras, generator.randint(1, 2)
            )
        assert all(1 <= problem.line <= len(lines) for problem in notes_on(parse(lines)).problems), lines
