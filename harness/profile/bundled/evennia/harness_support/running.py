"""What the server's process does differently in a test run."""
# mypy: disable-error-code="import-not-found, import-untyped"

import atexit
import os
import sys
from typing import Any

import evennia
from evennia.scripts.taskhandler import TaskHandler
from evennia.utils import logger
from twisted.python.failure import Failure


def start_again_after_a_reload() -> None:
    """In the same process, so that its end is always a crash. The portal would start a daemon."""
    service = evennia.EVENNIA_SERVER_SERVICE
    shut_down = service.shutdown

    def shutdown(mode: str = "reload", _reactor_stopping: bool = False) -> Any:
        if mode in ("reload", "reset") and not _reactor_stopping:
            atexit.register(os.execv, sys.executable, sys.orig_argv)
        return shut_down(mode, _reactor_stopping)

    service.shutdown = shutdown


def log_errors_in_delays() -> None:
    """Twisted logs one only when the task is thrown away, and Evennia keeps a task that failed."""
    run = TaskHandler.do_task

    def do_task(self: Any, task_id: int) -> Any:
        if deferred := self.get_deferred(task_id):
            deferred.addErrback(log)  # Added last, so the game's own handlers come first.
        return run(self, task_id)

    def log(failure: Failure) -> None:
        logger.log_err(f"Exception inside delay(): {failure.value!r}\n{failure.getTraceback()}")

    TaskHandler.do_task = do_task
