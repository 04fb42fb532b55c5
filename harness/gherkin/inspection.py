"""Checks all that a run is about to read, before any scenario starts."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from textwrap import indent
from typing import Any

from behave.runner_util import collect_feature_locations

from harness.errors import CouldNotTell, did_you_mean
from harness.gherkin.matching import ignored_argument, meaning_of
from harness.gherkin.parsing import notes_on
from harness.gherkin.problems import Problem, listing, refusal
from harness.gherkin.project import ignored_settings, project_of
from harness.gherkin.scenarios import step_from
from harness.gherkin.structure import hollow_parts

# Notepad adds .txt unasked.
_MISNAMED = re.compile(r"(.*)\.feature(\.txt)?", re.IGNORECASE)


def require_sound(runner: Any) -> None:
    """A bad step alone fails only its own scenario, but is listed when the run is refused anyway."""
    if problems := file_problems(runner):
        raise CouldNotTell(refusal([*problems, *step_problems(selected(runner))]))


def warn(runner: Any) -> None:
    if dropped := listing(dropped_text(runner)):
        print(indent(dropped, "Warning: "), file=sys.stderr)


def selected(runner: Any) -> list[Any]:
    scenarios = (scenario for feature in runner.features for scenario in feature.walk_scenarios())
    return [scenario for scenario in scenarios if scenario.should_run(runner.config)]


def file_problems(runner: Any) -> list[Problem]:
    """Those with which behave would pass, or not run at all."""
    problems = [
        *ignored_settings(project_of(runner)),
        *_misnamed_files(runner.config.paths),
        *_lines_past_the_end(runner),
    ]
    for feature in runner.features:
        misread = notes_on(feature).problems
        problems += misread
        hollow = hollow_parts(feature, runner.config)
        # A feature may look empty only because its lines were misread.
        problems += [problem for problem in hollow if not misread or problem.line != feature.line]
    return [*problems, *_ignored_arguments(selected(runner))]


def dropped_text(runner: Any) -> Iterator[Problem]:
    """A project's own step gets its table as Cucumber reads it, so that a suite from there runs unchanged."""
    for step in (step for scenario in selected(runner) for step in scenario.all_steps):
        lines = getattr(step.table, "open_rows", ())
        if lines and not ignored_argument(written := step_from(step), meaning_of(written)):
            text = 'What follows the last "|" of this row is dropped, as in Cucumber. End the row with "|".'
            yield from (Problem(step.filename, line, text) for line in lines)


def step_problems(scenarios: Iterable[Any]) -> Iterator[Problem]:
    """Undefined steps and bad values."""
    for scenario in scenarios:
        for step in scenario.all_steps:
            if problem := meaning_of(step_from(step)).problem:
                yield Problem.at(step, problem)


def require_selection(runner: Any) -> None:
    if not selected(runner):
        raise CouldNotTell(_why_nothing_is_selected(runner))


def _why_nothing_is_selected(runner: Any) -> str:
    config = runner.config
    scenarios = [scenario for feature in runner.features for scenario in feature.walk_scenarios()]
    paths = ", ".join(map(str, config.paths))
    if not scenarios:
        return f"Nothing ran: no feature file in {paths} is selected. Their names must end in .feature."
    if not any(scenario.should_run_with_tags(config.tag_expression) for scenario in scenarios):
        expression = config.tags if isinstance(config.tags, str) else " and ".join(config.tags)
        known = sorted({f"@{tag}" for scenario in scenarios for tag in scenario.effective_tags})
        asked = [
            f"@{word}" for word in re.findall(r"[^\s@(),]+", expression) if word not in ("and", "or", "not")
        ]
        advice = next((did_you_mean(tag, known) for tag in asked if tag not in known), "")
        return f'Nothing ran: no scenario in {paths} matches the tags "{expression}".{advice}'
    if not any(scenario.should_run_with_name_select(config) for scenario in scenarios):
        advice = did_you_mean(config.name[0], [scenario.name for scenario in scenarios])
        return f'Nothing ran: no scenario in {paths} has "{"|".join(config.name)}" in its name.{advice}'
    return f"Nothing ran: no scenario in {paths} is left by those lines, tags and names together."


def _ignored_arguments(scenarios: Iterable[Any]) -> Iterator[Problem]:
    for step in (step for scenario in scenarios for step in scenario.all_steps):
        if step.table is not None or step.text is not None:
            written = step_from(step)
            if text := ignored_argument(written, meaning_of(written)):
                yield Problem.at(step, text)


def _misnamed_files(paths: Iterable[str]) -> Iterator[Problem]:
    for path in paths:
        for folder, _, names in os.walk(path):
            for name in names:
                if not name.endswith(".feature") and (found := _MISNAMED.fullmatch(name)):
                    text = f'behave would not read this file. Rename it to "{found[1]}.feature".'
                    yield Problem(os.path.relpath(Path(folder, name)), 1, text)


def _lines_past_the_end(runner: Any) -> Iterator[Problem]:
    """behave would run the file's last scenario instead."""
    counts = {Path(feature.filename).resolve(): notes_on(feature).line_count for feature in runner.features}
    for location in collect_feature_locations(runner.config.paths):
        count = counts.get(Path(location.filename).resolve()) if location.line else None
        if count and location.line > count:
            text = f"No scenario is on this line: the file has {count} lines. Give the line of a scenario."
            yield Problem(location.filename, location.line, text)
