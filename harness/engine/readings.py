"""Finds the reading that a check of a vital may trust, or says why there is none."""

from collections.abc import Mapping

from harness.engine import point_readings, waiting
from harness.engine.client import Client
from harness.engine.evidence import nanoseconds
from harness.engine.evidence.count import Moment
from harness.engine.world import World
from harness.errors import CouldNotTell
from harness.report.text import label
from harness.values import Value


def read(world: World, client: Client, vital: str, moment: Moment | None = None) -> tuple[int, Value]:
    """The turn and the value. Without `moment`, where the player's count stands."""
    count = client.record.count
    if (moment := moment or count.moment) == "turn":
        return count.turn, recorded(world, client, vital, count.turn)
    if moment == "point" and count.point:
        return point_readings.read(world, client, vital, count.point)
    turn, vitals = present(world, client, own_commands=moment == "answer", vital=vital)
    return turn, _value(world, client, vitals, vital, turn)


def recorded(world: World, client: Client, vital: str, turn: int) -> Value:
    return _value(world, client, waiting.ended_turn(world, client, turn).vitals, vital, turn)


def present(
    world: World, client: Client, *, own_commands: bool = True, vital: str = ""
) -> tuple[int, dict[str, Value]]:
    """The turn to which the present belongs, and a reading that is not stale."""
    record, turns, vitals = client.record, client.record.turns, world.setup.profile.vitals
    await_commands(world, client, own_commands=own_commands, vital=vital)
    if vitals.poll is not None:
        if not world.evidence.is_just_read(record, world.now):
            waiting.for_poll(world, client, vitals.poll, None)
    else:
        _await_reading(world, client, own_commands=own_commands)
    if turns.latest is None:
        raise CouldNotTell(
            f'The vitals of "{client.name}" are unknown, because {turns.lost}, and none have come since.'
        )
    previous = turns.previous
    if previous.vitals is turns.latest.vitals and not turns.current.commands:
        return previous.number, previous.vitals
    stale = turns.latest.at < (previous.ended_at or 0) and not previous.vitals and not vitals.only_on_change
    return (previous.number, {}) if stale else (turns.current.number, turns.latest.vitals)


def await_commands(world: World, client: Client, *, own_commands: bool = True, vital: str = "") -> None:
    """Before a look at any present value. A player's own are awaited only where the profile can tell."""
    turn, began = world.setup.profile.turn, world.now
    waiting.for_replies(world)
    others = [command for player, command in world.evidence.outstanding() if player != client.name]
    waiting.for_commands(world, but=None if own_commands and (turn.fence or turn.queue_per_round) else client)
    if not world.timings.stepped:
        world.wait_until(world.evidence.quiet_at)
    waiting.require_open(world, client)
    guesses = [command.heard_at or command.replied_by for command in others if command.answered_at is None]
    changed_at, (since, until) = client.record.turns.changed_at.get(vital, -1), world.evidence.overwaited
    if (guesses and changed_at > max(began, *guesses)) or (world.now == until and changed_at > since):
        raise CouldNotTell(
            f"{label(vital)} changed while the harness waited for a late reply, here or in the last step, "
            "so it is not clear which value is meant. Count turns, or give the profile a turn.fence."
        )


def await_pushes(world: World, client: Client) -> None:
    """Where values come late, until those of the present have come."""
    record, delay = client.record, nanoseconds(world.setup.profile.vitals.delay_seconds)
    answered_at = world.evidence.answered_at()
    if delay and (record.pushed_at != world.now or answered_at == world.now):
        # A turn that has just been counted has had the same wait.
        counted = (
            record.turns.has_just_closed(world.now) and record.count.turn == record.turns.previous.number
        )
        news_at = max(record.words_at, answered_at) if counted else world.now
        world.wait_until(lambda: news_at + delay if client.open else 0)
        record.pushed_at = world.now


def _await_reading(world: World, client: Client, *, own_commands: bool) -> None:
    record, timings, vitals = client.record, world.timings, world.setup.profile.vitals
    last = record.commands.last
    queued = last in record.commands.outstanding and last is not None and last.heard_at is None
    await_pushes(world, client)
    if record.unread_since is not None and not (queued and not own_commands):
        if queued and not vitals.only_on_change:
            waiting.while_open(world, client, lambda: record.replied, timings.patience)
        quiet_at = max(record.words_at, last.sent_at if last else 0) + timings.reply
        waiting.while_open(world, client, lambda: record.unread_since is None, quiet_at - world.now)
    waiting.while_open(world, client, lambda: client.held_since is None, timings.reply)
    waiting.require_open(world, client)
    if record.unread_since is not None and not vitals.only_on_change and (own_commands or not queued):
        raise CouldNotTell(
            f'No reading has come since "{record.unread_since}", and an older one may be stale. '
            f"Wait a turn, or give the profile a vitals.poll command.{world.excerpt(record.text)}"
        )


def _value(world: World, client: Client, vitals: Mapping[str, Value], vital: str, turn: int) -> Value:
    if vital in vitals:
        return vitals[vital]
    excerpt = world.excerpt(client.record.visit.turns[turn].text)
    if vitals:
        raise CouldNotTell(f"The reading of turn {turn} has no {label(vital)}.{excerpt}")
    raise CouldNotTell(
        f"Turn {turn} has no fresh reading, and an older one may be stale."
        f"{client.record.turns.why_unread(turn)}{excerpt}"
    )
