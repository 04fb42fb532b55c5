"""How a run ended, in a few words that other runs can share."""

import hashlib
import re
from dataclasses import dataclass

from harness.timeline import Step, Timeline

# Trouble that is watched for in every scenario. Which step it interrupts is chance.
_SERVER_TROUBLE = re.compile(r"The server (?:logged an error|failed a check|exited|was killed|lost)")
_INVARIANT = "The invariant "
_CONTEXT = re.compile(
    r"\n\n(?:Its last lines:|The last command|It printed nothing|The server sent| +turn  | +\|)"
)
_EXCEPTION = re.compile(r"\b[A-Z]\w+(?:Error|Exception)\b")
_VARYING = re.compile(
    r"""(?x) \bZ[a-z]{8}\b | \b(?:0x)?[0-9a-f]*\d[0-9a-f]*\b | \d+ | \b[AP]M\b
    | \b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun|Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)\b"""
)


@dataclass(frozen=True)
class Outcome:
    """Equal for runs that differ only in numbers, dates and random names."""

    verdict: str
    step: str = ""
    kind: str = ""


def outcome_of(timeline: Timeline) -> Outcome:
    if timeline.verdict == "passed":
        return Outcome("failed as a known bug" if timeline.known_bug else "passed")
    message, step = timeline.message, failed_step(timeline)
    if is_server_trouble(timeline) or breaks_invariant(timeline) or step is None:
        exceptions = _EXCEPTION.findall(message)
        return Outcome(timeline.verdict, kind=" ".join([shape(gist(message)), *exceptions[-1:]]))
    # The wording of a mismatch follows the values, as it hints at where the expected one went.
    mismatch = any(not check.passed for visit in timeline.visits for check in visit.checks)
    return Outcome(timeline.verdict, place_of(step), "" if mismatch else shape(headline(message)))


def digest_of(timeline: Timeline, *, whole: bool = False) -> bytes:
    """Covers what players saw. A log is left out, as it holds ports and process ids.

    `whole` adds the turns that had not ended, which need not repeat.
    """
    turns = [
        (sorted(turn.vitals.items()), turn.text)
        for visit in timeline.visits
        for turn in visit.turns
        if whole or turn.ended_at is not None
    ]
    seen = timeline.verdict, timeline.known_bug, turns, [each.value for each in timeline.measured.values()]
    return hashlib.blake2b(ascii(seen).encode(), digest_size=16).digest()


def failed_step(timeline: Timeline) -> Step | None:
    return next((step for step in timeline.steps if step.status == "failed"), None)


def place_of(step: Step) -> str:
    return f"line {step.line}: {step.text}"


def is_server_trouble(timeline: Timeline) -> bool:
    return _SERVER_TROUBLE.match(timeline.message) is not None


def breaks_invariant(timeline: Timeline) -> bool:
    return timeline.message.startswith(_INVARIANT)


def gist(message: str) -> str:
    """A failure without its tables and excerpts."""
    return _CONTEXT.split(message)[0]


def headline(message: str) -> str:
    return message.partition("\n")[0].removesuffix(":")


def shape(text: str) -> str:
    """`text` without what changes from seed to seed."""
    return " ".join(re.sub(r"[-+]?#", "#", _VARYING.sub("#", text)).split())
