"""Checks what a player sees."""

import re
from dataclasses import replace
from typing import NoReturn

import pexpect

from harness.engine import counting, waiting
from harness.engine.client import Client
from harness.engine.evidence import Sought
from harness.engine.evidence.count import Point
from harness.engine.evidence.timings import ROUNDING
from harness.engine.spans import Span
from harness.engine.terminal import Terminal
from harness.engine.world import World
from harness.errors import CouldNotTell, Failed

# While waiting, only this much old text is searched again. A longer match is found when the wait ends.
_OVERLAP = 4096


class _Pattern:
    """Lets pexpect search for a `Sought`."""

    def __init__(self, sought: Sought) -> None:
        self.pattern = str(sought)
        self._sought = sought
        self._searched = 0

    def search(self, text: str, _start: int) -> re.Match[str] | None:
        start, self._searched = max(0, self._searched - _OVERLAP), len(text)
        return re.match("", text) if self._sought.is_in(text, start) else None


def expect_seen(world: World, client: Client, sought: Sought) -> None:
    record, timings, began = client.record, world.timings, world.now
    world.checks.count()
    terminal = Terminal(world, client, record.first_piece)
    ran_out = terminal.expect_list([_Pattern(sought), pexpect.TIMEOUT, pexpect.EOF]) > 0
    if ran_out and not waiting.for_queued(world, lambda: sought.is_in(record.text)):
        waited = f"within {timings.patience_turns} turns" if client.open else "before the connection closed"
        _missing(world, client, sought, record.text, f"{_since(client)} {waited}.")
    if world.now - began > timings.jitter:
        record.count.moment = "answer"


def expect_seen_within(world: World, client: Client, sought: Sought, span: Span) -> None:
    record, first = client.record, None
    world.checks.count()
    if (turns := counting.as_turns(world, client, span)) is None:
        _expect_seen_in_time(world, client, sought, span)
        return
    counted = record.history.pieces_in(record.history.count(record.count.time)) if record.count.point else 0
    for step in [1] * turns or [0]:
        waiting.for_turns(world, client, step)
        last = record.count.turn + (record.count.moment in ("now", "point"))
        first = last if first is None else first
        if sought.is_in(record.text_of_turns(max(first, last - 1), last, counted * bool(turns))):
            return
    _missing(world, client, sought, record.text_of_turns(first or 0, last, counted), f"within {span}.")


def _expect_seen_in_time(world: World, client: Client, sought: Sought, span: Span) -> None:
    record, history, count = client.record, client.record.history, client.record.count
    searched = history.before_action if count.acted else history.count(count.time)
    first_piece = max(history.pieces_in(searched), record.first_piece)
    text, seen_at = "", None

    def has_come(until: int) -> bool:
        nonlocal searched, text, seen_at
        while seen_at is None and searched < history.count(until):
            arrival, start = history.arrivals[searched], max(0, len(text) - _OVERLAP)
            new = "".join(record.pieces[max(first_piece, history.pieces_in(searched)) : arrival.pieces])
            text, searched = text + new, searched + 1
            seen_at = arrival.at if new and sought.is_in(text, start) else None
        return seen_at is not None

    point = counting.await_point(world, client, span, unless=has_come)
    if has_come(point.end):
        count.reach_point(Point(seen_at or 0, f"as {sought} came", ROUNDING, 0, span.delay))
        return
    count.reach_point(point)
    in_time = text
    waiting.while_open(world, client, lambda: False, point.end + point.drift - world.now)
    if has_come(point.end + point.drift) and (point.rounding or seen_at != point.end + 1):
        raise CouldNotTell(f"{sought} came just after the {span}, and timers may run that late.")
    _missing(world, client, sought, in_time, f"within {span}.")


def expect_on_turn(world: World, client: Client, sought: Sought, span: Span, *, seen: bool) -> None:
    """`span` is the number of the turn, or of the timer's period."""
    world.checks.count()
    where, hint = f"on {span.unit} {span.amount}", ""
    if span.in_turns or span.amount == 0:
        text = waiting.ended_turn(world, client, int(span.amount)).text
        others = [str(turn.number) for turn in client.record.visit.turns if seen and sought.is_in(turn.text)]
        hint = f" It came on turn {', '.join(others[:5])}." if others else ""
    else:
        text = _text_of_period(world, client, sought, span)
    if not seen:
        _require_absent(world, client, sought, text, f"{where}, and expected not to")
    elif not sought.is_in(text):
        _missing(world, client, sought, text, f"{where}.{hint}")


