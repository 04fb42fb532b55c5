"""Makes Ctrl-C and SIGTERM end a run cleanly at any moment.

behave skips every hook on SIGTERM, abandons a cleanup that Ctrl-C interrupts, and shows a traceback for a
Ctrl-C that comes outside a feature.
"""

import functools
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import TracebackType

CLEANUP_SECONDS = 10
_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_RETRY_SECONDS = 0.01


def treat_sigterm_as_ctrl_c() -> None:
    if _can_handle_signals():
        hide_tracebacks()
        signal.signal(signal.SIGTERM, signal.default_int_handler)


@functools.cache
def hide_tracebacks() -> None:
    show_uncaught, show_unraisable = sys.excepthook, sys.unraisablehook

    def on_uncaught(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if issubclass(kind, KeyboardInterrupt):
            print("Interrupted.", file=sys.stderr)
        else:
            show_uncaught(kind, error, trace)

    def on_unraisable(event: "sys.UnraisableHookArgs") -> None:
        if not issubclass(event.exc_type, KeyboardInterrupt):
            show_unraisable(event)
        elif threading.main_thread().is_alive():  # Otherwise the process is ending anyway.
            _interrupt_again_soon()

    sys.excepthook, sys.unraisablehook = on_uncaught, on_unraisable


@contextmanager
def held_back() -> Iterator[None]:
    """An interrupt inside the block takes effect after it."""
    if not _can_handle_signals():
        yield
        return
    received: list[int] = []
    handlers = [signal.signal(number, lambda number, _: received.append(number)) for number in _SIGNALS]
    try:
        yield
    finally:
        for number, handler in zip(_SIGNALS, handlers, strict=True):
            signal.signal(number, handler)
    if received:
        raise KeyboardInterrupt


def end_with_parent(pipe: int) -> None:
    """Interrupts the main thread when the other end of the pipe closes, however the parent has ended."""
    treat_sigterm_as_ctrl_c()
    threading.Thread(target=_await_closing, args=[pipe, threading.get_ident()], daemon=True).start()


def _await_closing(pipe: int, main_thread: int) -> None:
    os.read(pipe, 1)
    signal.pthread_kill(main_thread, signal.SIGTERM)
    time.sleep(CLEANUP_SECONDS)
    os._exit(1)  # The runtime's own guards then end the servers.


def _interrupt_again_soon() -> None:
    """Python drops an interrupt that lands in a finalizer, and the run would go on."""
    timer = threading.Timer(_RETRY_SECONDS, signal.pthread_kill, [threading.get_ident(), signal.SIGINT])
    timer.daemon = True
    timer.start()


def _can_handle_signals() -> bool:
    return threading.current_thread() is threading.main_thread()
