"""Checks the server's output and log files."""

from harness.engine import waiting
from harness.engine.evidence import Sought
from harness.engine.world import World
from harness.errors import Failed


def _find(world: World, sought: Sought) -> str | None:
    return world.log.find(sought, world.server.unfinished_log())


def expect_logged(world: World, sought: Sought) -> None:
    world.checks.count()
    if not waiting.for_event(world, lambda: _find(world, sought)):
        raise Failed(f"The server's log does not have {sought}.{world.server.last_lines()}")


def expect_not_logged(world: World, sought: Sought, *, wait: bool = True) -> None:
    """Without `wait` it looks at once, for a check that the scenario's end repeats."""
    world.checks.count()
    if line := _find(world, sought) or (wait and waiting.look(world, lambda: _find(world, sought))):
        raise Failed(f"The server's log has {sought}, and was expected not to:\n\n  {line}")


def expect_error(world: World, sought: Sought) -> None:
    expect_logged(world, sought)
    unfinished = filter(world.log.is_error, world.server.unfinished_log())
    if not any(map(sought.is_in, [*(error.text for error in world.log.errors), *unfinished])):
        raise Failed(f"The server logged {sought}, but not in a line that matches log.errors.")


def expect_crash(world: World) -> None:
    world.checks.count()
    world.crash_allowed = True
    if not waiting.for_event(world, lambda: world.crash):
        raise Failed(f"The server did not crash.{world.server.last_lines()}")
    world.crash, world.crash_allowed = None, False
