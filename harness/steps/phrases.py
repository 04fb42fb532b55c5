"""Defines phrases, and keeps the library's own in a catalogue."""

import functools
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any, Protocol, TypeVar

from harness.game import Game, Player
from harness.gherkin import matching
from harness.gherkin.matching import LibraryPhrase

Body = TypeVar("Body", bound=Callable[..., None])

_NAMED = '"{who:Text}"'
_DONE_FOR_THE_ADMIN = ("I connect", "I log on", "I enter the game")
_THIRD_PERSON = {"have": "has", "do": "does", "am": "is", "never see": "never sees"}


class Context(Protocol):
    """The part of behave's context that the harness's steps use."""

    game: Game
    player: Player  # "I": whoever last logged on in the first person
    table: Any


catalogue: list[LibraryPhrase] = []


def step(phrase: str) -> Callable[[Body], Body]:
    """Like behave's `@step`, with the typed fields and the forgiving match of the library's phrases."""

    def register(body: Body) -> Body:
        matching.register(body, phrase)
        return body

    return register


def library_step(
    phrase: str,
    example: str,
    *,
    named: bool = False,
    seeds: bool = False,
    own_server: bool = False,
    ends_server: bool = False,
    announce: Callable[..., None] | None = None,
) -> Callable[[Body], Body]:
    """`announce` is called with the game and the step's values before the scenario's first step."""

    def register(body: Body) -> Body:
        topic = body.__module__.rpartition(".")[2]
        about_another = _in_third_person(phrase) if named else None
        note, alone = body.__doc__ or "", own_server or ends_server
        entry = LibraryPhrase(
            topic, phrase, example, note, about_another, seeds, alone, announce, ends_server
        )
        catalogue.append(entry)
        matching.register(body, phrase, entry)
        if about_another:
            matching.register(_for_another(body), about_another, entry)
        if about_admin := about_the_admin(entry):
            for_admin = replace(entry, announce=functools.partial(_announce_admin, announce))
            matching.register(_for_another(body), about_admin, for_admin)
        return body

    return register


def about_the_admin(entry: LibraryPhrase) -> str | None:
    if entry.named and entry.phrase not in _DONE_FOR_THE_ADMIN:
        return entry.named.replace(_NAMED, "the admin")
    return None


def _announce_admin(announce: Callable[..., None] | None, game: Game, **values: str) -> None:
    game.add_admin()
    if announce:
        announce(game, **values)


def _in_third_person(phrase: str) -> str:
    phrase = re.sub(r"\bmy\b", f"{_NAMED}'s", phrase.replace("until I", "until they"))
    return re.sub(
        r"\bI (never see|\w+)", lambda verb: f"{_NAMED} {_THIRD_PERSON.get(verb[1], verb[1] + 's')}", phrase
    )


def _for_another(body: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(body)
    def about_another(context: Context, who: str | None = None, **values: object) -> None:
        game = context.game
        me, context.player = context.player, game.admin() if who is None else game.player(who)
        try:
            body(context, **values)
        finally:
            context.player = me

    return about_another
