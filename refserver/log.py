"""The log: one flushed line on stdout for each event."""

import sys
import time


def write(kind: str, message: str) -> None:
    line = f"{time.strftime('%m/%d/%Y %H:%M:%S')}: {{{kind}}} {' '.join(message.splitlines())}\n"
    # Bytes, so that a name outside the locale's encoding cannot crash the server.
    sys.stdout.buffer.write(line.encode(errors="replace"))
    sys.stdout.buffer.flush()


def warning(message: str) -> None:
    write("SystemWarning", message)


def error(message: str) -> None:
    write("Exception", message)
