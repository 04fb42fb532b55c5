"""A scenario's server log, unmasked, and the errors in it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from harness.engine.evidence import Sought
from harness.profile.watch import Log as LogSection
from harness.timeline import Change, LogLine
from harness.values import Number, as_value

# The rest of a stack trace, in Python, Java, .NET and their like.
_INDENTED = re.compile(r"\s+\S|Caused by: ")
_EXCEPTION = re.compile(r"[\w.]+(?:Error|Exception|Exit|Interrupt|Warning)\b")
_ABOUT_THE_STOP = re.compile(r"(?i)SIGTERM|\bsignal\b|shutting down|terminated|SystemExit|CancelledError")


@dataclass
class ErrorRecord:
    """A line that matches `log.errors`, and the lines that belong to it."""

    lines: list[str]
    while_stopping: bool

    @property
    def text(self) -> str:
        return "\n".join(self.lines)


class Log:
    def __init__(self, section: LogSection) -> None:
        self.lines: list[LogLine] = []
        self.errors: list[ErrorRecord] = []
        self.allowed: list[Sought] = []
        self._section = section
        self._growing: dict[str, ErrorRecord] = {}  # by source
        self._judged = 0
        self._searched: dict[Sought, int] = {}

    @property
    def has_new_errors(self) -> bool:
        return self._judged < len(self.errors)

    def add(self, lines: Sequence[LogLine], *, while_stopping: bool = False) -> None:
        self.lines += lines
        for line in lines:
            record = self._growing.pop(line.source, None)
            if record and self._continues(record, line.text):
                record.lines.append(line.text)
            elif self.is_error(line.text):
                self.errors.append(record := ErrorRecord([line.text], while_stopping))
            else:
                continue
            self._growing[line.source] = record

    def _continues(self, record: ErrorRecord, text: str) -> bool:
        if _INDENTED.match(text) or any(pattern.search(text) for pattern in self._section.continuations):
            return True
        # Python names the exception last, at the margin.
        in_traceback = "Traceback" in "".join(record.lines[:2]) and record.lines[-1][:1].isspace()
        return in_traceback and (bool(_EXCEPTION.match(text)) or not self.is_error(text))

    def is_error(self, text: str) -> bool:
        return any(pattern.search(text) for pattern in self._section.errors)

    def unexcused_error(self, unfinished: Sequence[str] = ()) -> str | None:
        """The first among the new records, and the lines that have no end yet."""
        self._growing.clear()  # What comes later must not hide behind an error that was allowed.
        records, self._judged = self.errors[self._judged :], len(self.errors)
        texts = [r.text for r in records if not (r.while_stopping and _ABOUT_THE_STOP.search(r.text))]
        for text in [*texts, *filter(self.is_error, unfinished)]:
            ignored = any(pattern.search(text) for pattern in self._section.ignore)
            if not ignored and not any(sought.is_in(text) for sought in self.allowed):
                return text
        return None

    def find(self, sought: Sought, unfinished: Sequence[str] = ()) -> str | None:
        """The first line that holds it. No line is searched twice for one text."""
        index = self._searched.get(sought, 0)
        while index < len(self.lines) and not sought.is_in(self.lines[index].text):
            index += 1
        self._searched[sought] = index
        return (
            self.lines[index].text
            if index < len(self.lines)
            else next(filter(sought.is_in, unfinished), None)
        )

    def changes(self, lines: Sequence[LogLine], character: str) -> Iterator[Change]:
        """Those of that character's vitals that the lines explain."""
        for line in lines:
            for name, cause in self._section.causes.items():
                if match := cause.pattern.search(line.text):
                    groups = match.groupdict()
                    amount, about = as_value(groups["amount"] or ""), groups.get("character") or character
                    if about.casefold() == character.casefold() and isinstance(amount, Number):
                        yield Change(
                            cause.vital, groups.get("cause") or name, -amount if cause.loss else amount
                        )
                    break
