"""Separates text from terminal escape codes, however it is cut into pieces."""

import re
from bisect import bisect_left
from functools import cached_property, lru_cache
from itertools import accumulate

# Every form has a longest length, so a code that never ends holds back little text.
_CSI_START = r"\[[0-?]{0,64}+[ -/]{0,4}+"
_STRING_START = r"[\]PX^_][^\x07\x1b\n]{0,4096}+"
_UNFINISHED = rf"(?:{_CSI_START}|{_STRING_START}\x1b?|M(?:[0-9]\x1b?)?|[ -/]{{0,4}})\Z"
_AFTER_ESCAPE = "|".join(
    [
        rf"{_CSI_START}[@-~]",
        _UNFINISHED,
        rf"{_STRING_START}(?:\x07|\x1b\\)",
        r"M[0-9]\x1b(?!\[)",  # not ANSI: some servers probe for their own client with it
        r"[ -/]{0,4}+[0-~]",
    ]
)
_CODE = re.compile(rf"([\x00-\x08\x0b-\x1f\x7f](?:(?<=\x1b)(?:{_AFTER_ESCAPE})|))")
_UNFINISHED_CODE = re.compile(rf"\r|\x1b{_UNFINISHED}")
_RETURN_IN_LINE_END = re.compile(r"\r(?:(?=[\r\n])|(?<=\n\r))")
_TO_LINE_START = re.compile(r"[\r\v\f]|\x1b[DEM]|\x1b\[(?:\d*(?:;0*1?)?[Hf]|\d*[ABEFde]|0*1?[G`])")
_TO_ELSEWHERE = re.compile(r"\x08|\x1b8|\x1b\[[\d;]*[CDGHIZ`afu]")


@lru_cache(maxsize=4096)
def _stand_in(code: str) -> str:
    """A cursor move leaves a gap, so that words or digits drawn at different places do not join."""
    if _TO_LINE_START.fullmatch(code):
        return "\n"
    return " " if _TO_ELSEWHERE.fullmatch(code) else ""


class Stripped:
    """A piece of text that ends on a whole code, with its codes and without."""

    def __init__(self, raw: str, parts: list[str]) -> None:
        self.raw = raw
        self.parts = parts  # text and codes by turns
        self._plain_parts = parts.copy()
        self._plain_parts[1::2] = map(_stand_in, parts[1::2])
        self.plain = "".join(self._plain_parts)

    def raw_offset(self, plain_offset: int) -> int:
        """The length of the shortest start of `raw` that gives so much of `plain`."""
        if not plain_offset or len(self.parts) == 1:
            return plain_offset
        if plain_offset == len(self.plain) and self.parts[-1]:
            return len(self.raw)
        plain_ends, raw_ends = self._ends
        part = bisect_left(plain_ends, plain_offset)
        return raw_ends[part] - (plain_ends[part] - plain_offset)

    @cached_property
    def _ends(self) -> tuple[list[int], list[int]]:
        return list(accumulate(map(len, self._plain_parts))), list(accumulate(map(len, self.parts)))


class Stripper:
    def __init__(self) -> None:
        self.held = ""  # a code that may not be whole yet
        self._previous = " "

    def feed(self, raw: str) -> Stripped:
        raw = text = self.held + raw
        if "\r" in raw:
            # NUL stands for nothing and keeps the offsets. What is left is a return that moves the cursor.
            text = _RETURN_IN_LINE_END.sub("\0", self._previous + raw)[1:]
        parts = _CODE.split(text)
        self.held = ""
        if len(parts) > 1 and not parts[-1] and _UNFINISHED_CODE.fullmatch(parts[-2]):
            raw, self.held = raw[: -len(parts[-2])], raw[-len(parts[-2]) :]
            del parts[-2:]
        self._previous = raw[-1:] or self._previous
        return Stripped(raw, parts)
