"""Keeps the harness's phrases in behave's registry, and finds what a step stands for."""

import functools
import inspect
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from behave import model_type
from behave.matchers import Match, Matcher, MatchWithError

# Not step_registry.registry: behave replaces that at start-up, and goes on reading this one.
from behave.runner import the_step_registry

from harness.errors import CouldNotTell, NotPassed, describe_error, nearest
from harness.game import Game
from harness.game.game import world_of
from harness.gherkin import grammar, profile_phrases
from harness.gherkin.scenarios import StepText

_IN_ITS_STEP = "In this phrase's step: "
_NONSENSE = ("qzx", "qzx zxq", '7 "qzx", zxq?')


@dataclass(frozen=True)
class LibraryPhrase:
    """One of the library's phrases, as the manual lists it."""

    topic: str
    phrase: str
    example: str
    note: str
    named: str | None  # the same phrase about another player
    seeds: bool
    own_server: bool  # it affects the whole server, so its scenario cannot share one
    announce: Callable[..., None] | None = field(repr=False)
    ends_server: bool = False  # which would end the template too, so its scenario gets a fresh boot


@dataclass(frozen=True)
class Meaning:
    """What a step's text stands for."""

    entry: LibraryPhrase | None  # None for a project's own step
    problem: str | None  # why it cannot run
    _match: Any = None  # behave's; None if the step is undefined
    inner: tuple[tuple[str, "Meaning"], ...] = ()  # the steps that a phrase of the profile stands for

    @property
    def parts(self) -> list["Meaning"]:
        """The steps that it comes down to."""
        return [part for _, meaning in self.inner for part in meaning.parts] or [self]

    @property
    def placeholders(self) -> set[str]:
        arguments = self._match.arguments if self._match else []
        return {name for each in arguments for name in grammar.PLACEHOLDER.findall(each.original or "")}

    @property
    def values(self) -> dict[str, Any]:
        return {each.name: each.value for each in self._match.arguments if each.name is not None}

    @property
    def spans(self) -> list[tuple[str | None, int, int]]:
        """Each value's name, and where it starts and ends in the text."""
        return [(each.name, each.start, each.end) for each in self._match.arguments] if self._match else []

    def about(self, part: "Meaning", problem: str) -> str:
        """The problem, with the inner step that has it."""
        for text, meaning in self.inner:
            if any(each is part for each in meaning.parts):
                return f"{_IN_ITS_STEP}{text}\n{meaning.about(part, problem)}"
        return problem

    def announce(self, game: Game) -> None:
        """Tells the game, before the scenario's first step, what this one will need."""
        for part in self.parts:
            if part.entry and part.entry.announce and not part.problem:
                values = {name: value for name, value in part.values.items() if isinstance(value, str)}
                part.entry.announce(game, **{n: grammar.fill(v, game.remembered) for n, v in values.items()})

    def call(self, context: Any) -> None:
        """Runs the step's body. It must have no `problem`."""
        for text, meaning in self.inner:
            with _naming(text):
                meaning.call(context)
        if not self.inner:
            game = getattr(context, "game", None)  # A feature's hook has none.
            remembered = remembered_for(game, self.placeholders) if isinstance(game, Game) else {}
            unnamed = [_filled(each.value, remembered) for each in self._match.arguments if each.name is None]
            named = {name: _filled(value, remembered) for name, value in self.values.items()}
            require_run(self._match.func(context, *unnamed, **named), "step")


def remembered_for(game: Game, placeholders: Iterable[str]) -> Mapping[str, str]:
    """A name that the scenario remembers later, or in other letters, would be sought as typed."""
    for used in set(placeholders) - game.remembered.keys():
        for name in world_of(game).to_remember:
            if name.casefold() == used.casefold():
                raise CouldNotTell(
                    f'{{{used}}} has no value here. A step above must remember it as "{used}".'
                )
    return game.remembered


def _filled(value: object, remembered: Mapping[str, str]) -> object:
    if isinstance(value, grammar.Unfilled):
        return value.filled(remembered)
    return grammar.fill(value, remembered) if remembered and type(value) is str else value


@contextmanager
def _naming(inner_step: str) -> Iterator[None]:
    try:
        yield
    except AssertionError as error:
        error.args = (f"{_IN_ITS_STEP}{inner_step}\n{describe_error(error)}",)
        raise


def require_run(returned: object, kind: str) -> None:
    """Calling a generator or a coroutine runs none of its body, so it would pass whatever that says."""
    if inspect.isgenerator(returned) or inspect.iscoroutine(returned):
        returned.close()
    elif not inspect.isasyncgen(returned):
        return
    raise CouldNotTell(f'The body of this {kind} never ran. Write it without "yield" or "async".')


def register(body: Callable[..., None], phrase: str, entry: LibraryPhrase | None = None) -> None:
    """Under every keyword."""
    the_step_registry.steps["step"].append(_Phrase(body, phrase, entry))


class _Phrase(Matcher):  # type: ignore[misc]  # behave has no type annotations
    def __init__(self, body: Callable[..., None], phrase: str, entry: LibraryPhrase | None = None) -> None:
        super().__init__(body, phrase, "step")
        self.entry = entry
        self._source, self._converters = grammar.parse(phrase)
        # Compiling every phrase would cost more than a scenario, so its plain words rule most out first.
        plain = re.sub(r"\{.*?\}|turns|times|rows|greyed", " ", phrase.lower())
        self._words = re.findall(r"[a-z]{2,}", plain)

    @functools.cached_property
    def _regex(self) -> re.Pattern[str]:
        return re.compile(self._source, re.IGNORECASE)

    def compile(self) -> "_Phrase":
        return self

    def check_match(self, step_text: str) -> list[Any] | None:
        found = all(map(step_text.lower().__contains__, self._words)) and self._regex.fullmatch(step_text)
        if not found:
            return None
        return [
            model_type.Argument(
                found.start(name), found.end(name), found[name], grammar.read(found[name], convert), name
            )
            for name, convert in self._converters.items()
        ]

    def matches(self, step_text: str) -> bool:
        """behave asks this to refuse ambiguous steps. A project's step is never refused: it wins."""
        return False


