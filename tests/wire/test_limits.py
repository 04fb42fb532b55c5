import tracemalloc
import zlib

import pytest

from harness import limits
from harness.errors import CouldNotTell
from harness.wire import TelnetDecoder
from tests.wire.support import GA, OPEN_ENDED, START_COMPRESSION, heard, profile, vital

LINE = b"x" * 1023 + b"\n"


@pytest.mark.parametrize(
    ("keys", "opening", "unit", "refusal"),
    [
        ({}, b"", LINE, "8 MiB in one turn"),
        ({"screen": OPEN_ENDED}, b"", LINE, "8 MiB in one turn"),
        ({}, b"", b"x", "1 MiB with no line end or prompt"),
        ({}, b"", b"\xff\xff", "1 MiB with no line end or prompt"),
        ({}, b"\x1b]", b"x", "1 MiB with no line end or prompt"),
        ({}, b"\xff\xfa\xc9", b"x", r"1 MiB in one telnet subnegotiation \(option 201\)"),
        ({}, b"", GA, "100,000 prompts and telnet commands"),
        ({"screen": OPEN_ENDED, "rows": 2}, b"", GA, "100,000 prompts and telnet commands"),
        ({"pattern": r"(?s)HP: (?P<hp>\d+).*> "}, b"HP: 1", LINE, "Give it a definite end"),
        # These two would take hours if a search started again at every character of a run.
        ({"pattern": r"(?P<hp>-?\d+)H"}, b"", b"1" * 60_000 + b"\n", "8 MiB in one turn"),
        ({"pattern": r".*HP: (?P<hp>\d+)"}, b"", b"x" * 60_000 + b"\n", "8 MiB in one turn"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_flood_is_refused(keys, opening, unit, refusal):
    session = TelnetDecoder(profile(**keys))
    with pytest.raises(CouldNotTell, match=refusal):
        session.receive(opening + unit * (9 * limits.MIB // len(unit)))


def test_a_compression_bomb_is_refused_before_it_is_unpacked():
    deflater = zlib.compressobj()
    start = deflater.compress(LINE) + deflater.flush(zlib.Z_FULL_FLUSH)
    mebibyte = deflater.compress(LINE * 1024) + deflater.flush(zlib.Z_FULL_FLUSH)
    bomb = START_COMPRESSION + start + mebibyte * 1024
    tracemalloc.start()
    try:
        with pytest.raises(CouldNotTell, match="after decompression"):
            heard(profile(), bomb)
        assert tracemalloc.get_traced_memory()[1] < 30 * limits.MIB
    finally:
        tracemalloc.stop()


def test_each_turn_may_use_the_whole_limit():
    session = TelnetDecoder(profile())
    for _ in range(2):
        session.new_turn()
        session.receive(LINE * (limits.OUTPUT_PER_TURN // len(LINE)))
        assert sum(len(text.plain) for text in session.take()) == limits.OUTPUT_PER_TURN


def test_prompts_that_run_into_each_other_are_not_one_long_line():
    assert len(vital(heard(profile(), (b"." * 1000 + b"HP: 1/2> ") * 2000))) == 2000


def test_a_number_too_long_for_int_stays_text():
    assert vital(heard(profile(), b"HP: " + b"9" * 5000 + b"/2> ")) == ["9" * 5000]
