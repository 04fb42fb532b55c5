"""Says whether scenarios will get copies of one boot, and if not, why."""

from collections.abc import Callable
from contextlib import closing

from harness.engine.provider import ServerProvider
from harness.engine.snapshots.templates import why_never
from harness.game import Game
from harness.game.game import world_of
from harness.tools.doctor.finding import Finding

_PART = "snapshots"


def check_snapshots(game: Game, play: Callable[[Game], None]) -> Finding:
    """`game` must be set to audit. Fresh boots are only slower, so this never fails."""
    world = world_of(game)
    reason = why_never(world.setup)
    if not reason:
        with closing(ServerProvider()) as provider:
            world.lease = provider.lease("")
            with closing(game):
                play(game)
            found = world.lease.compare(game.timeline)
        reason = found.why_not_compared or (found.difference and f"a copy differed: {found.difference}")
    if reason:
        return Finding(_PART, "ok", f"each scenario boots afresh, because {reason}")
    return Finding(_PART, "ok", "a copy of the booted server played as a fresh boot does")
