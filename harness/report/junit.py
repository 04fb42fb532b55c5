"""JUnit XML, written as a stream: a suite for each feature file, a case for each scenario."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from harness.report.entries import Entry
from harness.report.timeline_json import load_summary
from harness.report.words import printable

_ELEMENTS = {"failed": "failure", "could not tell": "error", "known bug": "skipped"}
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"})


def junit(entries: Sequence[Entry]) -> Iterator[str]:
    yield f'<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="mud-harness"{_totals(entries)}>\n'
    for file, group in groupby(entries, key=lambda entry: entry.file):
        suite = list(group)
        yield f"  <testsuite{_attributes(name=suite[0].feature or file, file=file)}{_totals(suite)}>\n"
        yield from map(_case, suite)
        yield "  </testsuite>\n"
    yield "</testsuites>\n"


def _totals(entries: Sequence[Entry]) -> str:
    counts = Counter(entry.outcome for entry in entries)
    return _attributes(
        tests=len(entries),
        failures=counts["failed"],
        errors=counts["could not tell"],
        skipped=counts["known bug"],
        time=f"{sum(entry.seconds for entry in entries):.3f}",
    )


def _case(entry: Entry) -> str:
    opening = "    <testcase" + _attributes(
        classname=entry.feature or entry.file,
        name=entry.name,
        file=entry.file,
        line=entry.line,
        time=f"{entry.seconds:.3f}",
    )
    if entry.outcome == "passed":
        return f"{opening}/>\n"
    summary = load_summary(entry.path)
    body = summary.message
    if summary.rerun not in body:
        body += f"\n\nRerun:  {summary.rerun}"
    element = _ELEMENTS[entry.outcome]
    headline = f"Known bug: {entry.headline}" if entry.outcome == "known bug" else entry.headline
    detail = f"<{element}{_attributes(message=headline)}>{_escaped(body)}</{element}>"
    return f"{opening}>\n      {detail}\n    </testcase>\n"


def _attributes(**values: object) -> str:
    return "".join(f' {name}="{_escaped(str(value))}"' for name, value in values.items())


def _escaped(text: str) -> str:
    # XML 1.0 has no way to write most control characters, so they are spelled out.
    return printable(text).translate(_ENTITIES)
