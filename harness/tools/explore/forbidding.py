"""Which commands must not be typed."""

import re
from collections.abc import Sequence

from harness.profile import Profile

_WORD = re.compile(r"[^\W_]+")  # so that "shutdown" is also in "@Shutdown/now"


class Ban:
    """Many games take "shut" for "shutdown", and "drink the poison" for "drink poison"."""

    def __init__(self, profile: Profile) -> None:
        reload = [profile.admin.reload.send] if profile.admin and profile.admin.reload else []
        self._phrases = [phrase.strip().lower() for phrase in (*profile.explore.forbid, *reload)]
        self._whole_words = {word for entry in profile.explore.words for word in _words(entry)}

    def covers(self, command: str) -> bool:
        typed = _words(command)
        return any(
            self._are_in(words, typed) if (words := _words(phrase)) else phrase in command
            for phrase in self._phrases
        )

    def _are_in(self, words: Sequence[str], typed: Sequence[str]) -> bool:
        rest = iter(typed)
        return all(any(self._may_mean(each, word) for each in rest) for word in words)

    def _may_mean(self, typed: str, word: str) -> bool:
        return typed == word or (word.startswith(typed) and typed not in self._whole_words)


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower())
