"""Joins the run folders of a suite's shards into one."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

from harness.coverage.stored import STORED, RunCoverage
from harness.errors import CouldNotTell
from harness.report import retention
from harness.report.entries import entries_of
from harness.report.runs import RunFolder
from harness.report.timeline_json import load
from harness.running.shards import Shard
from harness.timeline import Timeline

_Found = list[tuple[Path, Shard]]


def whole_set(places: Sequence[Path]) -> dict[Path, Shard]:
    """The shards in these places by run folder, if they make up exactly one whole run."""
    found = [(run, Shard.load(run)) for place in places for run in _runs_in(place)]
    _require_one_suite(found)
    _require_each_once(found)
    for run, shard in found:
        _require_complete(run, shard)
    return dict(found)


def new_folder(project: Path, runs: Iterable[Path]) -> RunFolder:
    """A new run prunes the oldest, which could be one of the shards."""
    with ExitStack() as claims:
        for run in map(Path.resolve, runs):
            if run in retention.our_runs(run.parent) and run.is_relative_to(project.resolve()):
                retention.claim(run)
                claims.callback(retention.release, run)
        return RunFolder.create(project)


def timelines_of(runs: Iterable[Path]) -> Iterator[Timeline]:
    entries = [entry for run in runs for entry in entries_of(run)]
    return (load(entry.path) for entry in sorted(entries, key=lambda entry: (entry.file, entry.line)))


def coverage_of(runs: Collection[Path]) -> RunCoverage | None:
    """None if no shard measured it."""
    if not any((run / STORED).exists() for run in runs):
        return None
    whole = RunCoverage()
    for run in filter(entries_of, runs):
        if not (run / STORED).exists():
            raise CouldNotTell(
                f"{run} has no coverage, and other shards have. Run all with --coverage, or none."
            )
        part = RunCoverage.load(run)
        if changed := whole.differing_source(part):
            raise CouldNotTell(
                f"{run} measured another version of {changed}. Run every shard on the same commit."
            )
        whole.join(part)
    return whole


def _runs_in(place: Path) -> list[Path]:
    if not place.is_dir():
        raise CouldNotTell(f"There is no folder {place}.")
    runs = sorted(file.parent for file in place.rglob(retention.SHARD))
    if not runs:
        raise CouldNotTell(f"{place} holds no shard. Shards come from `mud-harness run --shard K/N`.")
    return runs


def _require_one_suite(found: _Found) -> None:
    first_run, first = found[0]
    for run, shard in found[1:]:
        pair = f"{first_run} and {run}"
        if shard.count != first.count:
            raise CouldNotTell(f"{pair} are of different splits: shards {first} and {shard}.")
        for name in sorted(first.settings | shard.settings):
            one, other = first.settings.get(name, "not set"), shard.settings.get(name, "not set")
            if one != other:
                raise CouldNotTell(f"{pair} ran with different settings: {name} is {one} and {other}.")
        for part, digest in first.digests.items():
            if shard.digests.get(part) != digest:
                raise CouldNotTell(
                    f"{pair} are shards of different suites: their {part} differ. "
                    "Run every shard on the same commit, with the same paths, tags and settings."
                )


def _require_each_once(found: _Found) -> None:
    runs: dict[int, Path] = {}
    for run, shard in found:
        if shard.number in runs:
            raise CouldNotTell(
                f"Shard {shard} is there twice: {runs[shard.number]} and {run}. Give only one."
            )
        runs[shard.number] = run
    count = found[0][1].count
    if missing := [f"{number}/{count}" for number in range(1, count + 1) if number not in runs]:
        which = f"Shard {missing[0]} is" if len(missing) == 1 else f"Shards {', '.join(missing)} are"
        raise CouldNotTell(f"{which} missing. Give the run folders of all {count}.")


def _require_complete(run: Path, shard: Shard) -> None:
    if not shard.finished:
        raise CouldNotTell(f"Shard {shard} did not finish ({run}). Run it again.")
    if (run / STORED).exists() and (coverage := RunCoverage.load(run)).problems:
        raise CouldNotTell(f"Shard {shard} ({run}) cannot be merged. {coverage.describe_problems()}")
    stored = [entry.location for entry in entries_of(run)]
    expected = set(shard.locations) - set(shard.skipped)
    if lacking := expected - set(stored):
        raise CouldNotTell(f"Shard {shard} ({run}) has no result for {min(lacking)}. Copy the whole folder.")
    if len(stored) != len(expected):
        raise CouldNotTell(f"Shard {shard} ({run}) holds results of another run. Give each its own folder.")
