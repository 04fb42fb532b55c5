"""What steps do to the game besides logging on and off, and what ends a scenario."""

from harness.engine import vital_checks, waiting
from harness.engine.client import Client
from harness.engine.evidence import aliases, nanoseconds
from harness.engine.world import World
from harness.errors import CouldNotTell, Failed
from harness.profile.play import AnsweredCommand


def type_command(world: World, client: Client, command: str) -> None:
    waiting.before_action(world, but=client)
    if not world.timings.stepped:
        _keep_clear_of_rounds(world, client)
    waiting.require_open(world, client)
    world.send(client, aliases.to_game(command, world.lease.aliases))


def _keep_clear_of_rounds(world: World, client: Client) -> None:
    turns, jitter = client.record.turns, world.timings.jitter
    if turns.current.number == 1:
        world.pass_time((client.record.visit.turns[0].ended_at or 0) + jitter * 5 // 4 - world.now)
    due = turns.next_round()
    if due is not None and abs(due - world.now) <= jitter:
        turns.distrust(
            "a command came too close to its end for the real clock to place it. "
            "Wait for the turn before typing, or use the stepped clock",
            waiting.ended_turn(world, client, turns.current.number),
        )


def stop_server(world: World, *, kill: bool) -> None:
    world.settle()
    waiting.before_action(world)
    vital_checks.check_last_readings(world, world.clients)
    world.require_no_error(unfinished=True)
    world.stop(kill=kill)


def stay_down(world: World, length: int) -> None:
    if world.server.up:
        stop_server(world, kill=False)
    world.server.stay_down(length)
    world.start()


def reload_server(world: World, admin: Client, reload: AnsweredCommand) -> None:
    waiting.before_action(world)
    waiting.require_open(world, admin)
    record, seconds = admin.record, world.setup.profile.server.start_seconds
    with world.server.booting():
        world.send(admin, reload.send, "any words")
        back = waiting.while_open(
            world, admin, lambda: reload.expect.search(record.text), nanoseconds(seconds)
        )
    if not back:
        waiting.require_open(world, admin)
        raise CouldNotTell(
            f'Nothing matched admin.reload.expect within {seconds:g} s of "{reload.send}".'
            f"{world.excerpt(record.text)}"
        )
    for client in world.clients:
        client.record.turns.phase_lost = True
    # The others are told a moment later, and subscribe to their vitals again.
    world.pass_time(world.timings.reply + nanoseconds(world.setup.profile.vitals.delay_seconds))
    world.evidence.on_action(world.now)


def expect_disconnected(world: World, client: Client) -> None:
    world.checks.count()
    if not waiting.for_event(world, lambda: not client.open):
        raise Failed(f'"{client.name}" is still connected.{world.excerpt(client.record.text)}')


def finish(world: World) -> None:
    def check() -> None:
        world.notice_death()
        world.require_no_error(unfinished=True)
        world.invariants.check_last(None, fresh=True)
        vital_checks.check_last_readings(world, world.clients)

    waiting.look(world, check)
    world.invariants.require_all_checked()
