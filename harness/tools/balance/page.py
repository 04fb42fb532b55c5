"""The figures as one HTML file, which has no script and asks for no other file."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path
from string import Template

from harness.report.words import counted
from harness.tools.balance.figures import Estimate
from harness.tools.balance.tables import Section, Table, plain

_MOST_BARS = 30
_WIDTH, _HEIGHT = 300, 110  # of the plot


def page(summary: str, sections: Sequence[Section]) -> str:
    template = Template(Path(__file__).with_name("page.html").read_text(encoding="utf-8"))
    return template.substitute(summary=escape(summary), sections="\n".join(map(_section, sections)))


def _section(section: Section) -> str:
    tables = "\n".join(map(_table, section.tables))
    return f"<section><h2>{escape(section.title)}</h2>{_notes(section.notes)}\n{tables}</section>"


def _notes(notes: Sequence[str]) -> str:
    return "".join(f'<p class="note">{escape(note)}</p>' for note in notes)


def _table(table: Table) -> str:
    headings, *rows = table.rows
    head = "".join(f'<th scope="col">{escape(cell)}</th>' for cell in headings)
    body = "".join(_row(*row) for row in rows)
    return (
        f'<article><div class="wide"><table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>'
        f'{_notes(table.notes)}<div class="charts">{"".join(_charts(table))}</div></article>'
    )


def _row(label: str, *cells: str) -> str:
    data = "".join(f"<td>{escape(cell)}</td>" for cell in cells)
    return f'<tr><th scope="row">{escape(label)}</th>{data}</tr>'


class _Bins:
    """One scale for all the charts of a figure, so that they can be compared by eye."""

    def __init__(self, values: Sequence[float]) -> None:
        low, high = min(values), max(values)
        self.whole = all(value.is_integer() for value in values)
        least = max((high - low) / _MOST_BARS, 1 if self.whole else 0) or 1
        power = 10.0 ** math.floor(math.log10(least))
        self.width = next(step * power for step in (1, 2, 5, 10) if step * power >= least)
        self.start = math.floor(low / self.width) * self.width
        self.count = self.index(high) + 1

    def index(self, value: float) -> int:
        return math.floor(round((value - self.start) / self.width, 9))

    def name(self, index: int) -> str:
        low = self.start + index * self.width
        high = low + self.width - self.whole
        return plain(low) if high == low else f"{plain(low)} to {'under ' * (not self.whole)}{plain(high)}"

    def x(self, value: float) -> float:
        """A whole number stands in the middle of the room that it has."""
        return min(max((value + self.whole / 2 - self.start) / self.width / self.count, 0), 1) * _WIDTH


def _charts(table: Table) -> Iterator[str]:
    drawn = [(label, estimate) for label, estimate in table.estimates if estimate.values]
    if not drawn:
        return
    if drawn[0][1].figure.is_share:
        yield from (_chart(label, estimate, _share(estimate), 34) for label, estimate in drawn)
        return
    bins = _Bins([value for _, estimate in drawn for value in estimate.values])
    counts = [Counter(map(bins.index, estimate.values)) for _, estimate in drawn]
    tallest = max(max(each.values()) / each.total() for each in counts)
    for (label, estimate), each in zip(drawn, counts, strict=True):
        yield _chart(label, estimate, _histogram(estimate, bins, each, tallest), _HEIGHT + 30)


def _chart(label: str, estimate: Estimate, parts: Iterator[str], height: int) -> str:
    name = escape(" of ".join(filter(None, [estimate.figure.name, label])))
    return (
        f"<figure><figcaption>{escape(label)}</figcaption>"
        f'<svg role="img" aria-label="{name}" viewBox="-20 0 {_WIDTH + 40} {height}">{"".join(parts)}</svg>'
        "</figure>"
    )


def _histogram(estimate: Estimate, bins: _Bins, counts: Counter[int], tallest: float) -> Iterator[str]:
    room = _WIDTH / bins.count
    for index, count in sorted(counts.items()):
        share = count / counts.total()
        height = max(1.5, (_HEIGHT - 4) * share / tallest)  # One run in thousands must still show.
        yield (
            f'<rect class="bar" x="{index * room + 0.5:.1f}" y="{_HEIGHT - height:.1f}" '
            f'width="{room - 1:.1f}" height="{height:.1f}">'
            f"<title>{bins.name(index)}: {counted(count, 'run')}, {share:.1%}</title></rect>"
        )
    yield f'<path class="axis" d="M0 {_HEIGHT}H{_WIDTH}"/>'
    for index in range(0, bins.count, math.ceil(bins.count / 7)):
        value = bins.start + index * bins.width
        yield f'<text x="{bins.x(value):.1f}" y="{_HEIGHT + 26}">{plain(value)}</text>'
    yield _mean([bins.x(value) for value in _marks(estimate)], _HEIGHT + 8)


def _share(estimate: Estimate) -> Iterator[str]:
    places = [value * _WIDTH / 100 for value in _marks(estimate)]
    yield f'<rect class="track" y="2" width="{_WIDTH}" height="14"/>'
    yield f'<rect class="share" y="2" width="{places[0]:.1f}" height="14"/>'
    yield from (f'<text x="{each * _WIDTH // 100}" y="31">{each}%</text>' for each in (0, 50, 100))
    yield _mean(places, 9)


def _marks(estimate: Estimate) -> list[float]:
    assert estimate.mean is not None
    return [estimate.mean, *(estimate.interval or ())]


def _mean(places: Sequence[float], y: int) -> str:
    mean, *ends = places
    line = f'<path class="interval" d="M{ends[0]:.1f} {y}H{ends[1]:.1f}"/>' if ends else ""
    return f'{line}<circle class="mean" cx="{mean:.1f}" cy="{y}" r="3"/>'
