"""A run's folder: one folder for each scenario, and the reports made from them."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

from harness.errors import CouldNotTell, describe_error
from harness.report import retention
from harness.report.entries import TIMELINE, Entry, entries_of
from harness.report.junit import junit
from harness.report.page import page
from harness.report.timeline_json import load, to_json
from harness.report.transcript import server_log, transcript
from harness.report.words import printable
from harness.textfiles import write_atomically
from harness.timeline import Timeline

_RUNS = Path(".harness", "runs")
_LONGEST_SLUG = 60


class RunFolder:
    def __init__(self, path: Path) -> None:
        """Join an existing run, from any process."""
        if not path.is_dir():
            raise CouldNotTell(f"There is no run folder {path}.")
        self.path = path
        self._slugs_taken: Counter[str] = Counter()

    @classmethod
    def create(cls, project: Path) -> Self:
        """Start a run, point `latest` at it and remove the oldest runs."""
        runs = project / _RUNS
        with _writing(runs):
            runs.mkdir(parents=True, exist_ok=True)
            path = _new_run(runs)
            retention.claim(path)
            _point_latest_at(path)
        retention.prune(runs)
        return cls(path)

    @classmethod
    def latest(cls, project: Path) -> Self | None:
        """The run that started last, if there is one."""
        runs = retention.our_runs(project / _RUNS)
        return cls(runs[-1]) if runs else None

    def reserve(self, name: str) -> Path:
        """A new folder for the scenario `name`, for a message that must name it before `add`."""
        slug = re.sub(r"[\W_]+", "-", name.lower()).strip("-")[:_LONGEST_SLUG].rstrip("-") or "scenario"
        with _writing(self.path):
            while True:
                self._slugs_taken[slug] += 1
                number = self._slugs_taken[slug]
                folder = self.path / (slug if number == 1 else f"{slug}-{number}")
                with suppress(FileExistsError):  # mkdir is what keeps two processes apart
                    folder.mkdir()
                    return folder

    def add(self, timeline: Timeline, folder: Path | None = None) -> Path:
        """Store one scenario, in a reserved folder or a new one, and return that folder."""
        folder = folder or self.reserve(timeline.name)
        retried = (folder / TIMELINE).exists()
        _write(folder / TIMELINE, [to_json(timeline)])
        if timeline.verdict != "passed" or timeline.known_bug:
            _write(folder / retention.TRANSCRIPT, [transcript(timeline)])
            _write(folder / retention.SERVER_LOG, [server_log(timeline)])
        elif retried:
            for name in (retention.TRANSCRIPT, retention.SERVER_LOG):
                (folder / name).unlink(missing_ok=True)
        return folder

    def through_latest(self, path: Path) -> Path:
        """A path in this run, by way of `latest` if that leads here."""
        latest = self.path.with_name("latest")
        return latest / path.relative_to(self.path) if latest.resolve() == self.path.resolve() else path

    def entries(self) -> list[Entry]:
        """Each scenario's name, place, outcome and time, in feature-file order."""
        return entries_of(self.path)

    def timelines(self) -> Iterator[Timeline]:
        """In feature-file order, one in memory at a time."""
        return (load(entry.path) for entry in self.entries())

    def finish(self) -> None:
        """Write junit.xml and report.html."""
        try:
            entries = self.entries()
            _write(self.path / retention.JUNIT, [junit(entries)])
            _write(self.path / retention.REPORT, page(self.path.resolve().name, entries))
        finally:
            retention.release(self.path)


def run_problem(message: str) -> Timeline:
    """Stands in the reports for what went wrong with no scenario to blame, so that they are not green."""
    return Timeline("The run", "The run as a whole", verdict="could not tell", message=printable(message))


def record_refusal(project: Path, error: BaseException) -> None:
    """Otherwise `latest` would show an older run, which may have passed, in place of one that never began."""
    with suppress(CouldNotTell, OSError):  # The refusal itself matters more.
        if RunFolder.latest(project):
            folder = RunFolder.create(project)
            folder.add(run_problem(describe_error(error)))
            folder.finish()


def _new_run(runs: Path) -> Path:
    while True:
        # In UTC, so that names sort by age through a change of the clocks.
        path = runs / datetime.now(UTC).strftime("%Y-%m-%d_%H-%M-%S.%f")
        with suppress(FileExistsError):
            path.mkdir()
            return path


def _point_latest_at(run: Path) -> None:
    latest = run.with_name("latest")
    if latest.is_symlink() or not latest.exists():
        link = run.with_name(f".latest-{os.getpid()}")
        with suppress(OSError):  # Some shared folders allow no links
            link.symlink_to(run.name, target_is_directory=True)
            link.replace(latest)
            return
        link.unlink(missing_ok=True)
    latest.with_suffix(".txt").write_text(f"{run.name}\n", encoding="utf-8")


def _write(path: Path, pieces: Iterable[str]) -> None:
    # A sync would cost more than a scenario.
    write_atomically(path, (piece.encode() for piece in pieces), sync=False)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CouldNotTell(f"Cannot write {path}: {error.strerror}.") from None
