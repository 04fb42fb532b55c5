"""Gherkin's keywords in one language, and the ways in which people mistype them."""

import re
from difflib import SequenceMatcher
from functools import cache
from typing import Any

from behave.i18n import languages as behaves_languages
from gherkin.dialect import DIALECTS

from harness.gherkin.grammar import APOSTROPHE, SPACE

_STEP_KINDS = ("given", "when", "then", "and", "but")
_HEADING_KINDS = ("feature", "rule", "background", "scenario", "scenario_outline", "examples")
_SHORT_TYPOS = {"adn": "And", "nad": "And", "btu": "But"}
# One letter from a keyword, and fit to begin a sentence.
_ENGLISH_WORDS = {"give", "gives", "giver", "the", "them", "they", "than", "thin", "ten", "hen", "wren"}


class Keywords:
    def __init__(self, language: str) -> None:
        self.language = language
        self._by_kind = words = _words_of(language)
        self._english = language == "en"
        # A step's keyword ends in a space, in the languages that have spaces.
        steps = (word for kind in _STEP_KINDS for word in words[kind])
        self.steps: list[str] = list(dict.fromkeys(steps))
        self.words = [word.strip() for word in self.steps if word.strip() != "*"]
        self.headings: dict[str, str] = {word: kind for kind in _HEADING_KINDS for word in words[kind]}
        # behave has a few headings that Cucumber has since respelled or translated.
        self._former = {
            f"{word}:": f"{words[kind][0]}:"
            for kind in _HEADING_KINDS
            for word in behaves_languages.get(language, words)[kind]
            if word not in self.headings
        }
        headings = [*(f"{word}:" for word in self.headings), *self._former]
        self._all = sorted([*self.steps, *headings], key=len, reverse=True)
        self._loosely = re.compile("|".join(f"({_loose(word)})" for word in self._all), re.IGNORECASE)

    def first(self, kind: str) -> str:
        return self._by_kind[kind][0]

    def is_outline(self, heading: str) -> bool:
        return heading not in self._by_kind["scenario"]

    def kind_of_step(self, keyword: str) -> str | None:
        """given, when or then. None for a keyword that goes on from the step before."""
        kinds = (kind for kind in ("given", "when", "then") if keyword in self._by_kind[kind])
        return None if keyword.startswith("*") else next(kinds, None)

    def respaced(self, text: str) -> str:
        """The line with plain spaces and apostrophes in its keyword, which is all that the parser accepts."""
        found = self._loosely.match(text)
        if not found or found[0] in self.steps:
            return text
        keyword = re.sub(APOSTROPHE, "'", re.sub(SPACE, " ", found[0]))
        return self._former.get(keyword, keyword) + text[found.end() :]

    def recased(self, text: str) -> str | None:
        """The step with its keyword in Cucumber's letter case, or None if the line is no step."""
        keyword = self._step_keyword(text)
        return keyword and keyword + text[len(keyword) :]

    def after_step(self, text: str) -> str | None:
        """What follows the step keyword that begins the line."""
        keyword = self._step_keyword(text)
        return keyword and text[len(keyword) :]

    def _step_keyword(self, text: str) -> str | None:
        keywords = (word for word in self.steps if text.lower().startswith(word.lower()))
        return max(keywords, key=len, default=None)

    def heading_of(self, text: str) -> str | None:
        return next((kind for word, kind in self.headings.items() if text.startswith(f"{word}:")), None)

    def nearest_step(self, typed: str, least: float = 0) -> str | None:
        best = max(self.words, key=lambda word: _likeness(typed, word))
        return best if _likeness(typed, best) >= least else None

    def nearest_heading(self, typed: str) -> str | None:
        best = max(self.headings, key=lambda word: _likeness(typed, word))
        # Word by word, or "Scenario ideas" would be near "Scenario Template".
        words, meant = typed.split(), best.split()
        if len(words) != len(meant):
            words, meant = ["".join(words)], ["".join(meant)]
        near = all(_likeness(*pair) >= 0.7 for pair in zip(words, meant, strict=True))
        return best if near and _likeness(typed, best) >= 0.78 else None

    def typo_of(self, typed: str) -> str | None:
        """The step keyword of which `typed` can only be a typo, as it is no word of its own."""
        typed = typed.lower()
        if self._english and typed in _SHORT_TYPOS:
            return _SHORT_TYPOS[typed]
        for word in (word for word in self.words if len(word) > 3):
            if sorted(typed) == sorted(word.lower()):
                return word
            one_letter_off = abs(len(typed) - len(word)) <= 1 and _likeness(typed, word) >= 0.75
            if self._english and one_letter_off and typed not in _ENGLISH_WORDS and len(typed) <= len(word):
                return word
        return None


@cache
def keywords_of(language: str) -> Keywords:
    return Keywords(language)


def language_with_feature(word: str) -> str | None:
    return next((code for code, words in DIALECTS.items() if word in words["feature"]), None)


@cache
def step_words_of_any_language() -> frozenset[str]:
    languages = map(_words_of, DIALECTS)
    return frozenset(w.strip().lower() for words in languages for kind in _STEP_KINDS for w in words[kind])


def _words_of(language: str) -> dict[str, list[str]]:
    words: dict[str, Any] = dict(DIALECTS[language])
    return words | {"scenario_outline": words["scenarioOutline"]}


def _loose(keyword: str) -> str:
    return "".join({" ": SPACE, "'": APOSTROPHE}.get(letter) or re.escape(letter) for letter in keyword)


def _likeness(typed: str, keyword: str) -> float:
    typed, keyword = typed.casefold()[:60], keyword.casefold()
    if typed != keyword and sorted(typed) == sorted(keyword):
        return 0.9  # Swapped letters are the commonest typo, and difflib rates them low in a short word.
    return SequenceMatcher(None, typed, keyword).ratio()
