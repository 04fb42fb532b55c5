"""Finds the definition of a step, in place of behave's registry."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from behave.matchers import Match, MatchWithError

from harness.errors import CouldNotTell, NotPassed, nearest
from harness.steps import grammar
from harness.steps.phrases import Entry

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


class Steps:
    """A project's own steps win over the library's, so that a new release's phrase can never break one."""

    def __init__(self, registry: Any, perform: Perform) -> None:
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
        return self._meanings[key]

    def _look_up(self, step_type: str, text: str) -> Meaning:
        definitions = [*self._registry.steps.get(step_type, ()), *self._registry.steps["step"]]
        for definition in sorted(definitions, key=lambda definition: _entry(definition) is not None):
            match = definition.match(text)
            if isinstance(match, MatchWithError):
                error = match.stored_error
                problem = (
                    str(error) if isinstance(error, NotPassed) else f"A value in this step is wrong: {error}"
                )
                return Meaning(Match(match.func, []), _entry(definition), problem)
            if match is not None:
                return Meaning(match, _entry(definition), None)
        return Meaning(None, None, _undefined(text, definitions))


class _Performed(Match):  # type: ignore[misc]  # behave has no type annotations
    def __init__(self, meaning: Meaning, step: Any, perform: Perform) -> None:
        super().__init__(None, meaning.match.arguments if meaning.match else [])
        self.location = meaning.match.location if meaning.match else step.location
        self._meaning, self._step, self._perform = meaning, step, perform

    def run(self, context: Any) -> None:
        self._perform(self._step, partial(self._meaning.run, context))


def _entry(definition: Any) -> Entry | None:
    return getattr(definition, "entry", None)


def _undefined(text: str, definitions: list[Any]) -> str:
    if not any(map(_entry, definitions)):
        return "The harness's steps are not loaded. A file in steps/ must say: import harness.steps"
    phrases = {
        _without_values(phrase): phrase for phrase in (grammar.readable(d.pattern) for d in definitions)
    }
    close = [phrases[shape] for shape in nearest(_without_values(text), phrases)]
    listed = "".join(f"\n  {phrase}" for phrase in close)
    advice = f"The nearest phrases are:{listed}" if close else "`mud-harness steps` lists the phrases."
    return f"No step is defined for: {text}\n{advice}"


def _without_values(text: str) -> str:
    return re.sub(f"[{grammar.QUOTES}].*?[{grammar.QUOTES}]", '""', text)
