"""The HTML report. Timelines go in packed, and the page unpacks and draws only the one that is open."""

import json
import zlib
from base64 import b64encode
from collections.abc import Iterator, Sequence
from pathlib import Path

from harness.coverage.stored import STORED, RunCoverage
from harness.report.entries import Entry
from harness.report.words import ABBREVIATIONS

_ASSETS = Path(__file__).with_name("assets")
_STYLES = ("page.css", "scenario.css")
_SCRIPTS = (
    "dom.js",
    "terminal.js",
    "history.js",
    "chart.js",
    "player.js",
    "scenario.js",
    "coverage.js",
    "list.js",
)


def page(run_name: str, entries: Sequence[Entry]) -> Iterator[str]:
    template = _asset("page.html").replace("/* styles */", "".join(map(_asset, _STYLES)))
    top, bottom = template.replace("/* scripts */", "".join(map(_asset, _SCRIPTS))).split("<!-- data -->")
    yield top
    yield _data("run", {"name": run_name, "abbreviations": sorted(ABBREVIATIONS)})
    if entries and (entries[0].run / STORED).exists():
        yield _data("coverage", _coverage(RunCoverage.load(entries[0].run)))
    for entry in entries:
        summary = {
            "id": entry.folder,
            "name": entry.name,
            "feature": entry.feature,
            "location": entry.location,
            "tags": entry.tags,
            "outcome": entry.outcome,
            "headline": entry.headline,
            "seconds": entry.seconds,
        }
        packed = b64encode(zlib.compress(entry.path.read_bytes(), level=1)).decode()
        yield f'{_data("summary", summary)}<script type="text/plain">{packed}</script>\n'
    yield bottom


def _coverage(coverage: RunCoverage) -> object:
    files = [
        {
            "path": path,
            "ran": source.ran.bit_count(),
            "lines": source.code.bit_count(),
            "functions": len(source.functions),
            "neverCalled": [(function.line, function.name) for function in source.never_called()],
        }
        for path, source in sorted(coverage.files.items())
    ]
    return {"headline": coverage.headline(), "problems": coverage.describe_problems(), "files": files}


def _asset(name: str) -> str:
    return (_ASSETS / name).read_text(encoding="utf-8")


def _data(kind: str, value: object) -> str:
    # With no "<" left in it, no text can end the element.
    text = json.dumps(value).replace("<", "\\u003c")
    return f'<script type="application/json" data-{kind}>{text}</script>'
