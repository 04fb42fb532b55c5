"""Measures a game's round, to hold `turn.seconds` against it."""

from itertools import pairwise
from statistics import median

from harness.engine import waiting
from harness.engine.client import Client
from harness.engine.world import World
from harness.errors import CouldNotTell
from harness.game import Player
from harness.game.player import client_of
from harness.timeline import SECOND

_ROUNDS = 4
_LONGEST_SEARCH = 40  # turns, on the stepped clock


def check_turn_length(world: World, player: Player) -> tuple[bool, str]:
    """Whether the round could be measured, and what was found. Raises if it is not a turn long."""
    client = client_of(player)
    profile, timings = world.setup.profile, world.timings
    if profile.turn.marker:
        times = [waiting.ended_turn(world, client, number).ended_at or 0 for number in range(1, _ROUNDS + 1)]
        return True, _compare("The marker comes", times, world)
    if profile.vitals.poll is not None or profile.vitals.only_on_change:
        first = next(iter(client.record.visit.turns[0].vitals))
        values = [_after_a_turn(player, first) for _ in range(_ROUNDS)]
        return (
            False,
            f"nothing marks a round. With {_seconds(timings.turn)} turns, {first} goes {' '.join(values)}",
        )
    times = _reading_times(
        world, client, (_LONGEST_SEARCH if timings.stepped else _ROUNDS + 1) * timings.turn
    )
    if len(times) < 2:
        waiting.require_open(world, client)
        raise CouldNotTell(
            "The server sends no readings by itself, so no turn would have one. "
            "Set vitals.poll to a command that brings one, or vitals.only_on_change = true."
        )
    return True, _compare("A reading comes", times, world)


def _after_a_turn(player: Player, vital: str) -> str:
    player.wait(1)
    return str(player.vital(vital))


def _reading_times(world: World, client: Client, patience: int) -> list[int]:
    turns, times = client.record.turns, list[int]()
    seen = turns.latest

    def enough() -> bool:
        nonlocal seen
        if turns.latest and turns.latest is not seen:
            seen = turns.latest
            if not seen.reply:
                times.append(seen.at)
        return len(times) >= _ROUNDS

    waiting.while_open(world, client, enough, patience)
    return times


def _compare(what: str, times: list[int], world: World) -> str:
    timings = world.timings
    measured = round(median(later - earlier for earlier, later in pairwise(times)))
    if abs(measured - timings.turn) > timings.slack:
        raise CouldNotTell(
            f"{what} every {_seconds(measured)}, and the profile's turn is {_seconds(timings.turn)}."
        )
    return f"{what.lower()} every {_seconds(measured)}"


def _seconds(span: int) -> str:
    return f"{span / SECOND:.3g} s"
