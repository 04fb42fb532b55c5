"""The terminal's prompt. It waits for a line, or for something else to need attention."""

import os
import select
import socket
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

_ERASE_LINE = "\r\x1b[K"


class Keyboard:
    def __init__(self) -> None:
        self._prompting = False

    def read(self, prompt: str, sockets: Sequence[socket.socket], seconds: float | None) -> str | None:
        """None if a socket is ready or the time is up before a line is begun. Raises EOFError."""
        is_terminal = sys.stdin.isatty()
        with _key_by_key(is_terminal):
            if not self._prompting:
                print(prompt, end="", flush=True)
                self._prompting = True
            ready, _, _ = select.select([sys.stdin, *sockets], [], [], seconds)
        if sys.stdin not in ready:
            return None
        self._prompting = False
        return _edited_line(prompt) if is_terminal and sys.stdout.isatty() else _plain_line()

    def say(self, text: str) -> None:
        if self._prompting:
            print(_ERASE_LINE if sys.stdout.isatty() else "\n", end="")
            self._prompting = False
        print(text, flush=True)


@contextmanager
def _key_by_key(is_terminal: bool) -> Iterator[None]:
    """Otherwise the terminal would keep the line to itself until its end, and readline could not edit it."""
    if not (is_terminal and sys.stdout.isatty()):
        yield
        return
    import termios
    import tty

    before = termios.tcgetattr(sys.stdin)
    try:
        tty.setcbreak(sys.stdin, termios.TCSANOW)
        yield
    finally:
        termios.tcsetattr(sys.stdin, termios.TCSANOW, before)


def _edited_line(prompt: str) -> str:
    import ctypes

    already_prompted = ctypes.c_int()
    with suppress(ImportError, ValueError):
        import readline  # It gives input() its history and line editing.

        library = ctypes.CDLL(getattr(readline, "__file__", None))
        already_prompted = ctypes.c_int.in_dll(library, "rl_already_prompted")
    already_prompted.value = 1
    try:
        return input(prompt)
    finally:
        already_prompted.value = 0


def _plain_line() -> str:
    """With no buffer, in which a second line would hide from `select`."""
    line = b""
    while (byte := os.read(sys.stdin.fileno(), 1)) not in (b"", b"\n"):
        line += byte
    if not (line or byte):
        raise EOFError
    return line.decode(sys.stdin.encoding, "surrogateescape").removesuffix("\r")
