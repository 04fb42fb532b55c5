"""Text files as people save them: with a byte-order mark, as UTF-16 or cp1252, with CRLF."""

import codecs
import os
import re
import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from harness.errors import CouldNotTell

# UTF-32 comes first because its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
# An accented letter, a no-break space, a curly quote or a dash.
_UTF8_READ_AS_CP1252 = re.compile("[\u00c2\u00c3][\u00a0-\u00bf]|\u00e2\u20ac")


@dataclass(frozen=True)
class Decoded:
    """A file's text with its own line ends, and what it takes to write it back the same way."""

    text: str
    encoding: str
    mark: bytes

    def encode(self, text: str) -> bytes:
        return self.mark + text.encode(self.encoding)


def decode_file(path: Path) -> Decoded:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise CouldNotTell(f"Cannot read {path}: {error.strerror}.") from None
    mark, encodings = _likely_encodings(data)
    for encoding in encodings:
        try:
            return Decoded(data[len(mark) :].decode(encoding), encoding, mark)
        except UnicodeDecodeError:
            continue
    raise CouldNotTell(f"{path} is not text in {' or '.join(encodings)}. Save it as UTF-8.")


def read_text(path: Path, *, keep_returns: bool = False) -> str:
    """The file's text. Every line ends in a bare line feed, unless carriage returns are kept."""
    decoded = decode_file(path)
    # A mark is doubled, and so is a carriage return, when a converted file is converted again.
    text = decoded.text.lstrip("\ufeff")
    if not (keep_returns and "\n" in text):
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if decoded.encoding == "cp1252" and (garbled := _UTF8_READ_AS_CP1252.search(text)):
        line = text.count("\n", 0, garbled.start()) + 1
        raise CouldNotTell(
            f"{path} mixes encodings: line {line} is UTF-8, and other lines are not. Save it all as UTF-8."
        )
    return text


def write_atomically(path: Path, data: bytes | Iterable[bytes], *, sync: bool = True) -> None:
    """Leave the old file or the new one, whenever the process dies. With `sync`, also if the machine does."""
    target = path.resolve()
    temporary = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        # Replacing a file needs no right to write to it.
        if target.exists() and not (os.access(target, os.W_OK) and target.stat().st_mode & 0o222):
            raise CouldNotTell(f"Cannot write {path}: it is read-only.")
        with temporary.open("wb") as file:
            file.writelines([data] if isinstance(data, bytes) else data)
            file.flush()
            if sync:
                os.fsync(file.fileno())
        if target.exists():
            with suppress(PermissionError):  # Only root can give a file away.
                os.chown(temporary, target.stat().st_uid, target.stat().st_gid)
            shutil.copymode(target, temporary)
        temporary.replace(target)
    except OSError as error:
        raise CouldNotTell(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        temporary.unlink(missing_ok=True)


def _likely_encodings(data: bytes) -> tuple[bytes, tuple[str, ...]]:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return mark, (encoding,)
    # Without a mark, UTF-16 shows in the zero half of its first character.
    if data[1:2] == b"\0":
        return b"", ("utf-16-le",)
    if data[:1] == b"\0":
        return b"", ("utf-16-be",)
    return b"", ("utf-8", "cp1252")
