"""Connects, plays the profile's dialogues, and hangs up."""

from collections.abc import Sequence

import pexpect

from harness.engine import vital_checks, waiting
from harness.engine.client import Client
from harness.engine.evidence import nanoseconds
from harness.engine.terminal import Terminal
from harness.engine.world import World
from harness.errors import CouldNotTell, Failed
from harness.profile import Profile, fill
from harness.profile.play import Exchange
from harness.wire import Reading


def entering_takes_an_answer(profile: Profile) -> bool:
    return any(line.send is not None for line in profile.login.enter_game)


def connect(world: World, player: str) -> Client:
    waiting.before_action(world)
    name = world.lease.aliases.get(player, player)
    return world.connect(player, {"name": name, "character": world.setup.character_name(name)})


def log_on(world: World, client: Client, dialogue: str = "log_on") -> None:
    _play(world, client, dialogue, enters=not entering_takes_an_answer(world.setup.profile))


def enter_game(world: World, client: Client) -> None:
    profile, record = world.setup.profile, client.record
    if entering_takes_an_answer(profile):
        waiting.before_action(world, but=client)
    _play(world, client, "enter_game", enters=entering_takes_an_answer(profile))
    record.turns.entering = True

    def entered() -> bool:
        if not record.turns.entered:
            _check_refusals(world, client, _unread(client))
        return record.turns.entered

    poll, seconds = profile.vitals.poll, profile.login.timeout_seconds
    if (
        poll is not None
        and not waiting.while_open(world, client, entered, world.timings.reply)
        and client.open
    ):
        world.send_own(client, record.poll(world.now, poll).command.text)
        world.settle()
    if not waiting.while_open(world, client, entered, nanoseconds(seconds)):
        waiting.require_open(world, client)
        raise CouldNotTell(
            f"No reading came within {seconds:g} s of game time after entering the game. "
            f"Check the profile's [vitals].{world.excerpt(record.text)}"
        )


def log_off(world: World, client: Client) -> None:
    record = client.record
    waiting.require_open(world, client)
    waiting.before_action(world)
    if client.open:
        vital_checks.check_last_readings(world, [client])
        record.leaving = True
        if record.turns.entered and world.setup.profile.login.log_off:
            client.dialogue_text, client.dialogue_piece = "", len(record.pieces)
            _play(world, client, "log_off")
            waiting.while_open(world, client, lambda: False, world.timings.reply)
            record.commands.answer(
                [c for c in record.commands.outstanding if c.proof == "any words"], world.now
            )
    _hang_up(world, client, reset=False)


def drop_connection(world: World, client: Client) -> None:
    waiting.require_open(world, client)
    waiting.before_action(world, but=client, dropping=True)
    if client.open and not client.record.commands.outstanding:
        vital_checks.check_last_readings(world, [client])
    _hang_up(world, client, reset=True)


def _hang_up(world: World, client: Client, *, reset: bool) -> None:
    client.left = True
    world.hang_up(client, reset=reset)
    world.evidence.on_action(world.now)
    world.settle()
    if world.server.up:
        world.pass_time(world.timings.reply)  # A server that polls notices, and saves, only now.


def _play(world: World, client: Client, name: str, *, enters: bool = False) -> None:
    """With `enters`, the dialogue's last answer is the one that puts the character in the game."""
    exchanges: Sequence[Exchange] = getattr(world.setup.profile.login, name)
    answers = [index for index, line in enumerate(exchanges) if line.send is not None and not line.optional]
    terminal = Terminal(world, client, client.dialogue_piece, client.dialogue_text)
    commands, index = client.record.commands, 0
    while index < len(exchanges):
        if exchanges[index].expect:
            index = _await_prompt(world, client, terminal, name, index)
            commands.answer([c for c in commands.outstanding if c.proof == "any words"], world.now)
        if enters and index == max(answers, default=0):
            client.record.turns.entering = True
        if (answer := exchanges[index].send) is not None:
            _require_connection(world, client, name)
            world.send(client, fill(answer, client.values), "any words")
        index += 1
    client.dialogue_text, client.dialogue_piece = terminal.buffer, terminal.piece
    if enters and not world.setup.profile.vitals.names:  # No reading will end turn 0.
        waiting.for_replies(world)
        _check_refusals(world, client, _unread(client))
        world.evidence.on_events(client.record, [Reading({})], world.now)
        world.settle()


def _unread(client: Client) -> str:
    return client.dialogue_text + "".join(client.record.pieces[client.dialogue_piece :])


def _await_prompt(world: World, client: Client, terminal: Terminal, name: str, index: int) -> int:
    """Returns the exchange whose prompt came: this one, or a later one if this is optional."""
    login = world.setup.profile.login
    exchanges: Sequence[Exchange] = getattr(login, name)
    required = next(i for i in range(index, len(exchanges)) if not exchanges[i].optional)
    prompts = [line.expect for line in exchanges[index : required + 1] if line.expect]
    patterns = [*prompts, *login.refusals, pexpect.TIMEOUT, pexpect.EOF]
    found: int = terminal.expect_list(patterns, login.timeout_seconds)
    text = terminal.before + (terminal.after + terminal.buffer if isinstance(terminal.after, str) else "")
    _check_refusals(world, client, text)
    if found < len(prompts):
        return index + found
    _require_connection(world, client, name)
    raise CouldNotTell(
        f"The prompt '{prompts[-1].pattern}' (login.{name}, line {required + 1}) did not come within "
        f"{login.timeout_seconds:g} s of game time.{world.excerpt(text)}"
    )


def _check_refusals(world: World, client: Client, text: str) -> None:
    for refusal in world.setup.profile.login.refusals:
        if match := refusal.search(text):
            raise Failed(
                f'The server refused "{client.values["name"]}": {match[0].strip()}{world.excerpt(text)}'
            )


def _require_connection(world: World, client: Client, dialogue: str) -> None:
    if not client.open:
        # Docker accepts a connection to a published port, and closes it if nothing inside does.
        if world.setup.settings.runtime == "container" and not any(
            turn.raw for visit in world.timeline.visits for turn in visit.turns
        ):
            raise CouldNotTell(
                "The connection was closed before the server said anything. In a container it must listen "
                f"on {{host}} and {{port}}: its own 127.0.0.1 cannot be reached.{world.server.last_lines()}"
            )
        raise Failed(
            f"The server closed the connection during login.{dialogue}."
            f"{world.excerpt(client.record.text)}{world.server.last_lines()}"
        )
