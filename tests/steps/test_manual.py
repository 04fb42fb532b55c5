from harness.gherkin import grammar
from harness.steps import manual
from harness.steps.phrases import catalogue
from tests.projects import ROOT


def test_the_page_is_up_to_date():
    page = (ROOT / "docs/steps.md").read_text(encoding="utf-8")
    assert page == manual.page(), "Run: python -m harness.steps.manual > docs/steps.md"


def test_the_command_lists_every_phrase_with_its_example_and_named_form(project):
    result = project.cli("steps")
    assert result.code == 0
    for entry in catalogue:
        assert f"\n{grammar.readable(entry.phrase)}\n" in result.out
        assert f"Example: {entry.example.splitlines()[0]}\n" in result.out
        assert entry.named is None or f"By name: {grammar.readable(entry.named)}\n" in result.out


def test_words_narrow_the_list(project):
    assert project.cli("steps", "NOT", "greyed").out == (
        "Menus\n"
        "-----\n"
        "\n"
        'I see that "LABEL" is not greyed\n'
        '    Example: I see that "Fever" is not greyed\n'
        '    By name: "WHO" sees that "LABEL" is not greyed\n'
    )


def test_a_word_that_is_in_no_phrase_gets_the_nearest(project):
    result = project.cli("steps", "tmeline")
    assert result.code == 2
    assert result.out.startswith('No phrase has "tmeline" in it. Did you mean "timeline"')
