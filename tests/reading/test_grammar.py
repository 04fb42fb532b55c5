import re

import pytest

from harness.gherkin import grammar
from harness.steps.phrases import catalogue


def values(phrase, text):
    source, converters = grammar.parse(phrase)
    found = re.fullmatch(source, text, re.IGNORECASE)
    return found and [convert(found[name]) for name, convert in converters.items()]


@pytest.mark.parametrize(
    "text",
    [
        "two  spaces\u00a0and Ann\u2019s \u22125",
        'Ann says, "hi there"',
        'Ann says \u201chi\u201d and "bye".',
        '{"heal":5,"who":["a","b"]}',
        "O'Brien\"; --",
        '"hello',
        'name = ""',
    ],
)
def test_text_in_quotes_is_taken_as_typed(text):
    assert values('I type "{command:Text}"', f"i  TYPE\u00a0\u201c{text}\u201d") == [text]


@pytest.mark.parametrize(
    "several",
    [
        '"a" or "b"',
        '"a" and "b" and "c"',
        '"a"or"b"',
        '"a "or "b"',
        '"a", "b"',
        '"Name: ", "(b)"',
        '"HP:" or "MP:"',
        '"a "/"<b>"',
        '"a" "b"',
        '"a""',
        '"a" on turn "3"',
        "\u201ca\u201d or \u201cb\u201d",
    ],
)
def test_several_values_are_never_read_as_one(several):
    assert values('I do not see "{text:Text}"', f"I do not see {several}") is None


def test_no_example_matches_two_phrases():
    for entry in catalogue:
        text = entry.example.partition("\n")[0]
        phrases = [other.phrase for other in catalogue if re.fullmatch(grammar.parse(other.phrase)[0], text)]
        assert phrases == [entry.phrase]


@pytest.mark.parametrize(
    "filler", [" ", "a ", '"', ' "a"', ' ""', '("', '" to "', ' of "1"', "\u200b", ' "a']
)
def test_a_long_line_that_nearly_matches_is_refused_without_backtracking_for_ever(filler):
    """With exponential or cubic backtracking this would outlast the suite's timeout."""
    for entry in catalogue:
        regex = re.compile(grammar.parse(entry.phrase)[0])
        for cut in re.finditer(r"\{", entry.phrase):
            start = grammar.readable(entry.phrase[: cut.start()])
            assert not regex.fullmatch(f"{start}a{filler * 3000}\0")
