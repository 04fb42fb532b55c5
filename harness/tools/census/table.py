"""A census, for a terminal."""

from collections import Counter
from collections.abc import Mapping

from harness.profile import Profile
from harness.report.words import one_line
from harness.tools.census.findings import CLASSES, EffectFinding
from harness.tools.census.usage import Usage

_CAVEAT = (
    "A census sees only what its probe observes. An effect that matters in a fight, to others or on\n"
    "a screen that the probe never opens looks idle here. Give --probe FILE to look elsewhere."
)


def table(findings: Mapping[str, EffectFinding], usage: Usage) -> str:
    rows = [("effect", "class", "rows", "scenarios", "against the control, from turn 0")]
    for name, finding in sorted(findings.items(), key=lambda item: CLASSES.index(item[1].kind)):
        in_fixtures = "-" if usage.rows is None else str(usage.rows[name])
        rows.append(
            (one_line(name), finding.kind, in_fixtures, str(usage.scenarios[name]), "; ".join(finding.seen))
        )
    names, kinds = (max(len(row[column]) for row in rows) for column in (0, 1))
    lines = [f"{a:{names}}  {b:{kinds}}  {c:>4}  {d:>9}  {e}".rstrip() for a, b, c, d, e in rows]
    lines += [
        f'The rows of the fixture "{name}" are not counted. {why}' for name, why in usage.uncounted.items()
    ]
    return "\n".join(lines)


def totals(findings: Mapping[str, EffectFinding], profile: Profile) -> str:
    counts = Counter(finding.kind for finding in findings.values())
    lines = [", ".join(f"{kind}: {counts[kind]}" for kind in CLASSES if counts[kind]), _CAVEAT]
    if profile.census.worn_off is None:
        lines.append(
            "The profile has no census.worn_off, so a message that an effect has ended counts as acting."
        )
    return "\n".join(lines)
