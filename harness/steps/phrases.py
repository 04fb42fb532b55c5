"""Registers phrases with behave, under every keyword, and keeps the library's own in a catalogue."""

import functools
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar

from behave.matchers import Matcher
from behave.model_type import Argument

# Not step_registry.registry: behave replaces that at start-up, and goes on reading this one.
from behave.runner import the_step_registry

from harness.game import Game, Player
from harness.steps import grammar

Body = TypeVar("Body", bound=Callable[..., None])

_NAMED = '"{who:Text}"'
_THIRD_PERSON = {"have": "has", "do": "does", "am": "is", "never see": "never sees"}


class Context(Protocol):
    """The part of behave's context that the harness's steps use."""

    game: Game
    player: Player  # "I": whoever last logged on in the first person
    table: Any


@dataclass(frozen=True)
class Entry:
    """One of the library's phrases, as the manual lists it."""

    topic: str
    phrase: str
    example: str
    note: str
    named: str | None  # the same phrase about another player
    seeds: bool
    own_server: bool  # it affects the whole server, so its scenario cannot share one
    announce: Callable[..., None] | None = field(repr=False)


catalogue: list[Entry] = []


class Phrase(Matcher):  # type: ignore[misc]  # behave has no type annotations
    def __init__(self, body: Callable[..., None], phrase: str, entry: Entry | None = None) -> None:
        super().__init__(body, phrase, "step")
        self.entry = entry
        self._source, self._converters = grammar.parse(phrase)
        # Compiling every phrase would cost more than a scenario, so a plain word rules most out first.
        words = re.findall(r"[a-z]+", re.sub(r"\{.*?\}|turns|rows|greyed", "", phrase.lower()))
        self._word = max(words, key=len, default="")

    @functools.cached_property
    def _regex(self) -> re.Pattern[str]:
        return re.compile(self._source, re.IGNORECASE)

    def compile(self) -> "Phrase":
        return self

    def check_match(self, step_text: str) -> list[Argument] | None:
        found = self._word in step_text.lower() and self._regex.fullmatch(step_text)
        if not found:
            return None
        return [
            Argument(found.start(name), found.end(name), found[name], convert(found[name]), name)
            for name, convert in self._converters.items()
        ]

    def matches(self, step_text: str) -> bool:
        """behave asks this to refuse ambiguous steps. A project's step is never refused: it wins."""
        return False


def step(phrase: str) -> Callable[[Body], Body]:
    """Like behave's `@step`, with the typed fields and the forgiving match of the library's phrases."""

    def register(body: Body) -> Body:
        the_step_registry.steps["step"].append(Phrase(body, phrase))
        return body

    return register


def library_step(
    phrase: str,
    example: str,
    *,
    named: bool = False,
    seeds: bool = False,
    own_server: bool = False,
    announce: Callable[..., None] | None = None,
) -> Callable[[Body], Body]:
    """`announce` is called with the game and the step's values before the scenario's first step."""

    def register(body: Body) -> Body:
        topic = body.__module__.rpartition(".")[2]
        about_another = _in_third_person(phrase) if named else None
        entry = Entry(topic, phrase, example, body.__doc__ or "", about_another, seeds, own_server, announce)
        catalogue.append(entry)
        the_step_registry.steps["step"].append(Phrase(body, phrase, entry))
        if about_another:
            the_step_registry.steps["step"].append(Phrase(_for_another(body), about_another, entry))
        return body

    return register


def _in_third_person(phrase: str) -> str:
    phrase = re.sub(r"\bmy\b", f"{_NAMED}'s", phrase)
    return re.sub(
        r"\bI (never see|\w+)", lambda verb: f"{_NAMED} {_THIRD_PERSON.get(verb[1], verb[1] + 's')}", phrase
    )


def _for_another(body: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(body)
    def about_another(context: Context, who: str, **values: object) -> None:
        me, context.player = context.player, context.game.player(who)
        try:
            body(context, **values)
        finally:
            context.player = me

    return about_another
