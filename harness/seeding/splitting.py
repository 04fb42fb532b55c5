"""Splits a SQL script as its engine's own client would, in one pass."""

import re
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Statement:
    line: int
    sql: str
    # The SQL with no comments, every string as '' and every quoted name as "name": safe to search.
    outline: str
    copy_data: str | None = None


class BadScript(ValueError):
    def __init__(self, line: int, problem: str) -> None:
        super().__init__(problem)
        self.line = line


_GO = r"(?P<go>^[ \t]*+GO(?:[ \t]++(?P<times>\d{1,6}))?[ \t\r]*+(?:--.*+)?$)"
_TOKENS = {
    "sqlite": rf"""{_GO}|(?P<comment>--.*)|(?P<block>/\*)|(?P<string>')|(?P<name>["`\[])|(?P<end>;)""",
    "postgresql": (
        r"""(?P<comment>--.*)|(?P<block>/\*)|(?P<escaped>(?<![\w$])[Ee]')|(?P<string>')|(?P<name>")"""
        r"|(?P<dollar>(?<![\w$])\$(?:[^\W\d]\w*+)?\$)|(?P<meta>\\.*)|(?P<end>;)"
    ),
    "mariadb": (
        r"(?P<delimiter>^[ \t]*+(?i:delimiter)[ \t]++(?=\S))|(?P<end>DELIMITER)"
        r"|(?P<comment>--(?!\S).*|#.*|/\*M?!999999\\-[^*\n]*+\*/)|(?P<versioned>/\*M?!\d*|\*/(?!\*))"
        r"""|(?P<block>/\*)|(?P<escaped>['"])|(?P<name>`)"""
    ),
    "mssql": rf"""(?i:{_GO})|(?P<comment>--.*)|(?P<block>/\*)|(?P<string>')|(?P<name>["\[])""",
}
_REST_OF_QUOTED = {
    "'": re.compile(r"(?:[^']++|'')*+'"),
    '"': re.compile(r'(?:[^"]++|"")*+"'),
    "`": re.compile(r"(?:[^`]++|``)*+`"),
    "[": re.compile(r"(?:[^\]]++|\]\])*+\]"),
}
_REST_OF_ESCAPED = {
    "'": re.compile(r"(?:[^'\\]++|\\.|'')*+'", re.DOTALL),
    '"': re.compile(r'(?:[^"\\]++|\\.|"")*+"', re.DOTALL),
}
_OPAQUE = {
    "mariadb": (
        r"""(?s:'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+"|/\*(?!M?!).*?\*/)|`[^`]*+`|--(?!\S).*|#.*"""
    ),
    "mssql": r"""'[^']*+'|"[^"]*+"|\[(?:[^\]]++|\]\])*+\]|(?s:/\*.*?\*/)|--.*""",
}
_COMMENT_MARK = re.compile(r"/\*|\*/")
_REST_OF_LINE = re.compile(r".*")
_END_OF_COPY = re.compile(r"^\\\.(\r*)$", re.MULTILINE)
_COPY = re.compile(r"COPY\b.*\bFROM STDIN\b", re.IGNORECASE)
_HARMLESS_META = re.compile(r"\\(?:c|connect|restrict|unrestrict|echo|encoding|set ON_ERROR_STOP)\b")

_ROUTINE = re.compile(
    r"\s*CREATE\s+(?:OR\s+REPLACE\s+)?(?:DEFINER\s*=\s*\S+\s+)?(?:TEMP\w*\s+|AGGREGATE\s+)?"
    r"(?P<kind>TRIGGER|FUNCTION|PROCEDURE|EVENT|RULE)\b",
    re.IGNORECASE,
)
_BEGIN = re.compile(r'(?<![\w".@])BEGIN\b(?!\s+END\b)', re.IGNORECASE)
_BEGIN_ATOMIC = re.compile(r"\bBEGIN\s+ATOMIC\b(?!\s+END\b)", re.IGNORECASE)
# A block's END follows a semicolon, which tells it from the END of a CASE expression.
_END = re.compile(r"\s*END\b(?!\s+(?:IF|LOOP|WHILE|REPEAT|CASE|FOR)\b)", re.IGNORECASE)


def split(script: str, dialect: str) -> list[Statement]:
    if dialect in ("sqlite", "mariadb"):  # Their clients do this even inside a string.
        script = script.replace("\r\n", "\n")
    return _Splitter(script, dialect).run()


def rewrite(statement: Statement, dialect: str, pattern: str, new: str = "", count: int = 0) -> Statement:
    """Replace what `pattern` matches, except inside strings, comments and quoted names."""
    pieces, start = [], 0
    for found in re.finditer(f"(?P<wanted>{pattern})|{_OPAQUE[dialect]}", statement.sql, re.IGNORECASE):
        if found["wanted"]:
            pieces.append(statement.sql[start : found.start()] + found.expand(new))
            start = found.end()
            if len(pieces) == count:
                break
    sql = "".join(pieces) + statement.sql[start:]
    return replace(statement, sql=sql, outline="; ".join(part.outline for part in split(sql, dialect)))


