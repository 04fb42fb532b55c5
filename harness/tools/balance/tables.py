"""The figures in words and cells, which the terminal and the report both show."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from statistics import fmean, quantiles
from textwrap import indent

from harness.gherkin.scenarios import Scenario
from harness.report.words import counted, one_line, shortened
from harness.tools.balance.figures import TROUBLE, Estimate, Figure, Sample, Series, figures_of
from harness.tools.balance.intervals import FEWEST_VALUES, RISK, Interval
from harness.tools.balance.measures import PASSED
from harness.tools.balance.shifts import Pairs, Shift
from harness.tools.outcomes import shape
from harness.tools.seeds import seed_list
from harness.values import NUMBER

_PERCENTILES = (5, 25, 50, 75, 95)
_MOST_REASONS = 3
_ONE_RUN = "Every seed gave the same run, so these figures say nothing about chance."


@dataclass
class Table:
    """One figure. The first row has the headings, and the first of those is its name."""

    rows: list[list[str]]
    notes: list[str]
    estimates: list[tuple[str, Estimate]]  # to be drawn, with their labels


@dataclass
class Section:
    title: str
    tables: list[Table] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def as_text(section: Section) -> str:
    parts = []
    for table in section.tables:
        widths = [max(map(len, column)) for column in zip(*table.rows, strict=True)]
        lines = [
            "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in table.rows
        ]
        parts.append("\n".join(lines + table.notes))
    parts += ["\n".join(section.notes)] if section.notes else []
    return section.title + "\n\n" + indent("\n\n".join(parts), "  ")


def sweep_sections(every: Sequence[Series]) -> list[Section]:
    """One for each scenario, or for all the rows of an outline."""
    outlines: dict[object, list[Series]] = defaultdict(list)
    for series in every:
        scenario = series.scenario
        own_lines = tuple(step.line for step in scenario.own_steps)
        outlines[(scenario.path, own_lines) if scenario.example else scenario.location].append(series)
    return [_sweep_section(group) for group in outlines.values()]


def _sweep_section(group: Sequence[Series]) -> Section:
    first, labelled = group[0].scenario, list(zip(_labels(group), group, strict=True))
    section = Section(f"{_name(first)} ({first.path if len(group) > 1 else first.location})")
    measures = dict.fromkeys([PASSED, *(measure for series in group for measure in series.measures)])
    figures = list(figures_of([*measures], [sample for series in group for sample in series.samples]))
    for figure, following in zip(figures, [*figures[1:], None], strict=True):
        rows = [row for row in labelled if figure.measure in (PASSED, *row[1].measures)]
        table = _sweep_table(figure, rows)
        if following and following.measure == figure.measure:
            table.notes.clear()  # They would be the same under each of its words.
        section.tables.append(table)
    section.notes = [_about(label, note) for label, series in labelled for note in _series_notes(series)]
    return section


def _name(scenario: Scenario) -> str:
    """Without the number of an outline's row."""
    return one_line(scenario.name.partition(" -- @")[0] if scenario.example else scenario.name)


def _series_notes(series: Series) -> list[str]:
    return series.notes + [_ONE_RUN] * series.is_one_run


def _labels(group: Sequence[Series]) -> list[str]:
    """What tells the rows of an outline apart."""
    examples = [example for series in group if (example := series.scenario.example)]
    labels = [shortened(", ".join(map(_named, each.headings, each.rows[0].cells))) for each in examples] or [
        ""
    ]
    return [
        f"{label} (line {series.scenario.line})" if labels.count(label) > 1 else label
        for label, series in zip(labels, group, strict=True)
    ]


def _named(heading: str, cell: str) -> str:
    """A bare number would be taken for a figure, and an empty cell would name nothing."""
    return f"{heading} {cell}" if NUMBER.fullmatch(cell) else cell or f"no {heading}"


def _sweep_table(figure: Figure, labelled: Sequence[tuple[str, Series]]) -> Table:
    spread = [] if figure.is_share else ["min", *(f"{each}%" for each in _PERCENTILES), "max"]
    headings = [one_line(figure.name), "runs", "share" if figure.is_share else "mean", "95% interval"]
    table = Table([headings + spread], [], [])
    for label, series in labelled:
        estimate, count = Estimate.of(figure, series.samples), len(series.samples)
        runs = f"{len(estimate.values):,} of {count:,}" if estimate.missing else f"{count:,}"
        form = _Form(figure, estimate.interval)
        cells = [label, runs, form.number(estimate.mean), form.range()]
        table.rows.append(cells + (_spread(estimate.values) if spread else []))
        table.notes += [_about(label, note) for note in _sweep_notes(estimate, series.samples)]
        table.estimates.append((label, estimate))
    return table


def _spread(values: Sequence[float]) -> list[str]:
    if not values:
        return ["-"] * (len(_PERCENTILES) + 2)
    cuts = quantiles(values, n=100, method="inclusive") if len(values) > 1 else [*values] * 99
    return [plain(each) for each in (min(values), *(cuts[each - 1] for each in _PERCENTILES), max(values))]


def _sweep_notes(estimate: Estimate, samples: Sequence[Sample]) -> Iterator[str]:
    figure, count = estimate.figure, len(estimate.values)
    if estimate.missing:
        effect = "The interval allows for either outcome." if figure.is_share else "The rest may be biased."
        yield f"{counted(len(estimate.missing), 'run')} gave no value. {effect}"
        yield from _reasons(figure, estimate.missing)
    if figure.is_share or not count:
        return
    if failed := sum(each.verdict != "passed" and figure.number_in(each) is not None for each in samples):
        yield f"It includes {counted(failed, 'run')} that did not pass."
    if count < FEWEST_VALUES:
        yield f"An interval takes {FEWEST_VALUES} values or more."
    elif estimate.interval is None:
        yield f"All gave one value, so there is no interval. Up to {_unseen(count)} of seeds may differ."
    elif lacking := estimate.values_lacking:
        yield f"The interval is rough: values like these take about {count + lacking:,} runs."


