"""What follows for a scenario once a copy of its server has been compared with a fresh boot."""

from harness.engine.snapshots.policy import Comparison
from harness.errors import CouldNotTell
from harness.report.words import printable
from harness.running.results import overrule
from harness.timeline import Timeline


def remark_on_repeat(name: str, found: Comparison) -> str:
    return printable(
        f"{name} is played again on a fresh boot, as its server was a copy, and {found.why_repeat}. "
        "Earlier ones had such copies too. To be sure of them, use the setting snapshot=off."
    )


def note_audit(timeline: Timeline, found: Comparison) -> None:
    timeline.audit = found.why_not_compared and f"nothing was compared, because {found.why_not_compared}"
    if found.difference:
        timeline.audit = "a copy differed from a fresh boot"
        overrule(timeline, CouldNotTell(printable(f"The audit found a difference: {found.difference}.")))