class _Splitter:
    def __init__(self, text: str, dialect: str) -> None:
        self._text = text
        self._dialect = dialect
        self._use_delimiter(";")
        self._position = 0
        self._counted = 0  # how far lines have been counted
        self._line = 1
        self._statements: list[Statement] = []
        self._reset()

    def run(self) -> list[Statement]:
        while token := self._tokens.search(self._text, self._position):
            self._take_code(token.start())
            self._position = token.end()
            self._take_token(token)
        self._take_code(len(self._text))
        self._finish(len(self._text))
        return self._statements

    def _reset(self) -> None:
        self._start: int | None = None
        self._outline: list[str] = []
        self._piece = 0  # where in the outline the last inner semicolon was
        self._depth = 0
        self._routine = ""

    def _use_delimiter(self, delimiter: str) -> None:
        self._delimiter = delimiter
        pattern = _TOKENS[self._dialect].replace("DELIMITER", re.escape(delimiter))
        self._tokens = re.compile(pattern, re.MULTILINE)

    def _take_code(self, end: int) -> None:
        code = self._text[self._position : end]
        if self._start is None and code.strip():
            self._start = end - len(code.lstrip())
        self._outline.append(code)

    def _add(self, token: re.Match[str], outline: str) -> None:
        if self._start is None:
            self._start = token.start()
        self._outline.append(outline)

    def _take_token(self, token: re.Match[str]) -> None:
        match token.lastgroup:
            case "string" | "escaped" | "dollar":
                self._skip_quoted(token)
                self._add(token, "''")
            case "name":
                self._skip_quoted(token)
                name = re.sub(r"\W", "_", self._text[token.end() : self._position - 1])
                self._add(token, f'"{name}"')
            case "comment":
                self._outline.append(" ")
            case "block":
                self._skip_comment(token)
                self._outline.append(" ")
            case "versioned":  # MariaDB runs what is inside.
                self._add(token, " ")
            case "delimiter":
                self._change_delimiter(token)
            case "meta":
                if self._start is not None or not _HARMLESS_META.match(token[0]):
                    raise self._error(token.start(), f"{token[0].split()[0]} is a psql command, not SQL.")
            case "go":
                self._finish(token.start(), times=int(token["times"] or 1))
            case "end":
                if self._inside_routine():
                    self._add(token, ";")
                    self._piece = len(self._outline)
                else:
                    self._finish(token.start())

    def _skip_quoted(self, token: re.Match[str]) -> None:
        if token.lastgroup == "dollar":
            closing = self._text.find(token[0], self._position)
            end = closing + len(token[0]) if closing >= 0 else None
        else:
            patterns = _REST_OF_ESCAPED if token.lastgroup == "escaped" else _REST_OF_QUOTED
            rest = patterns[token[0][-1]].match(self._text, self._position)
            end = rest.end() if rest else None
        if end is None:
            raise self._error(token.start(), f"The {token[0]} that opens here is never closed.")
        self._position = end

    def _skip_comment(self, token: re.Match[str]) -> None:
        if self._dialect in ("postgresql", "mssql"):  # Their comments nest.
            depth = 1
            for mark in _COMMENT_MARK.finditer(self._text, self._position):
                depth += 1 if mark[0] == "/*" else -1
                if depth == 0:
                    self._position = mark.end()
                    return
        elif (closing := self._text.find("*/", self._position)) >= 0:
            self._position = closing + 2
            return
        raise self._error(token.start(), "The /* that opens here is never closed.")

    def _change_delimiter(self, token: re.Match[str]) -> None:
        if self._start is not None:  # a column of that name
            self._outline.append(token[0])
        elif rest := _REST_OF_LINE.match(self._text, self._position):
            self._use_delimiter(rest[0].split()[0])
            self._position = rest.end()

    def _inside_routine(self) -> bool:
        """Whether the semicolon just read belongs to the body of a trigger or the like."""
        if self._delimiter != ";":
            return False
        piece = "".join(self._outline[self._piece :])
        if not self._routine:
            if not (head := _ROUTINE.match(piece)):
                return False
            self._routine = head["kind"].upper()
        if self._routine == "RULE":
            self._depth += piece.count("(") - piece.count(")")
        elif _END.match(piece):
            self._depth -= 1
        elif self._dialect == "mariadb":
            self._depth += len(_BEGIN.findall(piece))
        elif (_BEGIN_ATOMIC if self._dialect == "postgresql" else _BEGIN).search(piece):
            self._depth = 1
        return self._depth > 0

    def _finish(self, end: int, times: int = 1) -> None:
        if self._start is not None:
            line = self._line_at(self._start)
            outline = " ".join("".join(self._outline).split())
            data = (
                self._take_copy_data(line) if self._dialect == "postgresql" and _COPY.match(outline) else None
            )
            self._statements += [
                Statement(line, self._text[self._start : end].rstrip(), outline, data)
            ] * times
        self._reset()

    def _take_copy_data(self, line: int) -> str:
        start = self._text.find("\n", self._position) + 1
        end = _END_OF_COPY.search(self._text, start) if start else None
        if end is None:
            raise BadScript(line, "The data of this COPY never ends with a line of \\.")
        self._position = end.end()
        # The data's lines end as its last one does.
        return self._text[start : end.start()].replace(f"{end[1]}\n", "\n")

    def _line_at(self, position: int) -> int:
        self._line += self._text.count("\n", self._counted, position)
        self._counted = position
        return self._line

    def _error(self, position: int, problem: str) -> BadScript:
        return BadScript(self._line_at(position), problem)
