"""Plays a scenario in a world that does nothing, to learn what it seeds and what is wrong with it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from types import SimpleNamespace

from harness.engine.idle import IdleWorld
from harness.engine.settings import Settings
from harness.engine.setup import Setup
from harness.errors import NotPassed
from harness.game import Player
from harness.game.game import game_in
from harness.game.order import OutOfOrder
from harness.gherkin.grammar import PLACEHOLDER
from harness.gherkin.matching import meaning_of, use_phrases
from harness.gherkin.scenarios import StepText, Table
from harness.running.first_player import FirstPlayer


@dataclass
class Rehearsal:
    setup: Setup
    problems: list[tuple[int, str]] = field(default_factory=list)  # with their steps' lines


def rehearse(
    settings: Mapping[str, str],
    project: Path,
    steps: Sequence[StepText] = (),
    *,
    only_seeding: bool = True,
    order_known: bool = True,
    as_stepped: bool = False,
) -> Rehearsal:
    """A project's own step may do what must not happen twice, so it is left out."""
    world = IdleWorld(Setup(Settings.parse(settings), project))
    world.setup.stepped |= as_stepped
    game, rehearsal, anybody = game_in(world), Rehearsal(world.setup), Player(world, "NAME", {})
    context = SimpleNamespace(game=game, player=FirstPlayer(game, world.setup) if order_known else anybody)
    use_phrases(world.setup.profile.phrases)
    for step in steps:
        with suppress(NotPassed):  # The step itself meets it again.
            meaning_of(step).announce(game)
    for step in steps:
        meaning, context.table = meaning_of(step), step.table
        if meaning.problem:
            rehearsal.problems.append((step.line, meaning.problem))
        for part in meaning.parts:
            if part.entry is None:
                order_known, context.player = False, anybody
            elif not meaning.problem and (part.entry.seeds or not only_seeding):
                try:
                    part.call(context)
                except NotPassed as error:
                    out_of_order = isinstance(error, OutOfOrder)
                    # What a remembered value will be is unknown.
                    guessed = game.remembered.keys() & {*part.placeholders, *_placeholders_in(step.table)}
                    if not guessed and (order_known or only_seeding or not out_of_order):
                        rehearsal.problems.append((step.line, meaning.about(part, str(error))))
                    if out_of_order:
                        order_known, context.player = False, anybody
    return rehearsal


def _placeholders_in(table: Table | None) -> list[str]:
    return PLACEHOLDER.findall(str(table.grid())) if table else []
