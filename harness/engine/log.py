"""A scenario's server log, unmasked, and the errors in it."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from harness.engine.crashes import findings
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
    """A line that matches `log.errors` or begins a checker's finding, and the lines that belong to it."""

    lines: list[str]
    while_stopping: bool
    place: int  # of its first line in the log
    is_finding: bool

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    @property
    def is_about_stop(self) -> bool:
        return self.while_stopping and not self.is_finding and bool(_ABOUT_THE_STOP.search(self.text))


class Log:
    def __init__(self, section: LogSection, is_finding: Callable[[str], bool]) -> None:
        self.lines: list[LogLine] = []
        self.errors: list[ErrorRecord] = []
        self.allowed: list[Sought] = []
        self._section, self._is_finding = section, is_finding
        self._growing: dict[str, ErrorRecord] = {}  # by source
        self._judged = 0
        self._of_expected_crashes: set[int] = set()  # places
        self._searched: dict[Sought, int] = {}

    @property
    def has_new_errors(self) -> bool:
        return self._judged < len(self.errors)

    @property
    def has_new_finding(self) -> bool:
        return self.has_new_errors and any(record.is_finding for record in self.errors[self._judged :])

    def excuse_fatal_finding(self) -> None:
        """It is the crash that a step expects."""
        for index in reversed(range(self._judged, len(self.errors))):
            if self.errors[index].is_finding and findings.is_fatal(self.errors[index].lines[0]):
                self._of_expected_crashes.add(self.errors[index].place)
                return

    def since(self, error: str) -> list[str]:
        """What the source of that error wrote from its first line on."""
        record = next((record for record in reversed(self.errors) if record.text == error), None)
        lines = self.lines[record.place :] if record else []
        return [line.text for line in lines if line.source == lines[0].source] or [error]

    def add(self, lines: Sequence[LogLine], *, while_stopping: bool = False) -> None:
        for place, line in enumerate(lines, len(self.lines)):
            record = self._growing.pop(line.source, None)
            if record and self._continues(record, line.text):
                record.lines.append(line.text)
            elif self.is_error(line.text):
                record = ErrorRecord([line.text], while_stopping, place, self._is_finding(line.text))
                self.errors.append(record)
            else:
                continue
            self._growing[line.source] = record
        self.lines += lines

    def _continues(self, record: ErrorRecord, text: str) -> bool:
        if self._is_finding(text):  # It must not hide behind an error that is allowed.
            return False
        if _INDENTED.match(text) or any(pattern.search(text) for pattern in self._section.continuations):
            return True
        # Python names the exception last, at the margin.
        in_traceback = "Traceback" in "".join(record.lines[:2]) and record.lines[-1][:1].isspace()
        return in_traceback and (bool(_EXCEPTION.match(text)) or not self.is_error(text))

    def is_error(self, text: str) -> bool:
        return any(pattern.search(text) for pattern in self._section.errors) or self._is_finding(text)

    def unexcused_error(self, unfinished: Sequence[str] = ()) -> str | None:
        """The first among the new records, and the lines that have no end yet."""
        self._growing.clear()  # What comes later must not hide behind an error that was allowed.
        records, self._judged = self.errors[self._judged :], len(self.errors)
        texts = [r.text for r in records if r.place not in self._of_expected_crashes and not r.is_about_stop]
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
