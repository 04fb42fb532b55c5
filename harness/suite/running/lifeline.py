"""Ends a child process when its parent ends, however that happens."""

import os
import signal
import threading
import time

from harness.suite import interrupts

CLEANUP_SECONDS = 10


def end_with_parent(pipe: int) -> None:
    """Interrupts the main thread when the other end of the pipe closes."""
    interrupts.treat_sigterm_as_ctrl_c()
    threading.Thread(target=_await_closing, args=[pipe, threading.get_ident()], daemon=True).start()


def _await_closing(pipe: int, main_thread: int) -> None:
    os.read(pipe, 1)
    signal.pthread_kill(main_thread, signal.SIGTERM)
    time.sleep(CLEANUP_SECONDS)
    os._exit(1)  # The runtime's own guards then end the servers.
