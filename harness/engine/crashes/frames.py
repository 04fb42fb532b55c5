"""A stack as failures show it, the same in every run: no run-time addresses, pids or scratch folders."""

import os
import re
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

_SHOWN = 30
# The scratch folder may be an earlier run's, in which server.prepare built the game.
_OUR_FOLDERS = r".*/mud-[0-9a-f]{10}/\d{6}/|/harness/(?:workdir|project|dir\d+)/|.*/(?:site|dist)-packages/"


class Frame(NamedTuple):
    function: str
    file: str  # the source, or without a line the program
    line: int = 0


def show(frames: Sequence[Frame], project: Path) -> str:
    """One a line, innermost first."""
    prefix = re.compile(rf"^(?:{_OUR_FOLDERS}|{re.escape(str(project.absolute()))}/)")
    lines = [
        f"\n  {function} at {prefix.sub('', os.path.normpath(file))}:{line}"
        if line
        else f"\n  {function} in {Path(file).name}"
        for (function, file, line), _ in groupby(frames)
    ]
    return "".join(lines[:_SHOWN]) + "\n  ..." * (len(lines) > _SHOWN)


def has_lines(frames: Sequence[Frame]) -> bool:
    return any(frame.line for frame in frames)


def first_round(frames: Sequence[Frame]) -> list[Frame]:
    """Of an endless recursion. Where in the round the stack ran out is chance, and how it began is not."""
    outermost_first: list[Frame] = []
    for frame in reversed(frames):
        if frame in outermost_first:
            return outermost_first[::-1]
        outermost_first.append(frame)
    return list(frames)


def shared_by(samples: Sequence[Sequence[Frame]]) -> list[Frame]:
    """The calls that all are inside. The innermost holds the loop, and gets the first line that was seen."""
    shared: list[Frame] = []
    for level in zip(*(reversed(sample) for sample in samples), strict=False):
        if len({frame[:2] for frame in level}) > 1:
            break
        shared.append(min(level))
        if len(set(level)) > 1:
            break
    return shared[::-1]
