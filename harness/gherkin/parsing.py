"""Reads feature files into behave's model, with notes of what is wrong with them."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import Any

from behave.model import Feature
from behave.runner_util import FeatureScenarioLocationCollector2
from gherkin.dialect import DIALECTS

from harness.errors import CouldNotTell, did_you_mean
from harness.gherkin.keywords import keywords_of
from harness.gherkin.lines import declared_language
from harness.gherkin.problems import OPEN_ROW, Problem
from harness.gherkin.reader import Reader
from harness.gherkin.scenarios import Scenario, scenario_from
from harness.textfiles import read_text


@dataclass
class Notes:
    """What reading a file found out, beside its feature."""

    line_count: int = 0
    problems: list[Problem] = field(default_factory=list)


def read_features(locations: Iterable[Any], language: str | None) -> Iterator[Any]:
    """Scenarios that are on none of the locations' lines are marked as skipped."""
    for name, in_file in groupby(locations, key=lambda location: location.filename):
        # macOS puts a binary ._NAME beside each file that it copies to a zip or a shared drive.
        if not Path(name).name.startswith("._"):
            collector = FeatureScenarioLocationCollector2(read_feature(Path(name).absolute(), language))
            for location in in_file:
                collector.add_location(location)
            yield collector.build_feature()


def read_scenarios(path: Path, project: Path) -> tuple[list[Scenario], list[Problem]]:
    feature = read_feature(path)
    return [scenario_from(each, project) for each in feature.walk_scenarios()], notes_on(feature).problems


def reread(scenario: Scenario, text: str, project: Path) -> list[Scenario]:
    """All those of the scenario's file, if it held this text."""
    feature = parse_feature(text, Path(scenario.file), scenario._model.feature.language)
    return [scenario_from(each, project) for each in feature.walk_scenarios()]


def read_feature(path: Path, language: str | None = None) -> Any:
    """behave's feature, however broken the file is. `notes_on` has what is wrong with it."""
    try:
        return parse_feature(read_text(path), path, language)
    except CouldNotTell as error:
        return _stand_in(path, Notes(problems=[Problem(os.path.relpath(path), 1, str(error))]))


def parse_feature(text: str, path: Path, language: str | None = None) -> Any:
    lines, file = text.splitlines(), os.path.relpath(path)
    line, code = declared_language(lines) or (1, language or "en")
    if code not in DIALECTS:
        advice = did_you_mean(code, DIALECTS) or " `behave --lang-list` lists the codes."
        problem = Problem(file, line, f'Gherkin has no language "{code}".{advice}')
        return _stand_in(path, Notes(len(lines), [problem]))
    reader = Reader(lines, str(path), code)
    feature = reader.read()
    notes = Notes(len(lines), [Problem(file, *problem) for problem in reader.problems])
    if feature is None:
        return _stand_in(path, notes)
    feature.parser, feature.harness_notes = _NestedSteps(code), notes
    return feature


def notes_on(feature: Any) -> Notes:
    notes: Notes = feature.harness_notes
    return notes


def _stand_in(path: Path, notes: Notes) -> Any:
    feature = Feature(str(path), 1, "Feature", path.name)
    feature.harness_notes = notes
    return feature


@dataclass
class _NestedSteps:
    """What `context.execute_steps` asks a feature's parser for."""

    language: str

    def parse_steps(self, text: str, filename: str | None = None) -> list[Any]:
        keywords = keywords_of(self.language)
        # After a first step, no line can be taken for a description.
        opening = [f"{keywords.first('feature')}:", f"{keywords.first('scenario')}:", f"{keywords.steps[0]}-"]
        reader = Reader(
            [*opening, *text.splitlines()], filename or "<string>", self.language, 1 - len(opening)
        )
        feature = reader.read()
        for line, problem in [*reader.problems, *((line, OPEN_ROW) for line in reader.open_rows)][:1]:
            raise CouldNotTell(f"Line {line} of the text given to execute_steps: {problem}")
        scenario, *others = feature.run_items
        first, *steps = scenario.steps
        if others or scenario.type != "scenario" or first.table is not None or first.text is not None:
            raise CouldNotTell("The text given to execute_steps must begin with a step, and have no heading.")
        return list(steps)
