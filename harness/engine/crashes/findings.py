"""Reads the reports of the sanitizers and of valgrind."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from harness.engine.crashes.frames import Frame, show

_SANITIZER = re.compile(r"(?:==\d+== ?|^)(?:ERROR|WARNING): (?P<tool>\w+Sanitizer): (?P<what>.+)")
_UNDEFINED = re.compile(
    # Games word the errors of their own scripts like this too, but with no column.
    r"(?P<file>[^\s:]+):(?P<line>\d+)(?::\d+|(?=: runtime error: .*(?:type '|null pointer)))"
    r": runtime error: (?P<what>.+)"
)
_VALGRIND = re.compile(
    r"==[\d:. ]+== (?P<what>(?:Invalid (?:read|write|free|alignment|size)|Mismatched |Use of uninitialised"
    r"|Conditional jump or move|Syscall param |Source and destination overlap|Jump to the invalid address"
    r"|Argument '\w+' of function|realloc\(\) with size 0|Possible data race|Conflicting (?:load|store)"
    r"|[\d,]+ (?:\(.*\) )?bytes in [\d,]+ blocks are definitely lost"
    r"|Process terminating with default action of signal \d+ \(SIG(?:SEGV|BUS|ABRT|FPE|ILL|TRAP|SYS)\)).*)"
)
_PID = re.compile(r"^==[\d:. ]+==")
_FRAMES = [
    re.compile(pattern)
    for pattern in (
        r" *#\d+ (?:0x\w+ in )?(?P<function>.+?) (?P<file>/.+?):(?P<line>\d+)(?::\d+)?(?: \(.*\))?$",
        r" *#\d+ (?:0x\w+ in )?(?P<function>.+?) (?P<file>[^\s(]\S*?):(?P<line>\d+)(?::\d+)?(?: \(.*\))?$",
        r" *#\d+ (?:0x\w+ +(?:in )?)?(?P<function>.*?) ?\((?P<file>[^()]+?)(?:\+0x\w+)?\)(?: \(BuildId.*)?$",
        r" *#\d+ 0x\w+ in (?P<function>.+?) (?P<file>\S+)$",
        r" *(?:at|by) 0x\w+: (?P<function>.+) \((?P<file>[^()]+):(?P<line>\d+)\)$",
        r" *(?:at|by) 0x\w+: (?P<function>.+?)(?: \(in (?P<file>.+)\))?$",
    )
]
_NOT_THE_GAMES = re.compile(
    r"sanitizer[_/]|compiler-rt|vg_replace_|vgpreload|^\.\.?/(?:csu|sysdeps|nptl|stdlib|assert|libio)/"
    r"|/?lib(?:c|[a-z]+san|steppedclock|stacks|pthread|stdc\+\+)[-.][^/]*$|^<unknown module>"
)
_STARTS = {"_start", "(below main)"}
_VARYING = re.compile(
    r" on (?:unknown )?address.*| at pc 0x.*| in loss record .*| \(pid=\d+\)| \(tid=.*?\)"
    r"| \[0x\w+,0x\w+\)|:? (?:at |on )?0x\w{6,}"
)
_END = re.compile(r"SUMMARY: |HINT: |Shadow bytes|\w+Sanitizer can not provide|==[\d:. ]+== *$")
_QUOTABLE = re.compile(r"(?:==[\d:. ]+==|(?:ERROR|WARNING): \w+Sanitizer: |(?::\d+)+: runtime error: ).*")
_MOST_CAPTIONS = 10


def _head(text: str) -> re.Match[str] | None:
    # Every line of the log comes this way.
    if ": runtime error: " in text and (match := _UNDEFINED.search(text)):
        return match
    if "==" in text or "Sanitizer: " in text:
        return _SANITIZER.search(text) or _VALGRIND.search(text)
    return None


def is_head(text: str) -> bool:
    return _head(text) is not None


class Heads:
    """Tells the head of a finding from a player's words, which a game may log."""

    def __init__(self) -> None:
        self._typed: set[str] = set()

    def note_typed(self, command: str) -> None:
        if match := _QUOTABLE.search(command):
            self._typed.add(match[0].rstrip())

    def is_head(self, text: str) -> bool:
        if not is_head(text):
            return False
        for words in sorted(self._typed, key=len, reverse=True):
            if text.rstrip() == words or not text.startswith(words):  # A true one may begin with them.
                text = text.replace(words, "")
        return is_head(text)


def is_sanitizers_crash(head: str) -> bool:
    return "ERROR: " in head and "LeakSanitizer" not in head


def is_fatal(text: str) -> bool:
    """Whether the server usually dies of what this line begins."""
    return is_head(text) and (is_sanitizers_crash(text) or "Process terminating" in text)


def is_whole(report: Sequence[str]) -> bool:
    return any(_END.match(line) or (not line and _UNDEFINED.search(report[0])) for line in report)


def tool_and_fault(head: str) -> tuple[str, str]:
    match = _head(head)
    assert match
    tool = {_VALGRIND: "valgrind", _UNDEFINED: "UndefinedBehaviorSanitizer"}.get(match.re) or match["tool"]
    return tool, _VARYING.sub("", match["what"]).rstrip(":. ").removesuffix(" in thread T0")


def _parts(report: Sequence[str]) -> Iterator[Frame | str]:
    for line in report[1:]:
        if _END.match(line) or is_head(line) or (not line and _UNDEFINED.search(report[0])):
            return
        text = _PID.sub("", line)
        if match := next(filter(None, (pattern.match(text) for pattern in _FRAMES)), None):
            function, file = match["function"] or "??", match["file"] or "??"
            if function not in _STARTS and not _NOT_THE_GAMES.search(file):
                yield Frame(function, file, int(match.groupdict().get("line") or 0))
        elif text.strip():
            yield _VARYING.sub("", re.sub(r"^(?:Address )?0x\w+", "The address", text.strip()))


def first_frame(report: Sequence[str]) -> Frame | None:
    return next((part for part in _parts_or_place(report) if isinstance(part, Frame)), None)


def _parts_or_place(report: Sequence[str]) -> list[Frame | str]:
    """Without print_stacktrace, UndefinedBehaviorSanitizer gives only a place."""
    parts, place = list(_parts(report)), _UNDEFINED.search(report[0])
    if place:
        frames: list[Frame | str] = [part for part in parts if isinstance(part, Frame)]
        return frames or [Frame("??", place["file"], int(place["line"]))]
    return parts


def describe(report: Sequence[str], project: Path) -> str:
    """Its head: the fault and its stacks. `report` begins with it, and may go on past its end."""
    text, captions = "{}: {}".format(*tool_and_fault(report[0])), 0
    if "stack-overflow" in text:
        return text  # Its frames begin anywhere in the recursion.
    for is_stack, parts in groupby(_parts_or_place(report), lambda part: isinstance(part, Frame)):
        group = list(parts)
        captions += 0 if is_stack else len(group)
        if captions > _MOST_CAPTIONS:
            break
        text += show([part for part in group if isinstance(part, Frame)], project)
        text += "".join(f"\n{part[:300]}" for part in group if isinstance(part, str))
    return text
