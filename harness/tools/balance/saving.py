"""Writes the report, and the runs as CSV."""

import csv
import io
import os
from collections.abc import Sequence
from pathlib import Path

from harness.errors import CouldNotTell
from harness.report.words import one_line
from harness.textfiles import write_atomically
from harness.tools.balance.figures import Series
from harness.tools.balance.page import page
from harness.tools.balance.tables import Section
from harness.values import Value

_FOLDER = Path(".harness", "balance")
_OWN_COLUMNS = ("scenario", "location", "side", "seed", "verdict", "message")


class Files:
    def __init__(self, project: Path, report: Path | None, runs: Path | None) -> None:
        """Made before the runs, so that a wrong path does not waste them."""
        self._report, self._runs = (
            report or project / _FOLDER / "report.html",
            runs or project / _FOLDER / "runs.csv",
        )
        if self._report.resolve() == self._runs.resolve():
            raise CouldNotTell(f"The report and the CSV cannot both be {self._report}.")
        if not (report and runs):
            (project / _FOLDER).mkdir(parents=True, exist_ok=True)
        for path, suffix in ((self._report, ".html"), (self._runs, ".csv")):
            if path.exists() and not path.is_file():
                raise CouldNotTell(f"Cannot write {path}: it is not a plain file.")
            if not path.parent.is_dir():
                raise CouldNotTell(f"Cannot write {path}: there is no folder {path.parent}.")
            if path.exists() and path.suffix.lower() != suffix:  # It may be meant as a scenario to run.
                raise CouldNotTell(
                    f"{path} does not end in {suffix}, so it is not replaced. "
                    "Name the file to write after --report or --csv."
                )

    def write(self, summary: str, sections: Sequence[Section], every: Sequence[Series]) -> str:
        """Returns where they are."""
        write_atomically(self._runs, _as_csv(every).encode())
        write_atomically(self._report, page(summary, sections).encode())
        return f"Report: {os.path.relpath(self._report)}\nRuns:   {os.path.relpath(self._runs)}"


def _as_csv(every: Sequence[Series]) -> str:
    measures = list(dict.fromkeys(measure for series in every for measure in series.measures))
    has_sides = any(series.side for series in every)
    text = io.StringIO()
    writer = csv.writer(text)
    headings = [f"{{{measure}}}" if measure in _OWN_COLUMNS else measure for measure in measures]
    writer.writerow(["scenario", "location", *["side"] * has_sides, "seed", "verdict", *headings, "message"])
    for series in every:
        which = [series.scenario.name, series.scenario.location, *[series.side] * has_sides]
        for sample in series.samples:
            values = [sample.gave(measure).value for measure in measures]
            gaps = (sample.gave(measure).why_none for measure in series.measures)
            message = sample.reason or next(filter(None, gaps), "")
            writer.writerow(map(_cell, [*which, sample.seed, sample.verdict, *values, message]))
    return text.getvalue()


def _cell(value: Value | None) -> Value | None:
    """A spreadsheet would take some of what a game prints for a formula."""
    if not isinstance(value, str):
        return value
    return "'" * value.startswith(("=", "+", "-", "@")) + one_line(value)
