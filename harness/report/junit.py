"""JUnit XML: a suite for each feature file, a case for each scenario."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from harness.report.entries import Entry
from harness.report.timeline_json import load_summary
from harness.report.words import printable

_ELEMENTS = {"failed": "failure", "could not tell": "error", "known bug": "skipped"}


def junit(entries: Sequence[Entry]) -> str:
    root = Element("testsuites", {"name": "mud-harness"} | _totals(entries))
    for file, group in groupby(_named_apart(entries), key=lambda entry: entry.file):
        members = list(group)
        suite = SubElement(
            root, "testsuite", {"name": members[0].feature or file, "file": file} | _totals(members)
        )
        suite.extend(map(_case, members))
    indent(root)
    # XML 1.0 has no way to write most control characters, so they are spelled out.
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{printable(tostring(root, "unicode"))}\n'


def _named_apart(entries: Sequence[Entry]) -> Iterator[Entry]:
    """GitLab keeps one case of each class and name, so a pass could hide its namesake's failure."""
    written = {(entry.feature or entry.file, entry.name) for entry in entries}
    numbers: Counter[tuple[str, str]] = Counter()
    for entry in entries:
        feature, name = key = entry.feature or entry.file, entry.name
        numbers[key] += 1
        while numbers[key] > 1 and (feature, name := f"{entry.name} ({numbers[key]})") in written:
            numbers[key] += 1
        yield replace(entry, name=name)


def _totals(entries: Sequence[Entry]) -> dict[str, str]:
    counts = Counter(entry.outcome for entry in entries)
    return {
        "tests": str(len(entries)),
        "failures": str(counts["failed"]),
        "errors": str(counts["could not tell"]),
        "skipped": str(counts["known bug"]),
        "time": f"{sum(entry.seconds for entry in entries):.3f}",
    }


def _case(entry: Entry) -> Element:
    case = Element("testcase", classname=entry.feature or entry.file, name=entry.name, file=entry.file)
    case.attrib |= {"line": str(entry.line), "time": f"{entry.seconds:.3f}"}
    if entry.outcome != "passed":
        summary = load_summary(entry.path)
        headline = f"Known bug: {entry.headline}" if entry.outcome == "known bug" else entry.headline
        rerun = "" if summary.rerun in summary.message else f"\n\nRerun:  {summary.rerun}"
        SubElement(case, _ELEMENTS[entry.outcome], message=headline).text = summary.message + rerun
    return case
