"""The sentences that open a failure: what was found, what was expected, and any hint that is true."""

import re
from collections.abc import Sequence

from harness.report.history import in_progress, reading
from harness.report.words import counted, label, one_line
from harness.timeline import Check, Visit
from harness.values import Number, added

_MOST_HEADLINES = 12
_SHIFTS = {
    1: "one turn later",
    -1: "one turn earlier",
    2: "two turns later",
    -2: "two turns earlier",
    3: "three turns later",
    -3: "three turns earlier",
}
_SHORTEST_SEQUENCE = 3  # two checks fit a pattern by chance too often


def headlines(visit: Visit, failed: Sequence[Check], known: Sequence[Check], owner: str) -> list[str]:
    """`known` is every check of the visit, and `owner` goes before each vital: "Ann's ", or nothing."""
    vitals = dict.fromkeys(check.vital for check in failed)
    patterns = {vital: _pattern(visit, vital, known) for vital in vitals}
    lines = []
    for check in failed[:_MOST_HEADLINES]:
        hint = "" if patterns[check.vital] else _hint(visit, check)
        lines.append(f"{owner}{_found(visit, check)}, {expectation(check)}.{hint}")
    if len(failed) > _MOST_HEADLINES:
        lines.append(f"... and {counted(len(failed) - _MOST_HEADLINES, 'more check')}.")
    lines += filter(None, patterns.values())
    if any(check.wanted == "?" for check in failed):
        lines.append('Run `mud-harness record` on the feature file to fill in each "?".')
    return lines


def expectation(check: Check) -> str:
    if check.wanted == "?":
        return "not recorded yet"
    if _is_change(check):
        return f"expected a change of {check.wanted}"
    return f"expected {one_line(check.wanted)}"


def read_in_mid_turn(visit: Visit, check: Check) -> bool:
    last = reading(visit, check.vital, check.turn)
    return last is not None and check.actual is not None and last != check.actual


def last_telling_turn(visit: Visit, checks: Sequence[Check]) -> int:
    """The last turn that was checked, or the one after it if a missing value came then."""
    late = [
        check
        for check in checks
        if not check.passed and check.expected is not None and _came(visit, check, 1)
    ]
    return max([0, *(check.turn for check in checks), *(check.turn + 1 for check in late)])


def _is_change(check: Check) -> bool:
    # "-2" is a value if that is what was expected, and otherwise a loss of 2.
    return bool(re.fullmatch(r"[+-][\d.]+", check.wanted)) and check.wanted != str(check.expected)


def _found(visit: Visit, check: Check) -> str:
    name = label(check.vital)
    actual = "unknown" if check.actual is None else one_line(check.actual)
    if check.when:
        return f"{name} {one_line(check.when)}, on turn {check.turn}, is {actual}"
    if read_in_mid_turn(visit, check):
        return f"{name} during turn {check.turn} is {actual}"
    if in_progress(visit, check.turn):
        return f"{name} is now {actual}"
    return f"{name} after turn {check.turn} is {actual}"


def _hint(visit: Visit, check: Check) -> str:
    if _is_change(check):
        gap = _gap(check)
        return "" if gap is None else f" It changed by {added(float(check.wanted), gap):+}."
    if check.expected is None or check.when:
        return ""
    moments = {-1: _SHIFTS[-1], 0: "later in that turn", 1: _SHIFTS[1]}
    true = [when for shift, when in moments.items() if _came(visit, check, shift)]
    return f" It was {one_line(check.expected)} {' and '.join(true)}." if true else ""


def _came(visit: Visit, check: Check, shift: int) -> bool:
    return reading(visit, check.vital, check.turn + shift) == check.expected


def _pattern(visit: Visit, vital: str, known: Sequence[Check]) -> str:
    """One sentence that accounts for every exact check of `vital` from the first that failed, if any does."""
    exact = [
        check for check in known if check.vital == vital and check.expected is not None and not check.when
    ]
    failed_turns = {check.turn for check in exact if not check.passed}
    if len(failed_turns) < 2:
        return ""
    start = min(failed_turns)
    tail = [check for check in exact if check.turn >= start]
    for opening, checks in (("The whole sequence", exact), (f"From turn {start} on, the sequence", tail)):
        if len(checks) < _SHORTEST_SEQUENCE:
            continue
        for shift, when in _SHIFTS.items():
            if all(_came(visit, check, shift) for check in checks):
                return f"{opening} is shifted: each expected {label(vital)} came {when}."
        gaps = {_gap(check) for check in checks}
        if len(gaps) == 1 and (gap := gaps.pop()):
            side = "above" if gap > 0 else "below"
            return f"{opening} is shifted: each {label(vital)} is {abs(gap)} {side} the expected one."
    return ""


def _gap(check: Check) -> Number | None:
    if isinstance(check.actual, Number) and isinstance(check.expected, Number):
        return added(check.actual, -check.expected)
    return None
