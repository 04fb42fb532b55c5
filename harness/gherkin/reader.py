"""Cucumber's parser, which here also takes what behave's takes, and notes each line that would be lost."""

import re
from contextlib import suppress
from typing import Any

from gherkin.errors import ParserException
from gherkin.parser import Parser, ParserContext
from gherkin.token import Token
from gherkin.token_matcher import TokenMatcher

from harness.gherkin.building import Builder
from harness.gherkin.keywords import keywords_of
from harness.gherkin.lines import Lines, token_of
from harness.gherkin.matching import is_defined
from harness.gherkin.problems import OPEN_ROW
from harness.gherkin.refusals import FENCES, STRAY_TAGS, why_refused
from harness.gherkin.typos import Typo, Typos

_UP_TO_THE_LAST_BAR = re.compile(r"\|(?:(?:\\.|[^\\|])*+\|)++")
_WITH_STEPS = ("background", "scenario", "scenario_outline")


class _Hopeless(Exception):
    """Whatever else is said about the file would follow from the problem just noted."""


class Reader(Parser):
    def __init__(self, lines: list[str], file: str, language: str, first_line: int = 1) -> None:
        self._keywords = keywords_of(language)
        self._built = built = Builder(file, self._keywords)
        super().__init__(built)
        self.stop_at_first_error = True  # so that each is raised at its line, where it can be mended
        self.problems: list[tuple[int, str]] = []  # each with its line
        self.open_rows: list[int] = []  # the lines with text after their last bar, of all steps' tables
        self._lines = Lines(lines, first_line, self._keywords, lambda: built.fence)
        self._typos = Typos(self._keywords)
        self._context: ParserContext
        self._line = 0
        self._state = self._state_before_tags = self._state_after_step = 0  # the parser's
        self._fence = ""  # of the latest doc string, as it was typed
        self._skipping = False  # through the lines that belong to one that was refused

    def read(self) -> Any:
        """behave's feature, or None if too little of the file can be read."""
        with suppress(_Hopeless):
            self.parse(self._lines, TokenMatcher(self._keywords.language))
            return self._built.feature
        return None

    def match_token(self, state: int, token: Token, context: ParserContext) -> int:
        self._context, self._line = context, token.location["line"]
        if token.eof():
            self._finish()
        elif self._built.fence:
            self._take_doc_string(token, self._built.fence)
        else:
            self._take_statement(token)
        return self._state

    def match_TagLine(self, context: ParserContext, token: Token) -> bool:
        """The parser also calls it as it looks ahead."""
        try:
            return super().match_TagLine(context, token)
        except ParserException:
            line = token.location["line"]
            advice = 'Begin each with "@", and leave spaces out of them.'
            self.problems.append((line, f"A line of tags holds only tags. {advice}"))
            token.line = token_of("@tag", line).line
            return super().match_TagLine(context, token)

    def _feed(self, line: Token | str, state: int | None = None) -> str | None:
        """What kind of line the parser took it for, or None if it was refused."""
        token: Any = token_of(line, self._line) if isinstance(line, str) else line
        if not self._built.tags:
            self._state_before_tags = self._state
        try:
            self._state = super().match_token(self._state if state is None else state, token, self._context)
        except ParserException:
            return None
        if token.matched_type == "StepLine":
            self._state_after_step = self._state
        return str(token.matched_type)

    def _take_statement(self, token: Token) -> None:
        text = token.line.get_line_text()
        if self._skipping and text[0] != "@" and self._keywords.heading_of(text) in (None, "examples"):
            return
        self._skipping = False
        if text.startswith(FENCES):
            self._fence = text[:3]
        match self._feed(token):
            case "TableRow":
                self._check_row(text)
            case "BackgroundLine" if self._is_a_step(self._built.heading.name):
                self._note("This step would be taken for a name. Put it on a line of its own.")
            case "Other":
                self._take_prose(text)
            case None if not self._feed_as_behave_reads(token):
                self._mend(why_refused(text, self._built, self._keywords, self._typos), text)

    def _is_a_step(self, text: str) -> bool:
        step = self._keywords.after_step(text)
        return step is not None and is_defined(step)

    def _feed_as_behave_reads(self, token: Token) -> bool:
        """A keyword in any letter case, a step below the examples, and ''' for a fence."""
        text, built = token.line.get_line_text(), self._built
        if text.startswith("'''"):
            return bool(self._feed(" " * token.line.indent + '"""' + text[3:]))
        step = self._keywords.recased(text)
        if step is None or built.feature is None or built.tags:
            return False
        below_examples = built.heading.type == "examples" and self._state_after_step
        return self._feed(step, below_examples or None) == "StepLine"

    def _take_prose(self, text: str) -> None:
        owner, below = self._built.heading, self._lines.prose_after(self._line)
        if owner.type == "examples" and text.endswith("|"):
            typo: Typo | None = Typo('This table row does not begin with "|". Add it.', None)
        elif owner.type not in _WITH_STEPS:
            typo = self._typos.in_overview(text, below)
        elif (step := self._keywords.recased(text)) is None:
            typo = self._typos.before_steps(text)
        elif owner.description and self._typos.goes_on(owner.description[-1], text, below):
            typo = None
        else:
            self._feed(step)
            return
        if typo:
            self._mend(typo, text)
        else:
            owner.description.append(text)

    def _check_row(self, text: str) -> None:
        """Cucumber drops what follows the last bar, and so a whole column if no row is closed."""
        table, closed = self._built.table, _UP_TO_THE_LAST_BAR.match(text)
        rest = text[closed.end() if closed else 1 :].strip()
        width = len(table.headings)
        fits = not table.rows or len(table.rows[-1].cells) == width
        is_open = bool(rest) and not (fits and rest.startswith("#"))
        if is_open and closed and fits and self._built.heading.type != "examples":
            table.open_rows.append(self._line)  # Whether that will do depends on the step.
            self.open_rows.append(self._line)
        elif is_open or not closed:
            self._note(OPEN_ROW)
            (table.rows[-1].cells if table.rows else table.headings).append(rest)
        elif not fits and table.open_rows:
            self.problems += [(line, OPEN_ROW) for line in table.open_rows]
        elif not fits:
            self._note(
                f'This row does not have {width} cells, as the first has. Write a "|" in a cell as "\\|".'
            )
        if table.rows and len(table.rows[-1].cells) != width:
            del table.rows[-1]

    def _take_doc_string(self, token: Token, fence: Token) -> None:
        text = token.line.get_line_text()
        if token.line.indent < fence.line.indent and self._typos.is_gherkin(text.strip()):
            start = fence.location["line"]
            self._note(
                f"This line is indented less than the doc string of line {start}. Close that, or indent this."
            )
            raise _Hopeless
        if text.startswith(self._fence) and self._typos.is_gherkin(text[3:].strip()):
            self._note("What follows the end of a doc string would be lost. Put it on a line of its own.")
        if self._fence != "'''":
            self._feed(token)
        else:
            self._feed(
                '"""' if text.startswith("'''") else token.line.get_line_text(0).replace('"""', r"\"" * 3)
            )

    def _mend(self, typo: Typo, text: str) -> None:
        self._note(typo.problem)
        built = self._built
        # Tags have led the parser to expect a rule, if it found no other heading below them.
        state = self._state_before_tags if built.tags else None
        if typo.mended and self._feed(typo.mended, state):
            return
        if built.feature is None or text.startswith(FENCES):
            raise _Hopeless
        in_no_scenario = bool(built.tags) or built.heading.type in ("feature", "rule")
        self._skipping = in_no_scenario or text[0] == "|" or self._keywords.heading_of(text) is not None
        if state is not None:
            self._state, built.tags = state, []

    def _finish(self) -> None:
        built = self._built
        if built.feature is None:
            self.problems.append((1, "This file has no feature in it. Write one, or delete the file."))
        elif built.fence:
            text = f"This doc string swallows the rest of the file. Close it with {self._fence}."
            self.problems.append((built.fence.location["line"], text))
        elif built.tags:
            self.problems.append((built.tags[0].line, STRAY_TAGS.format("the file ends here")))

    def _note(self, text: str) -> None:
        self.problems.append((self._line, text))
