"""Text files as people save them: with a byte-order mark, as UTF-16 or cp1252, with CRLF."""

import codecs
import math
import os
import re
import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from charset_normalizer import from_bytes
from charset_normalizer.utils import iana_name, identify_sig_or_bom

from harness.errors import CouldNotTell

# The first that fits wins. The library's statistics are for prose, and misjudge code and colour codes.
_ENCODINGS = ["utf_32", "utf_16", "utf_8", "cp1252"]
# Only for a file that begins so. Offered for every file, UTF-16 without a mark hides cp1252 from the library.
_UNMARKED = {(False, True): ["utf_16_le"], (True, False): ["utf_16_be"]}  # by which of two bytes are zero
# Ruby's Cucumber takes this line among a file's first comments. One that says UTF-8 is often untrue.
_DECLARED = re.compile(rb"(?i)(?:\s*#.*\n)*?\s*#\s*encoding\s*:\s*(?!utf)([\w-]+)")
# An accented letter, a no-break space, a curly quote or a dash, or a byte-order mark.
_UTF8_READ_AS_CP1252 = re.compile("[\u00c2\u00c3][\u00a0-\u00bf]|\u00e2\u20ac|^\u00ef\u00bb\u00bf")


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
    encodings = _UNMARKED.get((data[:1] == b"\0", data[1:2] == b"\0"), _ENCODINGS)
    if path.suffix == ".feature" and (declared := _DECLARED.match(data)):
        encodings = [*_ENCODINGS[:-1], iana_name(declared[1].decode(), strict=False)]
    fitting = from_bytes(data, cp_isolation=encodings, threshold=math.inf, preemptive_behaviour=False)
    found = min(fitting, key=lambda each: encodings.index(each.encoding), default=None)
    if found is None:
        raise CouldNotTell(f"{path} is not text in UTF-8, UTF-16 or cp1252. Save it as UTF-8.")
    mark, encoding = identify_sig_or_bom(data)[1] if found.bom else b"", found.encoding.replace("_", "-")
    if encoding in ("utf-16", "utf-32"):  # Python would write them in this machine's byte order.
        encoding += "-le" if mark.startswith(codecs.BOM_LE) else "-be"
    return Decoded(str(found), encoding, mark)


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
