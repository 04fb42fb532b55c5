"""A sweep's result, for a terminal."""

from collections.abc import Iterator, Sequence
from textwrap import indent

from harness.report.words import counted, one_line
from harness.tools.seeds import listed, seed_list
from harness.tools.sweep.reproducing import Reproducer
from harness.tools.sweep.sweeping import Summary, Swept

_MOST_PASSING_GROUPS = 10
_ONE_RUN = (
    "Warning: every seed gave the same run. Either the scenario meets no dice, or the seed does not\n"
    "reach them. mud-harness doctor --roll COMMAND tells which."
)


def describe(swept: Swept, reproducer: Reproducer) -> str:
    groups = swept.groups()
    passing = [group for group in groups if group[0].outcome.verdict == "passed"]
    parts = [_group(group, reproducer) for group in passing[:_MOST_PASSING_GROUPS]]
    if rest := passing[_MOST_PASSING_GROUPS:]:
        parts.append(f"{sum(map(len, rest)):,} more passed, with {counted(len(rest), 'other sequence')}")
    parts += [_group(group, reproducer) for group in groups[len(passing) :]]
    if swept.runs[0].phase is not None:
        parts.append("\n".join(_phase_lines(swept)))
    if swept.seeds_made_no_difference():
        parts.append(_ONE_RUN)
    parts.append(_repeatability(swept, reproducer))
    title = f"{one_line(swept.scenario.name)} ({swept.scenario.location}): {counted(len(swept.runs), 'run')}"
    return title + "\n\n" + indent("\n\n".join(parts), "  ")


def _group(runs: Sequence[Summary], reproducer: Reproducer) -> str:
    first = runs[0]
    details = [first.sequence, one_line(first.outcome.step), first.message.replace("\n\n", "\n")]
    if first.outcome.verdict != "passed":
        details.append(f"Rerun:  {reproducer.command(first.location, first.rerun)}")
    lines = [indent(detail, "  ") for detail in details if detail]
    return "\n".join([f"{len(runs):,} {first.outcome.verdict}: {_which(runs)}", *lines])


def _which(runs: Sequence[Summary]) -> str:
    text = seed_list(run.seed for run in runs)
    if phases := sorted({run.phase for run in runs if run.phase is not None}, key=float):
        text += f"; phase{'s' * (len(phases) > 1)} {listed(phases)}"
    return text


def _phase_lines(swept: Swept) -> Iterator[str]:
    if sequences := {run.sequence for run in swept.runs if run.sequence}:
        yield f"{counted(len(sequences), 'sequence')} in all."
    if dependent := swept.phase_dependent():
        yield "These depend on the phase:"
        for assertion, findings in dependent.items():
            yield one_line(f"  {assertion}  <- {listed(findings)}")
    elif sequences and not swept.unrepeatable:
        yield "No assertion depends on the phase."


def _repeatability(swept: Swept, reproducer: Reproducer) -> str:
    repeated = f"Repeated {counted(swept.repeats, 'run')}"
    if not swept.unrepeatable:
        return f"{repeated}, with the same result."
    first = swept.unrepeatable[0]
    lines = [
        swept.difference,
        "So a rerun may end otherwise. The server depends on something that the harness does not fix.",
        f"Rerun:  {reproducer.command(first.location, first.rerun)}",
    ]
    opening = f"{repeated}, and {len(swept.unrepeatable):,} differed with the same seed"
    return "\n".join(
        [f"{opening}: {_which(swept.unrepeatable)}", *(indent(line, "  ") for line in lines if line)]
    )