def _text_of_period(world: World, client: Client, sought: Sought, span: Span) -> str:
    earlier, history = replace(span, amount=span.amount - 1), client.record.history
    first, last = counting.as_turn_number(world, earlier), counting.as_turn_number(world, span)
    if first is not None and last is not None:
        waiting.ended_turn(world, client, last)
        return "".join(turn.text for turn in client.record.visit.turns[first + 1 : last + 1])
    start, end = (counting.await_numbered(world, client, each) for each in (earlier, span))
    waiting.while_open(world, client, lambda: False, end.end + end.drift - world.now)
    began = start.end if earlier.amount else start.at
    text = history.text(began, end.end)
    drifted = history.text(began + start.drift * bool(earlier.amount), end.end + end.drift)
    if sought.is_in(text) != sought.is_in(drifted):
        raise CouldNotTell(
            f"{sought} came just after the end of a {span.unit}, and timers may run that late."
        )
    return text


def expect_not_seen(world: World, client: Client, sought: Sought) -> None:
    record = client.record
    world.checks.count()
    start = record.searched.get(sought, 0)
    waiting.look(world, lambda: sought.is_in(record.text, start), client)
    last = record.commands.last
    if last is None:  # Only the greeting is awaited, and nothing says when that is whole.
        waiting.while_open(world, client, lambda: record.replied, world.timings.patience)
        waiting.while_open(world, client, lambda: False, world.timings.reply)
    text = record.text
    _require_absent(world, client, sought, text, f"{_since(client)}, and expected not to", start)
    if isinstance(sought.what, str):
        record.searched[sought] = max(0, len(text) - len(sought.what) - _OVERLAP)
    require_reply(world, client)


def require_reply(world: World, client: Client) -> None:
    """With no reply at all, it says nothing that a text is absent."""
    record, last = client.record, client.record.commands.last
    if not record.text.strip():
        waiting.require_open(world, client)
    if client.open and not record.replied and not (last and last.answered_at is not None):
        raise CouldNotTell(
            f'No reply to "{last.text if last else ""}" came in {world.timings.patience_turns} turns, '
            "so there is nothing to check."
        )


def expect_never_seen(world: World, clients: list[Client], sought: Sought, *, last: bool) -> None:
    """On any of one player's connections. Only the `last` look, at the scenario's end, has to be sure."""
    if last:
        waiting.look(world, lambda: sought.is_in("".join(clients[-1].record.pieces)), clients[-1])
    else:
        waiting.for_replies(world)
    for client in clients:
        text = "".join(client.record.pieces)
        if sought.is_in(text):
            turn = next(
                (f" on turn {t.number}" for t in client.record.visit.turns if sought.is_in(t.text)), ""
            )
            raise Failed(f"Saw {sought}{turn}, and expected never to.{world.excerpt(sought.around(text))}")
        require_no_doubt(world, client, sought, text)


def _require_absent(
    world: World, client: Client, sought: Sought, text: str, where: str, start: int = 0
) -> None:
    if sought.is_in(text, start):
        raise Failed(f"Saw {sought} {where}.{world.excerpt(sought.around(text))}")
    require_no_doubt(world, client, sought, text, start)


def _missing(world: World, client: Client, sought: Sought, text: str, where: str) -> NoReturn:
    require_no_doubt(world, client, sought, text)
    raise Failed(f"Did not see {sought} {where}{world.excerpt(text)}")


def require_no_doubt(world: World, client: Client, sought: Sought, text: str, start: int = 0) -> None:
    if sought.may_be_in(text, start):
        raise CouldNotTell(
            f"The text holds {sought} only if the game wrapped a line there, which cannot be known. "
            f"Check a shorter text, or set connection.columns to the game's width.{world.excerpt(text)}"
        )
    for line in filter(sought.is_in, client.record.own.doubtful):
        raise CouldNotTell(
            f'{sought} is in the line "{line.strip()}", which may be only the echo of a command.'
        )


def _since(client: Client) -> str:
    last = client.record.commands.last
    if last and last.text == client.values["password"]:
        return "after logging on"
    return f'after typing "{last.text}"' if last else "after connecting"
