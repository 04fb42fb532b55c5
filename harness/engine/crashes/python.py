"""Reads the stacks that Python prints."""

import re
from collections.abc import Sequence
from itertools import dropwhile, takewhile

from harness.engine.crashes.frames import Frame

# A logger may put its own words in front of each line.
_IN_TRACEBACK = re.compile(r'File "(?P<file>[^"]+)", line (?P<line>\d+)(?:, in (?P<function>\S+))?$')
_TRACEBACK = "Traceback (most recent call last)"
_IN_DUMP = re.compile(r' +File "(?P<file>[^"]+)", line (?P<line>\d+) in (?P<function>\S+)$')
_DUMP = re.compile(r"(?:Current thread 0x\w+.*|Stack) \(most recent call first\):")


def _frames(matches: list[re.Match[str] | None]) -> list[Frame]:
    frames = (Frame(m["function"] or "<module>", m["file"], int(m["line"])) for m in matches if m)
    return [frame for frame in frames if not frame.file.startswith("<frozen ")]


def last_traceback(lines: Sequence[str], *, within: int | None = None) -> list[Frame]:
    """With `within`, only one that ends among that many last lines."""
    if not any(map(_IN_TRACEBACK.search, lines[-(within or 0) :])):
        return []
    backwards = takewhile(lambda line: _TRACEBACK not in line, reversed(lines))
    return _frames([_IN_TRACEBACK.search(line) for line in backwards])


def dumped_stack(lines: Sequence[str]) -> list[Frame]:
    """What faulthandler wrote of the thread that got the signal."""
    dump = list(dropwhile(lambda line: not _DUMP.match(line), lines))[1:]
    return _frames([_IN_DUMP.match(line) for line in takewhile(lambda line: line.startswith(" "), dump)])
