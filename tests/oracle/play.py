"""Plays a plan through the steps' own text and bodies, and goes on after a check that failed."""

import re
from contextlib import closing, contextmanager, suppress
from functools import cache
from types import SimpleNamespace

from behave.runner import the_step_registry

from harness.errors import CouldNotTell, Failed, NotPassed
from harness.game import Game
from harness.game.game import world_of
from harness.steps.phrases import catalogue
from tests.oracle.scenarios import CHECKED_PHRASES, HEROES, MAX_HP, Writer
from tests.oracle.steps import END, Range
from tests.oracle.truth import Truth

_TURNS_AFTER_THE_END = 4  # so that the truth shows what a step that was too early did not wait for


def untyped(phrase):
    return re.sub(r":\w+\}", "}", phrase)


def in_turns(phrase):
    return re.sub(r"\{unit:(\w+)\}", lambda field: field[1].lower(), phrase)


# A phrase that counts is here twice: in turns, and with a field for its unit.
ENTRIES = {untyped(form(entry.phrase)): entry for entry in catalogue for form in (in_turns, str)}
ENTRIES["I have this timeline: in seconds"] = ENTRIES["I have this timeline:"]


@contextmanager
def started(profile, habits, players):
    with closing(Game(profile, project=profile.parent)) as game:
        game.use_fixture("minimal")
        for name in list(HEROES)[:players]:
            game.add_character(name, {"hp": HEROES[name], "max_hp": MAX_HP})
        game.add_admin()
        game.set_server_setting("habits", str(habits))
        game.start()
        yield game


def play(plan, profile):
    """The steps with their verdicts, and the truth."""
    with (
        closing(Truth(profile.parent / "truth")) as truth,
        started(profile, plan.habits, plan.players) as game,
    ):
        steps = _play_steps(game, Writer(plan, truth, lambda name: game.player(name).turn), truth)
        truth.mark("step", now(game), "afterwards")
        for _ in range(_TURNS_AFTER_THE_END):
            with suppress(NotPassed):
                game.wait(1)
    return steps, truth


def _play_steps(game, writer, truth):
    context, steps = SimpleNamespace(game=game, player=None, table=None), []
    for batch in writer.batches():
        for step in batch:
            if step.phrase != END and (announce := ENTRIES[step.phrase].announce):
                announce(game, **step.values)
        for step in batch:
            steps.append(step)
            text = _text(step, context)
            truth.mark("step", now(game), " ".join([text, *map(str, _cells(step))]))
            try:
                game.finish() if step.phrase == END else _perform(text, step, context)
                step.verdict, step.found = "passed", game.remembered.get(step.values.get("name"))
            except (Failed, CouldNotTell) as error:
                step.verdict, step.message = (
                    "failed" if isinstance(error, Failed) else "could not tell",
                    str(error),
                )
                if step.verdict != "failed" or step.phrase not in CHECKED_PHRASES:
                    return steps
            truth.refresh()
    return steps


def now(game):
    return world_of(game).now // 1_000_000


def _text(step, context):
    if step.phrase == END:
        return END
    entry = ENTRIES[step.phrase]
    if "{creature}" in step.phrase or step.phrase.startswith("typing"):  # It has no form for another player.
        context.player = context.game.player(step.who)
    another = entry.named and context.player.name != step.who
    phrase = entry.named if another else entry.phrase
    values = step.values | ({"text": f'"{step.values["text"]}"'} if "{text:Sought}" in phrase else {})
    return untyped(phrase if "{unit}" in step.phrase else in_turns(phrase)).format(who=step.who, **values)


def _cells(step):
    return [
        [str(c).replace('"', "") if isinstance(c, Range) else str(c) for c in row] for row in step.table or []
    ]


def _perform(text, step, context):
    if cells := _cells(step):
        context.table = SimpleNamespace(
            headings=cells[0], rows=[SimpleNamespace(cells=row) for row in cells[1:]]
        )
    body, values = _meaning(text)
    body(context, **values)


@cache
def _meaning(text):
    [match] = filter(None, (phrase.match(text) for phrase in the_step_registry.steps["step"]))
    return match.func, {argument.name: argument.value for argument in match.arguments}
