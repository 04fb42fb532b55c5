"""Tells words from prompts, which prove nothing about a command."""

import re

NUMBER = re.compile(r"-?\d+")
_WORD = re.compile(r"[^\W_]")
_VITALS = "\1"  # stands in for a match of vitals.pattern
_MOST_TEXT = 20_000  # of one instant's output


class WordFinder:
    def __init__(self, vitals: re.Pattern[str] | None) -> None:
        self._vitals = vitals
        self._prompts: set[str] = set()  # the lines that are known to be one

    def words_in(self, text: str, *, ends_in_prompt: bool, entered: bool) -> set[str]:
        """The lines that say something, without their numbers and vitals."""
        text = self._vitals.sub(_VITALS, text[:_MOST_TEXT]) if self._vitals else text[:_MOST_TEXT]
        *lines, last = (line.strip() for line in NUMBER.sub("0", text).split("\n"))
        if not entered:
            self._prompts.update(line for line in lines if _VITALS in line)
        # A line with no end is a prompt, unless it is new: then it is a question or a careless reply.
        if not ends_in_prompt and _VITALS not in last:
            lines.append(last)
        words = {line for line in lines if line not in self._prompts and _WORD.search(line)}
        self._prompts.add(last)
        return words
