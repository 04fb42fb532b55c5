"""Tells a mistyped step or heading from honest prose. Gherkin takes both for a description."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain

from behave.runner import the_step_registry

from harness.errors import nearest
from harness.gherkin.grammar import QUOTES, readable
from harness.gherkin.keywords import Keywords, step_words_of_any_language
from harness.gherkin.matching import has_own_definition, is_defined

_LIST_MARK = re.compile(r"(?:[-+>\u2013\u2014\u2022\u00b7]|\d+[.)])\s*")
# Those that set a quotation or a table off from the prose around it.
_MARGIN_MARK = re.compile(r"[.|:]\s")
_SENTENCE_ENDS = (".", ",", ";", "!", "?")
_SCENARIOS = ("scenario", "scenario_outline")
_STARTS_STEPS = (*_SCENARIOS, "background")


@dataclass(frozen=True)
class Typo:
    problem: str
    mended: str | None  # Reading on from the mended line keeps one typo from being reported as many.


class Typos:
    def __init__(self, keywords: Keywords) -> None:
        self._keywords = keywords

    def in_overview(self, text: str, below: Iterator[str]) -> Typo | None:
        """Under Feature, Rule or Examples, where a sentence may well begin with "When" or "And"."""
        # Prose such as "Rules:" or "Background reading" does no harm unless it swallows steps.
        following = next(below, "")
        if self._is_step(following) and (typo := self.heading(text)):
            return typo
        if _MARGIN_MARK.match(text):
            return None
        typo = self._heading_with_colon(text, _SCENARIOS)
        if typo and any(map(self._may_be_step, chain([following], below))):
            return typo
        rest = self._keywords.after_step(text)
        if rest is None:
            return self.step(text, sure=False) if _has_value(text) else None
        is_prose = text.endswith(_SENTENCE_ENDS) or (text.startswith("*") and not _has_value(text))
        if is_prose or not is_defined(rest.strip()):
            return None
        scenario = self._keywords.first("scenario")
        return Typo(f'This step is in no scenario, so it would never run. Put "{scenario}:" above it.', None)

    def before_steps(self, text: str) -> Typo | None:
        """Between the heading of a scenario or background and its first step."""
        heading = None if _MARGIN_MARK.match(text) else self._heading_with_colon(text, _STARTS_STEPS)
        return self.step(text, sure=False) or heading

    def goes_on(self, above: str, text: str, below: Iterator[str]) -> bool:
        """Whether "and it heals" goes on from the prose above, as for Cucumber. To behave it is a step."""
        keywords = self._keywords
        rest = (keywords.after_step(text) or "").strip()
        if not text[0].islower() or above.endswith((".", "!", "?", ":")):
            return False
        if _has_value(rest) or "<" in rest or is_defined(rest) or _is_near_a_phrase(rest):
            return False
        return any(keywords.recased(line) == line for line in below)  # The author gives steps a capital.

    def is_gherkin(self, text: str) -> bool:
        return self._is_step(text) or self._keywords.heading_of(text) is not None

    def heading(self, text: str) -> Typo | None:
        """Where prose cannot stand, or where it would swallow steps."""
        if typo := self._heading_with_colon(text, None):
            return typo
        words = text.split()
        for size in (2, 1):
            typed = " ".join(words[:size])
            if meant := self._keywords.nearest_heading(typed):
                return _bad_heading(typed, meant, " ".join(words[size:]))
        return None

    def _heading_with_colon(self, text: str, kinds: tuple[str, ...] | None) -> Typo | None:
        """With `kinds`, the line may be prose: only those count, and not a plural such as "Scenarios:"."""
        label, colon, name = text.replace("\uff1a", ":").partition(":")
        meant = self._keywords.nearest_heading(label.strip()) if colon else None
        if meant is None:
            return None
        kind = self._keywords.headings[meant]
        if kinds and (kind not in kinds or label.lower() == f"{meant.lower()}s"):
            return None
        if text.startswith(f"{meant}:"):
            return misplaced(meant, kind)
        return _bad_heading(text[: len(label) + 1], meant, name)

    def step(self, text: str, *, sure: bool) -> Typo | None:
        keywords = self._keywords
        if text.startswith("*") and self._is_known(text[1:]):
            return Typo('Put a space after the "*".', f"* {text[1:]}")
        mark = _LIST_MARK.match(text)
        bare = text[mark.end() :] if mark else text
        defined = is_defined if sure or _has_value(bare) else has_own_definition
        if self._is_known(bare, defined):
            return Typo(f"This step has no keyword. Begin it with {self._choices()}.", f"* {bare}")
        if mark and (rest := keywords.after_step(bare)) is not None:
            if sure or self._is_known(rest):
                return Typo(f'A step begins with its keyword. Remove "{mark[0].strip()}".', bare)
            return None
        for word in keywords.words:
            rest = bare[len(word) :]
            if bare.lower().startswith(word.lower()) and not rest.strip(": "):
                return Typo(f'"{word}" has no step after it. Put the step on the same line.', None)
            if bare.lower().startswith(f"{word.lower()}:"):
                return _mistyped(f"{word}:", word, rest[1:])
            if bare.startswith(word) and rest[:1].isupper() and self._is_known(rest):
                return _mistyped(bare.split()[0], word, rest)
        return self._before_known_step(bare, defined) or self._with_wrong_first_word(bare, defined, sure=sure)

    def _before_known_step(self, text: str, defined: Callable[[str], bool]) -> Typo | None:
        """A typo may split the keyword or join it to the step, so the step may begin at any letter."""
        longest = max(map(len, self._keywords.words))
        for cut in range(2, min(len(text), longest + 4)):
            meant = self._keywords.nearest_step(_letters(text[:cut]), 0.65)
            if meant and self._is_known(text[cut:], defined):
                typed = text[:cut] + text[cut:].partition(" ")[0]
                return _mistyped(typed, meant, text[cut:])
        return None

    def _with_wrong_first_word(self, text: str, defined: Callable[[str], bool], *, sure: bool) -> Typo | None:
        if len(text.split()) < 2:
            return None
        typed, rest = text.split(None, 1)
        first = _letters(typed)
        if self._is_known(rest, defined) and (
            sure or _has_value(rest) or typed.lower() in step_words_of_any_language()
        ):
            return Typo(f'"{typed}" is not a keyword. Write {self._choices()}.', f"* {rest}")
        meant = self._keywords.nearest_step(first, 0.75) if sure else self._keywords.typo_of(first)
        return _mistyped(typed, meant, rest) if meant and (sure or first.lower() != meant.lower()) else None

    def _is_step(self, text: str) -> bool:
        rest = self._keywords.after_step(text)
        return rest is not None and (self._is_known(rest) or _has_value(rest)) and not text.endswith(".")

    def _may_be_step(self, text: str) -> bool:
        if self._keywords.after_step(text) is not None:
            return not text.endswith(".") or _has_value(text)
        return not _MARGIN_MARK.match(text) and self.step(text, sure=False) is not None

    def _is_known(self, text: str, defined: Callable[[str], bool] = is_defined) -> bool:
        text = text.strip()
        if text.endswith(_SENTENCE_ENDS):  # A sentence, unless the full stop follows a step's value.
            return text[-2:-1] in tuple(QUOTES) and defined(text[:-1])
        return bool(text) and defined(text)

    def _choices(self) -> str:
        *others, last = (f'"{word}"' for word in self._keywords.words[:5])
        return f"{', '.join(others)} or {last}"


_PLACES = {
    "feature": "A file holds one feature: move this one to a file of its own.",
    "rule": "It belongs under a feature.",
    "background": "A feature or rule has one background, above its first scenario and without tags.",
    "scenario": "It belongs under a feature.",
    "scenario_outline": "It belongs under a feature.",
    "examples": "It belongs under the steps of a scenario.",
}


def misplaced(heading: str, kind: str) -> Typo:
    return Typo(f'"{heading}:" cannot stand here. {_PLACES[kind]}', None)


def _bad_heading(typed: str, meant: str, name: str) -> Typo:
    return Typo(f'"{typed}" is not a keyword. Write "{meant}:".', f"{meant}: {name}")


def _mistyped(typed: str, meant: str, rest: str) -> Typo:
    # "*" takes the kind of the step before it, and may come first where "And" may not.
    return Typo(
        f'"{typed}" is not a keyword, so this step would never run. Write "{meant}" and a space.', f"* {rest}"
    )


def _is_near_a_phrase(text: str) -> bool:
    return bool(
        nearest(text, [readable(each.pattern) for kind in the_step_registry.steps.values() for each in kind])
    )


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text))


def _has_value(text: str) -> bool:
    return any(quote in text.replace(f"\\{quote}", "") for quote in QUOTES)
