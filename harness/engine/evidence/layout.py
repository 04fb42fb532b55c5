"""Undoes a game's line wrapping."""

import re

_ENDS_A_SENTENCE = re.compile(r"""[.!?:>]["')\]]*$""")
_COLUMNS_APART = re.compile(r"[^\s.!?] {2,}\S")
_PROMPT = re.compile(r"^.*> ")


def unwrapped(text: str, columns: int) -> str:
    """With the lines joined that the game has surely wrapped."""
    return _joined(text, columns, surely=True)


def perhaps_unwrapped(text: str, columns: int) -> list[str]:
    """With the lines joined that it may have wrapped: between words, or anywhere."""
    cut_anywhere = re.sub(rf"(?m)^(.{{{max(1, columns - 2)},}})\n", r"\1", text)
    return [_joined(text, columns, surely=False), cut_anywhere]


def _joined(text: str, columns: int, *, surely: bool) -> str:
    lines = text.split("\n")
    parts = [lines[0]]
    for index in range(1, len(lines)):
        line, following = lines[index - 1].rstrip(), lines[index].lstrip()
        if len(line) > columns // 4 and following and _is_wrapped(line, following, columns, surely=surely):
            parts[-1] = parts[-1].rstrip()
            parts.append(following if re.search(r"\w-$", line[-2:]) else f" {following}")
        else:
            parts.append(f"\n{lines[index]}")
    return "".join(parts)


def _is_wrapped(line: str, following: str, columns: int, *, surely: bool) -> bool:
    """The game does not count a prompt that shares the line, but "> " may also be part of its text."""
    lines = [_PROMPT.sub("", line)] if surely else [_PROMPT.sub("", line), line]
    return any(_is_full(each, following, columns, surely=surely) for each in lines)


def _is_full(line: str, following: str, columns: int, *, surely: bool) -> bool:
    """A game wraps where the next word does not fit, and many keep a margin."""
    needed = len(line) + 1 + len(following.split(maxsplit=1)[0])
    if needed <= columns // 2 or len(line) > (columns if surely else 2 * columns):
        return False
    in_a_sentence = not _ENDS_A_SENTENCE.search(line) and not _COLUMNS_APART.search(line)
    goes_on, nearly_full = in_a_sentence and following[0].islower(), needed > columns * 7 // 8
    if surely:
        return (in_a_sentence and needed > columns - 2) or (goes_on and nearly_full)
    return goes_on or nearly_full
