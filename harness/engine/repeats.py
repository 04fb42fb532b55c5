"""Types a command many times, counts texts, and picks a value out of one."""

from harness.engine import actions, counting, text_checks, waiting
from harness.engine.client import Client
from harness.engine.evidence import Sought
from harness.engine.spans import Span
from harness.engine.wanted import Wanted
from harness.engine.world import World
from harness.errors import CouldNotTell, Failed


def type_until(
    world: World, client: Client, command: str, sought: Sought, tries: int, pace: Span | None
) -> int:
    """Returns how often it was typed."""
    record = client.record
    world.checks.count()
    _await_commands(world)
    first_piece = len(record.pieces)

    def is_seen() -> bool:
        return sought.is_in("".join(record.pieces[first_piece:]))

    for attempt in range(1, tries + 1):
        previous = record.first_piece  # The last try's text may grow until this one is sent.
        _try(world, client, command, pace, again=attempt > 1)
        first_piece = previous if attempt > 1 else record.first_piece
        if is_seen():
            return attempt
        text_checks.require_no_doubt(world, client, sought, "".join(record.pieces[first_piece:]))
        waiting.require_open(world, client)
    if not waiting.look(world, is_seen, absence=False):
        raise Failed(f'Typed "{command}" {tries:,} times. Did not see {sought}.{world.excerpt(record.text)}')
    return tries


def expect_typing_shows(
    world: World, client: Client, command: str, tries: int, sought: Sought, times: Wanted, pace: Span | None
) -> None:
    record, first = client.record, None
    _await_commands(world)
    doubts = len(record.own.doubtful)
    for _ in range(tries):
        _try(world, client, command, pace, again=first is not None)
        first = record.first_piece if first is None else first
    subject = f'The count of {sought} after typing "{command}" {tries:,} times'
    _expect_count(world, client, sought, times, subject, first or 0, doubts)


def expect_times(world: World, client: Client, sought: Sought, times: Wanted) -> None:
    record, count, until = client.record, client.record.count, None
    least = times.least if times.exact is None else times.exact

    def has_come() -> bool:
        return not isinstance(least, int) or len(sought.matches(record.text)) >= least

    if count.moment == "point" and not world.evidence.outstanding():
        until = count.time
    elif count.looks_at_the_present or not (count.turn or count.point):
        _await_commands(world)
        if not has_come():
            # To stop at the number that is wanted would pass any number, for a text that recurs.
            is_enough = has_come if times.exact is None and times.most is None else bool
            waiting.while_open(world, client, is_enough, world.timings.patience)
    _expect_count(world, client, sought, times, f"The count of {sought}", record.first_piece, 0, until)


def remember(world: World, client: Client, sought: Sought, name: str) -> str:
    text_checks.expect_seen(world, client, sought)
    world.pass_time(world.timings.jitter // 4)  # On the real clock the value may come in parts.
    text = client.record.text
    found = dict.fromkeys(match[match.re.groups] for match in sought.matches(text))
    if len(found) != 1 or not all(found):
        listed = " and ".join(f'"{value or ""}"' for value in [*found][:5])
        raise CouldNotTell(f"{sought} finds {listed}, and must find one value.{world.excerpt(text)}")
    [world.remembered[name]] = found
    return world.remembered[name]


def _try(world: World, client: Client, command: str, pace: Span | None, *, again: bool) -> None:
    if again and (question := client.record.own.question):
        raise CouldNotTell(f'The game is asking "{question}", and would take "{command}" for the answer.')
    actions.type_command(world, client, command)
    if pace:
        counting.for_span(world, client, pace)
    _await_commands(world)


def _await_commands(world: World) -> None:
    waiting.for_commands(world)
    world.wait_until(world.evidence.quiet_at)


def _expect_count(
    world: World,
    client: Client,
    sought: Sought,
    times: Wanted,
    subject: str,
    first_piece: int,
    doubts: int,
    until: int | None = None,
) -> None:
    """`doubts` is how many of the player's doubtful lines came before that piece."""
    record = client.record

    def text() -> str:
        last = None if until is None else record.history.pieces_in(record.history.count(until))
        return "".join(record.pieces[first_piece:last])

    count = waiting.look(world, lambda: len(sought.matches(text())), client, absence=False)
    text_checks.require_reply(world, client)
    most = sought.most_matches(text()) + sum(map(sought.is_in, record.own.doubtful[doubts:]))
    if len({times.accepts(each) for each in range(count, most + 1)}) > 1:
        raise CouldNotTell(
            f"{subject} is from {count} to {most}, as some lines may be wrapped or be echoes. "
            f"Count a shorter text, or one that is not in the command.{world.excerpt(text())}"
        )
    world.checks.compare(subject, times, count, world.excerpt(text()))
