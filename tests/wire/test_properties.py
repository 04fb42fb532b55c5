import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from harness.wire.scanner import Scanner
from tests.wire.invariants import FRAGMENTS, PROFILES, check_cuts_change_nothing, outcome
from tests.wire.support import bytewise, cut, profile

seeded = settings(
    derandomize=True, database=None, deadline=None, max_examples=300, suppress_health_check=list(HealthCheck)
)
streams = st.lists(st.sampled_from(FRAGMENTS) | st.binary(max_size=2), min_size=5, max_size=40).map(b"".join)

PIECES = [
    *("a", "b", "1", r"\d", r"\d+", r"\d*", ".", ".*", ".+?", r"[^b]{2,3}", "a?", r"\n", r"\s+", "a++"),
    *("(?:ab|a)", "(?:a|ab)", "(?:ab)+", "(?:a1)??", "(?>a|ab)", r"(?P<r>a|b)(?P=r)", "(?i:A)", "(?P<n>b)?"),
    *("^", "$", r"\b", r"\B", r"\Z", "(?=a1)", "(?!ab)", "(?<=a)", "(?<!1)", "(-?1+)"),
]


@seeded
@given(st.sampled_from(PROFILES), streams, st.integers(0, 99))
def test_how_bytes_fall_into_packets_changes_nothing(profile, data, seed):
    check_cuts_change_nothing(profile, data, bytewise(data))
    check_cuts_change_nothing(profile, data, cut(data, seed))


@seeded
@given(st.binary(max_size=60))
def test_raw_text_is_all_that_was_sent(data):
    assert outcome(profile(encoding="latin-1"), cut(data.replace(b"\xff", b"\xff\xff"), 1))[1] == data.decode(
        "latin-1"
    )


@settings(seeded, max_examples=1000)
@given(
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=4, unique=True),
    st.text("aab11-\n ", min_size=5, max_size=30),
    st.integers(1, 9),
)
def test_the_scanner_finds_in_pieces_what_re_finds_in_the_whole(pieces, text, size):
    pattern = re.compile("".join(pieces), re.MULTILINE)
    expected = list(pattern.finditer(text))
    if any(not match[0] for match in expected):
        return  # A profile has no use for empty matches, and re has rules of its own for them.
    scanner = Scanner(pattern)
    found = [match for at in range(0, len(text), size) for _, match in scanner.feed(text[at : at + size])]
    found += scanner.flush()
    assert [(match.span(), match.groups()) for match in found] == [
        (match.span(), match.groups()) for match in expected
    ]


@pytest.mark.soak
def test_fuzzing_finds_nothing(tmp_path):
    pytest.importorskip("atheris")
    flags = ["-seed=1", "-max_total_time=30", "-max_len=300", f"-artifact_prefix={tmp_path}/"]
    fuzzer = subprocess.run(
        [sys.executable, "-m", "tests.wire.fuzz_parser", *flags],
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
        errors="replace",
    )
    assert fuzzer.returncode == 0, fuzzer.stdout + fuzzer.stderr[-3000:]
    assert re.search(r"Done \d{4,} runs", fuzzer.stderr)
