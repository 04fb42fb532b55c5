"""A feature file's lines for Cucumber's parser, less what word processors add to them."""

import re
from collections.abc import Callable, Iterator

from gherkin.gherkin_line import GherkinLine
from gherkin.token import Token
from gherkin.token_scanner import TokenScanner

from harness.gherkin.keywords import Keywords

_INVISIBLE = "\u200b\u200e\u200f\u2060\ufeff\x1a"
_LANGUAGE = re.compile(r"#\s*language\s*:\s*(\S+)", re.IGNORECASE)


def token_of(line: str, number: int) -> Token:
    return Token(GherkinLine(line, number), {"line": number})


def declared_language(lines: list[str]) -> tuple[int, str] | None:
    """The line and the code of a `# language:` above the feature."""
    for number, text in enumerate(map(_visible, lines), 1):
        if found := _LANGUAGE.fullmatch(text):
            return number, found[1]
        if text and text[0] not in "#@":
            break
    return None


class Lines(TokenScanner):
    """Outside doc strings, it passes over comments and empty lines."""

    def __init__(
        self, lines: list[str], first: int, keywords: Keywords, in_doc_string: Callable[[], object]
    ) -> None:
        self._lines, self._first, self._keywords = lines, first, keywords
        self._unread = enumerate(lines, first)
        self._in_doc_string = in_doc_string

    def read(self) -> Token:
        for number, line in self._unread:
            if self._in_doc_string():
                return token_of(line, number)
            if text := self._statement(line):
                return token_of(line[: len(line) - len(line.lstrip())] + text, number)
        return Token(None, {"line": self._first + len(self._lines)})  # type: ignore[arg-type]  # the end

    def prose_after(self, number: int) -> Iterator[str]:
        """Up to the next scenario, background, rule or tag."""
        for index in range(number + 1 - self._first, len(self._lines)):
            if text := self._statement(self._lines[index]):
                if text[0] == "@" or self._keywords.heading_of(text) not in (None, "feature", "examples"):
                    return
                yield text

    def _statement(self, line: str) -> str:
        text = _visible(line)
        return "" if text.startswith("#") else self._keywords.respaced(text)


def _visible(line: str) -> str:
    return line.strip().strip(_INVISIBLE).strip()
