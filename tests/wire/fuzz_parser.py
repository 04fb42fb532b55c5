"""An atheris target: python -m tests.wire.fuzz_parser -max_total_time=60"""

import sys

import atheris

with atheris.instrument_imports(include=["harness.wire"]):
    from tests.wire.invariants import FRAGMENTS, PROFILES, check_cuts_change_nothing
    from tests.wire.support import bytewise, cut


def one_input(data):
    if len(data) < 2:
        return
    profile, seed, stream = PROFILES[data[0] % len(PROFILES)], data[1], data[2:]
    # Some bytes stand for whole fragments, which mutation alone would seldom spell.
    stream = b"".join(
        FRAGMENTS[byte - 128] if 0 <= byte - 128 < len(FRAGMENTS) else bytes([byte]) for byte in stream
    )
    check_cuts_change_nothing(profile, stream, cut(stream, seed) if seed % 2 else bytewise(stream))


if __name__ == "__main__":
    atheris.Setup(sys.argv, one_input)
    atheris.Fuzz()
