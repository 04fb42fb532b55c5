"""Finds the parts of a well-formed feature that would pass without testing anything."""

import re
from collections.abc import Iterator
from typing import Any

from behave.model import Rule, ScenarioOutline

from harness.errors import did_you_mean
from harness.gherkin.keywords import keywords_of
from harness.gherkin.problems import Problem
from harness.names import fold

_BRACKETED = re.compile(r"<([^<>\n]+)>")
# Narrow enough to leave "hp < 3 and mana > 4" and a prompt such as "<20hp 5mv>" alone.
_NAME = re.compile(r"[^\W\d](?:[\w .-]*\w)?")
_SET_BY_BEHAVE = ("examples.name", "examples.index", "row.id", "row.index")


def hollow_parts(container: Any, config: Any) -> Iterator[Problem]:
    """Of a feature or rule. A part that the run leaves out may be a stub."""
    if not container.should_run(config):
        return
    if not container.run_items:
        yield Problem.at(container, f"This {container.type} has no scenario. Add one, or delete it.")
    for item in container.run_items:
        if isinstance(item, Rule):
            yield from hollow_parts(item, config)
            continue
        if not item.steps and item.should_run(config):
            yield Problem.at(item, "This scenario has no steps. Add some, or delete it.")
        if isinstance(item, ScenarioOutline):
            yield from _in_outline(item) if _is_asked_for(item, config) else ()
        elif item.should_run(config):
            yield from _missing_examples(item)


def _is_asked_for(outline: Any, config: Any) -> bool:
    """behave asks its rows for their names, and it may have none."""
    by_name = outline.should_run_with_name_select(config) or config.name_re.search(outline.name)
    return bool(by_name and outline.should_run_with_tags(config.tag_expression))


def _missing_examples(scenario: Any) -> Iterator[Problem]:
    """Cucumber runs an outline that has none once, which is right only if it has no placeholder."""
    keywords = keywords_of(scenario.feature.language)
    if keywords.is_outline(scenario.keyword) and any(
        _BRACKETED.search(_text_of(step)) for step in scenario.all_steps
    ):
        yield Problem.at(
            scenario,
            f'This outline has no examples to run. Add "{keywords.first("examples")}:" and a table.',
        )


def _in_outline(outline: Any) -> Iterator[Problem]:
    for examples in outline.examples:
        if examples.table is None or not examples.table.rows:
            yield Problem.at(
                examples, "These examples have no rows. Add a row of headings, and rows under it."
            )
            continue
        columns = examples.table.headings
        for name in {name for name in columns if columns.count(name) > 1}:
            yield Problem.at(examples, f'These examples have the column "{name}" twice. Rename one.')
        for step in outline.steps:
            for name in _unknown_placeholders(step, columns):
                advice = did_you_mean(name, columns) or " Add the column."
                yield Problem.at(
                    step, f"<{name}> is no column of the examples on line {examples.line}.{advice}"
                )


def _text_of(step: Any) -> str:
    cells = [cell for row in (step.table.headings, *step.table) for cell in row] if step.table else []
    return "\n".join([step.name, step.text or "", *cells])


def _unknown_placeholders(step: Any, columns: list[str]) -> Iterator[str]:
    text = _text_of(step)
    for name in _BRACKETED.findall(text):
        is_markup = f"</{name.partition(' ')[0]}>" in text
        if name in columns or name in _SET_BY_BEHAVE or is_markup:
            continue
        if not name.startswith("/") and (_NAME.fullmatch(name) or fold(name) in map(fold, columns)):
            yield name
