"""Moves game time until the evidence allows a step to go on. Every action and check starts here."""

import re
from collections.abc import Callable
from typing import TypeVar

from harness.engine.client import Client
from harness.engine.world import World
from harness.errors import CouldNotTell, Failed, NotPassed
from harness.timeline import Turn

Found = TypeVar("Found")


def for_replies(world: World) -> None:
    """Give every earlier command its `reply_seconds`."""
    if not world.timings.stepped:
        world.settle()
    world.wait_until(world.evidence.replied_by)


def for_commands(world: World, *, but: Client | None = None) -> None:
    """Until nothing is outstanding, but for that player's own commands."""
    evidence, record = world.evidence, but.record if but else None
    for_replies(world)
    world.wait_until(lambda: max(evidence.ran_by(but=record), evidence.replied_by()))
    evidence.require_fences(world.now, but=record)


def before_action(world: World, *, but: Client | None = None, dropping: bool = False) -> None:
    for_commands(world, but=but)
    # What the action does must not get into the reading of a turn that has ended.
    for client in world.clients:
        for_reading(world, client, dropping=dropping and client is but)


def for_reading(world: World, client: Client, *, dropping: bool = False) -> None:
    """That of a turn which has ended, if it is still to come. A drop does not wait behind its own lag."""
    turns, own = client.record.turns, client.record.own
    number, limit = turns.current.number, world.now + world.timings.reply

    def closes_at() -> int:
        due = turns.closes_at if client.open and turns.current.number == number else 0
        return min(due, limit) if dropping and own.awaits("poll") else due

    world.wait_until(closes_at)
    if dropping and turns.closes_at and turns.current.number == number:
        turns.close_unread("the connection was dropped before its poll was answered", world.now)


def look(
    world: World, read: Callable[[], Found], onlooker: Client | None = None, *, absence: bool = True
) -> Found:
    """What `read` finds once nothing is outstanding. For checks of absence, and of the database.

    Where an answer is only likely, the finding must be the same then and when the command is given up.
    """
    evidence, timings = world.evidence, world.timings
    world.settle()
    for_commands(world)
    world.wait_until(evidence.quiet_at)

    def await_news() -> None:
        limit = world.now + timings.turn + timings.slack
        world.wait_until(lambda: limit if onlooker and evidence.is_untold(onlooker.record) else 0)

    if world.setup.profile.turn.queue_per_round:
        await_news()
    found, looked_at = read(), world.now
    if found and absence:
        return found
    try:
        world.wait_until(lambda: evidence.ran_by(surely=True))
        await_news()
    except Failed as failure:
        raise CouldNotTell(f"This came while the harness waited for a late reply. {failure}") from None
    if world.now != looked_at:
        evidence.overwaited = looked_at, world.now
    if world.now != looked_at and read() != found:
        raise CouldNotTell(
            "What this step checks changed while the harness waited for a late reply, "
            "so that may be a command's doing or something later."
        )
    return found


def for_event(world: World, done: Callable[[], object]) -> bool:
    return world.run_until(done, world.timings.patience if world.server.up else 0) or for_queued(world, done)


def for_queued(world: World, done: Callable[[], object]) -> bool:
    """A wait has run out. What it was for may yet come of a command that is known to be queued."""
    if world.server.up and any(c.proof in ("fence", "round") for _, c in world.evidence.outstanding()):
        world.wait_until(lambda: 0 if done() else world.evidence.ran_by())
        if not done():
            world.evidence.require_fences(world.now)
    return bool(done())


def for_turns(world: World, client: Client, turns: int) -> int:
    """Count that many turns on, and return the turn from which they were counted."""
    count = client.record.count
    for_replies(world)
    start = -1
    while start != count.turn:  # A turn that closes only now may have ended before the last action.
        start = count.turn
        if turns:
            ended_turn(world, client, start + 1)
        elif count.acted:
            for_reading(world, client)
    ended_turn(world, client, start + turns)
    count.reach(start + turns)
    return start


def for_time(world: World, length: int) -> None:
    """It begins at the last command, or at its answer if that comes in time."""
    began = world.now
    for_replies(world)
    began = max(began, world.evidence.answered_at())
    world.pass_time(began + length - world.now)


def for_poll(
    world: World, client: Client, command: str, pattern: re.Pattern[str] | None
) -> re.Match[str] | None:
    """Send a command of the harness's own, and return its reply. Without a pattern, it is for the vitals."""
    record, patience = client.record, world.timings.patience
    while_open(world, client, lambda: not record.own.awaits("poll"), patience)
    require_open(world, client)
    client.require_no_question(command)
    request = record.poll(world.now, command, pattern)
    world.send_own(client, command)
    world.settle()
    if not while_open(world, client, lambda: request.command.answered_at is not None, patience):
        require_open(world, client)
        raise CouldNotTell(f'The poll "{command}" brought no reading.{world.excerpt(record.text)}')
    return request.reply


def ended_turn(world: World, client: Client, number: int) -> Turn:
    """That turn, once it has ended. Game time moves only if it has not."""
    turns, timings = client.record.turns, world.timings
    patience = timings.patience + timings.turn
    with world.only_waiting():
        while (current := turns.current.number) <= number:
            if not while_open(world, client, lambda: turns.current.number > current, patience):
                require_open(world, client)
                raise _no_round(world, client)
    return client.record.visit.turns[number]


def until(world: World, client: Client, time: int, done: Callable[[], object] = lambda: False) -> None:
    """The player must stay connected until then, and the game must go on playing rounds."""
    turns, timings = client.record.turns, world.timings
    with world.only_waiting():
        while world.now < time and client.open and not done():
            number, limit = turns.current.number, world.now + timings.patience + timings.turn

            def has_moved_on(number: int = number) -> object:
                return turns.current.number > number or done()

            moved_on = while_open(world, client, has_moved_on, min(time, limit) - world.now)
            if not moved_on and world.now >= limit:
                raise _no_round(world, client)
    closed_at = client.record.history.closed_at
    if closed_at is not None and closed_at < time and not done():
        require_open(world, client)


def _no_round(world: World, client: Client) -> NotPassed:
    turn, waited = client.record.turns.current, f"{world.timings.patience_turns + 1} turns' time"
    if client.record.turns.stray_markers:
        return CouldNotTell(
            f"Turn {turn.number} never ended: markers came, and were out of step with the rounds before. "
            'If a command reloads the game, use the step "the server is reloaded".'
        )
    if turn.number > 1:  # The marker has ended a round before, so the profile is right.
        world.server.hung = True
        return Failed(
            f"The server has stopped playing rounds: turn {turn.number} did not end in {waited}. "
            f"It may hang.{world.server.reporter.of_hang()}"
        )
    return CouldNotTell(
        f"Turn {turn.number} never ended: no round's marker came in {waited}. "
        f"Check turn.marker and turn.seconds in the profile.{world.excerpt(turn.text)}"
    )


def while_open(world: World, client: Client, done: Callable[[], object], patience: int) -> bool:
    world.run_until(lambda: done() or not client.open, patience)
    return bool(done())


def require_open(world: World, client: Client) -> None:
    if not client.open:
        turns = client.record.turns
        turn = f" on turn {turns.current.number}" if turns.entered else ""
        early = f" The server {world.crash}, before the step that expects it." if world.crash else ""
        raise Failed(
            f'The connection of "{client.name}" was closed{turn}.{early}'
            f"{world.excerpt(client.record.text)}{world.server.last_lines()}"
        )
