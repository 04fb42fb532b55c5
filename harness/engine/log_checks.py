"""Checks the server's output and log files."""

from harness.engine.stage import Stage
from harness.engine.text_checks import Sought
from harness.errors import Failed


def expect_logged(stage: Stage, sought: Sought) -> None:
    log = stage.timeline.log
    searched = 0

    def has_come() -> bool:
        nonlocal searched
        start, searched = searched, len(log)
        return any(sought.is_in(line.text) for line in log[start:])

    if not stage.run_until(has_come, stage.timings.patience if stage.server.up else 0):
        raise Failed(f"The server's log does not have {sought}.{stage.server.last_lines()}")


def expect_not_logged(stage: Stage, sought: Sought) -> None:
    stage.catch_up()
    for line in stage.timeline.log:
        if sought.is_in(line.text):
            raise Failed(f"The server's log has {sought}, and was expected not to:\n\n  {line.text}")


def expect_error(stage: Stage, sought: Sought) -> None:
    expect_logged(stage, sought)
    if not any(sought.is_in(line.text) and stage.watch.is_error(line) for line in stage.timeline.log):
        raise Failed(f"The server logged {sought}, but not in a line that matches log.errors.")


def expect_crash(stage: Stage) -> None:
    stage.watch.crash_allowed = True
    if not stage.run_until(lambda: stage.crash, stage.timings.patience):
        raise Failed(f"The server did not crash.{stage.server.last_lines()}")
    stage.crash, stage.watch.crash_allowed = None, False
