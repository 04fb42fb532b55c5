"""What the server's process does differently in a test run."""
# mypy: disable-error-code="import-not-found, import-untyped"

import atexit
import os
import sys
from typing import Any

import evennia
from twisted.internet import task
from twisted.internet.defer import CancelledError
from twisted.logger import Logger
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
    """Twisted logs one only when its Deferred is thrown away, which is late or never.

    `delay()` and a command's `yield` both end in `deferLater`. Call this before Evennia imports that.
    """
    defer_later = task.deferLater

    def deferLater(clock: Any, delay: float, callable: Any = None, *args: Any, **kwargs: Any) -> Any:
        def run() -> Any:
            deferred.addErrback(log)  # Added last, so the game's own handlers come first.
            return None if callable is None else callable(*args, **kwargs)

        deferred = defer_later(clock, delay, run)
        return deferred

    def log(failure: Failure) -> None:
        if not isinstance(failure.value, CancelledError):
            Logger().failure("Exception in a delayed call: {error!r}", failure, error=failure.value)

    task.deferLater = deferLater
