"""behave skips every hook on SIGTERM, and abandons a cleanup that Ctrl-C interrupts."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_SIGNALS = (signal.SIGINT, signal.SIGTERM)


def treat_sigterm_as_ctrl_c() -> None:
    if _can_handle_signals():
        signal.signal(signal.SIGTERM, signal.default_int_handler)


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


def _can_handle_signals() -> bool:
    return threading.current_thread() is threading.main_thread()