def _unseen(count: int) -> str:
    """The share of an outcome that so many runs miss one time in 20."""
    return f"{100 * (1 - 0.05 ** (1 / count)):.2g}%"


def _reasons(figure: Figure, missing: Sequence[Sample], side: str = "") -> Iterator[str]:
    alike: dict[str, list[Sample]] = defaultdict(list)
    for sample in missing:
        alike[shape(sample.gave(figure.measure).why_none)].append(sample)
    groups = sorted(alike.values(), key=len, reverse=True)
    for group in groups[:_MOST_REASONS]:
        why = one_line(group[0].gave(figure.measure).why_none)
        yield f"  {side}{seed_list(sample.seed for sample in group)}: {why}"
    if rest := groups[_MOST_REASONS:]:
        yield f"  {side}{sum(map(len, rest)):,} more, for other reasons."


def _about(label: str, note: str) -> str:
    return f"{label}: {note}" if label and not note.startswith(" ") else note


def compare_sections(shifts: Sequence[Shift]) -> list[Section]:
    sections: dict[str, Section] = {}
    for shift in shifts:
        old = shift.pairs.sides[0]
        name = ": ".join(filter(None, [_name(old.scenario), *_labels([old])]))
        title = f"{name} ({old.scenario.location})"
        if title not in sections:
            notes = [_about(side.side, note) for side in shift.pairs.sides for note in _series_notes(side)]
            sections[title] = Section(title, notes=notes)
        sections[title].tables.append(_compare_table(shift))
    return list(sections.values())


def widening(shifts: Sequence[Shift]) -> list[str]:
    """Says why the intervals are wider than each figure's would be alone, if they are."""
    if (count := round(RISK / shifts[0].risk)) == 1 or not any(shift.interval for shift in shifts):
        return []
    return [
        f"{count} figures differ with some seed. Their intervals are widened, to hold 95% for all at once."
    ]


def _compare_table(shift: Shift) -> Table:
    pairs, figure = shift.pairs, shift.pairs.figure
    form = _Form(figure, shift.interval)
    old, new = (fmean(values) if values else None for values in (pairs.old, pairs.new))
    change = form.number(shift.amount, "+")
    if shift.amount and old and not figure.is_share:
        change += f" ({shift.amount / abs(old):+.1%})"
    count = len(pairs.differences)
    seeds = f"{count:,} of {count + pairs.left_out:,}" if pairs.left_out else f"{count:,}"
    rows = [
        [one_line(figure.name), "seeds", "old", "new", "change", "95% interval"],
        [shift.result, seeds, form.number(old), form.number(new), change, form.range("+")],
    ]
    estimates = [(side.side, Estimate.of(figure, side.samples)) for side in pairs.sides]
    return Table(rows, [*_left_out(pairs, estimates), *_compare_notes(shift)], estimates)


def _left_out(pairs: Pairs, estimates: Sequence[tuple[str, Estimate]]) -> Iterator[str]:
    if pairs.left_out:
        sides = " and ".join(f"{len(estimate.missing):,} in {side}" for side, estimate in estimates)
        yield f"Runs that gave no value: {sides}. Their seeds are left out, so the change may be biased."
        for side, estimate in estimates:
            yield from _reasons(pairs.figure, estimate.missing, f"{side}, ")


def _compare_notes(shift: Shift) -> Iterator[str]:
    pairs, count = shift.pairs, len(shift.pairs.differences)
    if (measure := pairs.figure.measure) in (PASSED, TROUBLE):
        for side in pairs.sides:
            failed = [each for each in side.samples if each.verdict == "failed"]
            if failed := [each for each in failed if each.trouble or measure == PASSED]:
                seeds = seed_list(sample.seed for sample in failed)
                yield f"{len(failed):,} failed in {side.side}: {seeds}"
                yield f"  seed {failed[0].seed}: {one_line(failed[0].reason)}"
    if count < FEWEST_VALUES:
        yield f"It takes {FEWEST_VALUES} seeds with a value on both sides."
    elif pairs.never_passed:
        yield "No run passed on either side."
    elif shift.result == "different" and pairs.never_varied:
        yield "Each side gave one value with every seed. Either no dice decide it, or the seed misses them."
    elif shift.result in ("moved", "different") and shift.interval is None:
        yield "Every seed gave that change."
    elif pairs.differing and shift.interval is None:
        yield f"It differed with only {counted(pairs.differing, 'seed')}, too few to judge. Try more seeds."
    elif shift.result == "could not tell" and pairs.all_one_way:
        yield "Every change goes one way, but a few are far larger than the rest. Try more seeds."


class _Form:
    """Shows a figure with as many decimals as its interval gives meaning to."""

    def __init__(self, figure: Figure, interval: Interval | None) -> None:
        self._interval, self._unit = interval, "%" * figure.is_share
        width = interval[1] - interval[0] if interval else 0
        self._decimals = (
            1 if figure.is_share else max(0, 1 - math.floor(math.log10(width))) if width else None
        )

    def number(self, value: float | None, sign: str = "") -> str:
        if value is None:
            return "-"
        if self._decimals is None:
            return (sign if value > 0 else "") + plain(value)
        return f"{value:{sign if value else ''}z.{self._decimals}f}{self._unit}"

    def range(self, sign: str = "") -> str:
        return " to ".join(self.number(end, sign) for end in self._interval) if self._interval else "-"


def plain(value: float) -> str:
    return f"{value:z.3g}" if abs(value) < 1 else f"{value:.2f}".rstrip("0").rstrip(".")