class _ProfilePhrase(_Phrase):
    def __init__(self, phrase: str, steps: tuple[str, ...]) -> None:
        super().__init__(_stands_for_steps, profile_phrases.typed(phrase, steps))
        self.steps = steps
        self._converters = dict.fromkeys(self._converters, str)  # The inner steps read the values.


_from_profile: dict[str, _ProfilePhrase] = {}


def _stands_for_steps() -> None:
    """behave wants a function for each phrase."""


def use_phrases(phrases: Mapping[str, tuple[str, ...]]) -> None:
    """A profile's [phrases], in place of any other's."""
    if [*phrases.items()] != [(phrase, each.steps) for phrase, each in _from_profile.items()]:
        made = {phrase: _ProfilePhrase(phrase, steps) for phrase, steps in phrases.items()}
        _from_profile.clear()
        _from_profile.update(made)
        _look_up.cache_clear()


def meaning_of(step: StepText) -> Meaning:
    """A project's own steps win over the library's, so that a new release's phrase can never break one."""
    meaning = _look_up(step.kind, step.text, sum(map(len, the_step_registry.steps.values())))
    ignored = ignored_argument(step, meaning)
    return replace(meaning, problem=ignored) if ignored else meaning


@functools.cache
def _look_up(kind: str, text: str, _registered: int, within: tuple[_ProfilePhrase, ...] = ()) -> Meaning:
    kinds = [kind, *("given", "when", "then") * bool(within)]  # An inner step has no keyword of its own.
    definitions = [each for kind in kinds for each in the_step_registry.steps.get(kind, ())]
    # Inside a phrase, its own words mean the library's, so that it can add to one of those.
    definitions += [*the_step_registry.steps["step"], *(p for p in _from_profile.values() if p not in within)]
    definition, match = _best_match(text, definitions)
    if match is None and _best_match(text, [*within])[1]:
        return Meaning(None, "A phrase cannot stand for itself.")
    if match is None:
        return Meaning(None, _undefined(text, definitions))
    if isinstance(match, MatchWithError):
        error = match.stored_error
        problem = str(error) if isinstance(error, NotPassed) else f"A value in this step is wrong: {error}"
        return Meaning(_entry(definition), problem, Match(match.func, []))
    if not isinstance(definition, _ProfilePhrase):
        return Meaning(_entry(definition), None, match)
    values = {each.name: each.value for each in match.arguments}
    texts = [grammar.fill(step, values).strip() for step in definition.steps]
    inner = tuple((step, _look_up(kind, step, _registered, (*within, definition))) for step in texts)
    problems = [f"{_IN_ITS_STEP}{step}\n{meaning.problem}" for step, meaning in inner if meaning.problem]
    entries = [meaning.entry for _, meaning in inner if meaning.entry]
    entry = _entry_for_all(definition.pattern, entries) if len(entries) == len(inner) else None
    return Meaning(entry, next(iter(problems), None), match, inner)


def _entry_for_all(phrase: str, entries: Sequence[LibraryPhrase]) -> LibraryPhrase:
    """It takes a table if one of its steps does."""
    phrase = phrase.removesuffix(":") + ":" * any(entry.phrase.endswith(":") for entry in entries)
    topic = next((entry.topic for entry in reversed(entries) if not entry.seeds), "seeding")
    seeds, own_server = all(e.seeds for e in entries), any(e.own_server for e in entries)
    return LibraryPhrase(topic, phrase, "", "", None, seeds, own_server, None)


def is_defined(text: str) -> bool:
    """Under any keyword."""
    return _best_match(text, _all_definitions())[1] is not None


def has_own_definition(text: str) -> bool:
    """One that takes every text does not count, as it would take prose too."""
    choosy = [each for each in _all_definitions() if not all(map(each.match, _NONSENSE))]
    return _best_match(text, choosy)[1] is not None


def _all_definitions() -> list[Any]:
    return [*(each for kind in the_step_registry.steps.values() for each in kind), *_from_profile.values()]


def ignored_argument(step: StepText, meaning: Meaning) -> str | None:
    """Why what is under a library step would go unread. The phrases that take a table end in ":"."""
    entry = meaning.entry
    if entry and step.doc_string is not None:
        return "This step takes no doc string, so the one under it would be ignored. Remove it."
    if entry and step.table is not None and not entry.phrase.endswith(":"):
        return (
            "This step takes no table, so the one under it would be ignored. Remove it, "
            'or put "Examples:" above it if it is an outline\'s.'
        )
    if step.table and step.table.open_rows and (entry or meaning.inner):
        return (
            f'The row on line {step.table.open_rows[0]} does not end with "|", and would lose a cell. Add it.'
        )
    return None


def _best_match(text: str, definitions: list[Any]) -> tuple[Any, Any]:
    """behave's "{x}" swallows quotes, so a match that did gives way to one that did not."""
    tidy = grammar.tidied(text)
    swallowing = []
    for definition in sorted(definitions, key=lambda definition: _entry(definition) is not None):
        for spelling in [text] if isinstance(definition, _Phrase) else dict.fromkeys([text, tidy]):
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


def _entry(definition: Any) -> LibraryPhrase | None:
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
