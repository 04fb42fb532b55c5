"""Finds the definition of a step, in place of behave's registry."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from behave.matchers import Match, MatchWithError
from behave.runner import the_step_registry

from harness.errors import CouldNotTell, NotPassed, nearest
from harness.steps import grammar
from harness.steps.phrases import Entry, Phrase

OWN_BEFORE_ALL = "environment.py has its own before_all, which must call harness.hooks.before_all."

# Takes behave's step, and the call that does the step's work.
Perform = Callable[[Any, Callable[[], None]], None]


@dataclass(frozen=True)
class Meaning:
    """What a step's text stands for."""

    match: Any  # behave's Match; None if the step is undefined
    entry: Entry | None  # None for a project's own step
    problem: str | None  # why it cannot run

    @property
    def values(self) -> dict[str, Any]:
        return {argument.name: argument.value for argument in self.match.arguments}

    def run(self, context: Any) -> None:
        if self.problem:
            raise CouldNotTell(self.problem)
        self.match.run(context)


def _without_hooks(step: Any, work: Callable[[], None]) -> None:
    raise CouldNotTell(OWN_BEFORE_ALL)


class Steps:
    """A project's own steps win over the library's, so that a new release's phrase can never break one."""

    def __init__(self, registry: Any, perform: Perform = _without_hooks) -> None:
        self._registry = registry
        self._perform = perform
        self._meanings: dict[tuple[str, str], Meaning] = {}

    def __getattr__(self, name: str) -> Any:
        return getattr(self._registry, name)

    def find_match(self, step: Any) -> Any:
        return _Performed(self.meaning(step), step, self._perform)

    def meaning(self, step: Any) -> Meaning:
        key = (step.step_type, step.name)
        if key not in self._meanings:
            self._meanings[key] = self._look_up(*key)
        meaning = self._meanings[key]
        ignored = ignored_argument(step, meaning.entry)
        return replace(meaning, problem=ignored) if ignored else meaning

    def _look_up(self, step_type: str, text: str) -> Meaning:
        definitions = [*self._registry.steps.get(step_type, ()), *self._registry.steps["step"]]
        definition, match = _best_match(text, definitions)
        if match is None:
            return Meaning(None, None, _undefined(text, definitions))
        if isinstance(match, MatchWithError):
            error = match.stored_error
            problem = (
                str(error) if isinstance(error, NotPassed) else f"A value in this step is wrong: {error}"
            )
            return Meaning(Match(match.func, []), _entry(definition), problem)
        return Meaning(match, _entry(definition), None)


def is_defined(text: str) -> bool:
    """Under any keyword."""
    definitions = [definition for kind in the_step_registry.steps.values() for definition in kind]
    return _best_match(text, definitions)[1] is not None


def ignored_argument(step: Any, entry: Entry | None) -> str | None:
    """Why what is under a library step would go unread. The phrases that take a table end in ":"."""
    if entry and step.text is not None:
        return "This step takes no doc string, so the one under it would be ignored. Remove it."
    if entry and step.table is not None and not entry.phrase.endswith(":"):
        return (
            "This step takes no table, so the one under it would be ignored. Remove it, "
            'or put "Examples:" above it if it is an outline\'s.'
        )
    return None


def _best_match(text: str, definitions: list[Any]) -> tuple[Any, Any]:
    """behave's "{x}" swallows quotes, so a match that did gives way to one that did not."""
    tidy = grammar.tidied(text)
    swallowing = []
    for definition in sorted(definitions, key=lambda definition: _entry(definition) is not None):
        for spelling in [text] if isinstance(definition, Phrase) else dict.fromkeys([text, tidy]):
            match = definition.match(spelling)
            if match is None:
                continue
            if not any(_swallows(argument, spelling) for argument in match.arguments or ()):
                return definition, match
            swallowing.append((definition, match))
    return swallowing[0] if swallowing else (None, None)


def _swallows(argument: Any, text: str) -> bool:
    in_quotes = text[: argument.start].endswith('"') and text[argument.end :].startswith('"')
    return in_quotes and not grammar.is_one_value(argument.original or "")


class _Performed(Match):  # type: ignore[misc]  # behave has no type annotations
    def __init__(self, meaning: Meaning, step: Any, perform: Perform) -> None:
        super().__init__(None, meaning.match.arguments if meaning.match else [])
        self.location = meaning.match.location if meaning.match else step.location
        self._meaning, self._step, self._perform = meaning, step, perform

    def run(self, context: Any) -> None:
        self._perform(self._step, partial(self._work, context))

    def _work(self, context: Any) -> None:
        if self._meaning.problem:
            raise CouldNotTell(f"{self._step.location}: {self._meaning.problem}")
        self._meaning.run(context)


def _entry(definition: Any) -> Entry | None:
    return getattr(definition, "entry", None)


def _undefined(text: str, definitions: list[Any]) -> str:
    phrases = {
        _without_values(phrase): phrase for phrase in (grammar.readable(d.pattern) for d in definitions)
    }
    close = [phrases[shape] for shape in nearest(_without_values(grammar.tidied(text)), phrases)]
    listed = "".join(f"\n  {phrase}" for phrase in close)
    advice = f"The nearest phrases are:{listed}" if close else "`mud-harness steps` lists the phrases."
    return f"No step is defined for: {text}\n{advice}"


def _without_values(text: str) -> str:
    return re.sub('"[^"]*"', '""', text)
