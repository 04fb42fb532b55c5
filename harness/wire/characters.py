"""Turns bytes into text. Some games change colour between the bytes of a character, to give it two tones."""

import codecs
import re

# Only a byte above ASCII, or a digit in GB 18030, can leave a character open.
_COLOURS = re.compile(
    rb"(?=\x1b)(?<![\0-/:-\x7f])(?P<whole>(?:\x1b\[[\d;]{0,64}m)*+)(?P<begun>\x1b(?:\[[\d;]{0,64})?\Z|)"
)


class Characters:
    def __init__(self, encoding: str) -> None:
        self._decoder = codecs.getincrementaldecoder(encoding)("replace")
        self._held = b""  # what may become a colour code, inside a character

    def decode(self, data: bytes) -> str:
        """A colour code inside a character comes out in front of it."""
        data, self._held = self._held + data, b""
        if b"\x1b" not in data:
            return self._decoder.decode(data)
        pieces, start = [], 0
        for colours in _COLOURS.finditer(data):
            pieces.append(self._decoder.decode(data[start : colours.start()]))
            start = colours.start()
            if self._decoder.getstate()[0]:
                pieces.append(colours["whole"].decode())
                self._held, start = colours["begun"], colours.end()
        return "".join(pieces) + self._decoder.decode(data[start:])

    def finish(self) -> str:
        return self._decoder.decode(self._held, final=True)
