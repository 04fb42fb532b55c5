"""Feeds a feature file to behave's parser line by line, and notes each line that it would lose or refuse."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import Any

from behave.i18n import languages
from behave.model import Feature
from behave.parser import ParserError, State
from behave.runner_util import FeatureScenarioLocationCollector2

from harness.errors import CouldNotTell, did_you_mean
from harness.gherkin.keywords import Keywords, keywords_of, language_with_feature
from harness.gherkin.lean_steps import LeanParser
from harness.gherkin.matching import is_defined
from harness.gherkin.problems import Problem
from harness.gherkin.scenarios import Scenario, scenario_from
from harness.gherkin.typos import Typo, Typos, misplaced
from harness.textfiles import read_text

_INVISIBLE = "\u200b\u200e\u200f\u2060\ufeff\x1a"
_LANGUAGE = re.compile(r"#\s*language\s*:\s*(.*)", re.IGNORECASE)
_OVERVIEW = (State.FEATURE, State.RULE)
_BEFORE_STEPS = (State.SCENARIO, State.BACKGROUND)
_AFTER_A_STEP = (State.STEPS, State.TABLE)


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
    return _Reader(text, path, language or "en").read()


def notes_on(feature: Any) -> Notes:
    notes: Notes = feature.harness_notes
    return notes


def _stand_in(path: Path, notes: Notes) -> Any:
    feature = Feature(str(path), 1, "Feature", path.name)
    feature.harness_notes = notes
    return feature


class _Hopeless(Exception):
    """Whatever else is said about the file would follow from the problem just noted."""


class _Reader:
    def __init__(self, text: str, path: Path, language: str) -> None:
        self._lines = text.splitlines()
        self._path = path
        self._language = language
        self._notes = Notes(len(self._lines))
        self._parser = LeanParser()
        self._parser.reset(str(path))
        self._skipping = False  # through the lines that belong to one that was refused

    def read(self) -> Any:
        parser = self._parser
        try:
            self._use_language(self._language)
            for parser.line, line in enumerate(self._lines, 1):
                self._take(line)
            self._finish()
        except _Hopeless:
            return _stand_in(self._path, self._notes)
        parser.feature.parser = parser  # for context.execute_steps
        parser.feature.harness_notes = self._notes
        return parser.feature

    @property
    def _keywords(self) -> Keywords:
        return keywords_of(self._parser.language)

    def _use_language(self, code: str) -> None:
        if code not in languages:
            advice = did_you_mean(code, languages) or " `behave --lang-list` lists the codes."
            self._note(f'Gherkin has no language "{code}".{advice}')
            raise _Hopeless
        self._parser.language, self._parser.keywords = code, languages[code]

    def _take(self, line: str) -> None:
        parser = self._parser
        text = line.strip().strip(_INVISIBLE).strip()
        if parser.state is State.MULTILINE_TEXT:
            self._take_doc_string(line)
        elif text.startswith("#"):
            if parser.state is State.INITIAL and (found := _LANGUAGE.fullmatch(text)):
                self._use_language(found[1])
        elif text.startswith(('"""', "'''")) and parser.state in _AFTER_A_STEP and not self._skipping:
            if not self._feed(line):  # Unstripped: its indentation is that of the lines to come.
                self._note("This doc string belongs to no step. Put it under one.")
        elif text:
            self._take_statement(self._keywords.respaced(text))

    def _take_doc_string(self, line: str) -> None:
        try:
            self._parser.action(line)
        except ParserError:
            start = self._parser.multiline_start
            self._note(
                f"This line is indented less than the doc string of line {start}. Close that, or indent this."
            )
            raise _Hopeless from None

    def _take_statement(self, text: str) -> None:
        keywords = self._keywords
        heading = keywords.heading_of(text)
        if self._skipping and not text.startswith("@") and heading in (None, "examples"):
            return
        self._skipping = False
        if self._would_be_prose(text, heading):
            self._take_prose(text)
        elif text.startswith("|") and not re.search(r"(?<!\\)\|$", text[1:]):
            # behave would drop the row's last character, and read 16 as 1.
            self._mend(Typo('This table row does not end with "|". Add it.', f"{text} |"), text)
        elif not self._feed(text):
            self._mend(self._why_refused(text, heading), text)

    def _take_prose(self, text: str) -> None:
        parser, typos = self._parser, Typos(self._keywords, is_defined)
        if parser.state in _OVERVIEW:
            owner, typo = parser.scenario_container, typos.in_overview(text, self._following())
        else:
            owner, typo = parser.statement, typos.before_steps(text)
        if typo:
            self._mend(typo, text)
        else:
            owner.description.append(text)

    def _would_be_prose(self, text: str, heading: str | None) -> bool:
        state = self._parser.state
        if text.startswith("@"):
            return False
        if state in _OVERVIEW:
            return heading in (None, "feature", "examples")
        is_step = self._keywords.after_step(text) is not None
        return state in _BEFORE_STEPS and not is_step and heading in (None, "feature", "background")

    def _feed(self, text: str) -> bool:
        try:
            self._parser.action(text)
        except ParserError:
            return False
        return True

    def _mend(self, typo: Typo, text: str) -> None:
        self._note(typo.problem)
        if typo.mended and self._feed(typo.mended):
            return
        if self._parser.feature is None:
            raise _Hopeless
        in_no_scenario = self._parser.state in (*_OVERVIEW, State.TAGGABLE_STATEMENT)
        self._skipping = in_no_scenario or self._keywords.heading_of(text) is not None

    def _why_refused(self, text: str, heading: str | None) -> Typo:
        parser, keywords = self._parser, self._keywords
        typos = Typos(keywords, is_defined)
        if text.startswith("@"):
            return Typo(
                'A line of tags holds only tags. Begin each with "@", and leave spaces out of them.', "@tag"
            )
        if parser.feature is None:
            return self._why_no_feature(text, typos)
        if heading:
            return misplaced(text.partition(":")[0], heading)
        if parser.state is State.TAGGABLE_STATEMENT:
            misplaced_tags = Typo("Tags belong above a heading, and this line is none. Move the tags.", None)
            return typos.heading(text) or misplaced_tags
        if text.startswith("|"):
            if parser.table is None:
                return Typo("This table belongs to no step. Put it under one.", None)
            cells = len(parser.table.headings)
            return Typo(
                f'This row does not have {cells} cells, as the first has. Write a "|" in a cell as "\\|".',
                None,
            )
        if (rest := keywords.after_step(text)) is not None:
            return Typo(
                f'A first step cannot begin with "{text.split()[0]}". Write "{keywords.words[0]}".',
                f"* {rest}",
            )
        return (
            typos.step(text, sure=True)
            or typos.heading(text)
            or Typo(
                'This line is not a step, a table row or a heading. If it is a comment, begin it with "#".',
                None,
            )
        )

    def _why_no_feature(self, text: str, typos: Typos) -> Typo:
        feature = self._keywords.first("feature")
        code = language_with_feature(text.partition(":")[0].strip())
        if code and code != self._parser.language:
            return Typo(
                f'This keyword is of another language. Begin the file with "# language: {code}".', None
            )
        typo = typos.heading(text)
        if typo and typo.mended and self._keywords.heading_of(typo.mended) == "feature":
            return typo
        return Typo(
            f'A feature file begins with "{feature}:". Add it, or make this line a comment with "#".', None
        )

    def _following(self) -> str:
        lines = (self._lines[index].strip() for index in range(self._parser.line, len(self._lines)))
        return self._keywords.respaced(next((line for line in lines if line and line[0] != "#"), ""))

    def _finish(self) -> None:
        parser = self._parser
        if parser.feature is None:
            parser.line = 1
            self._note("This file has no feature in it. Write one, or delete the file.")
            raise _Hopeless
        if parser.state is State.MULTILINE_TEXT:
            parser.line = parser.multiline_start
            self._note(
                f"This doc string swallows the rest of the file. Close it with {parser.multiline_terminator}."
            )
        elif parser.table is not None:
            parser.action_table("")

    def _note(self, text: str) -> None:
        self._notes.problems.append(Problem(os.path.relpath(self._path), max(self._parser.line, 1), text))
