"""Fills in one feature file's expected values with what the game did.

The first run finds the values. The second runs the file with those values in it, which shows both that
they repeat and that they read back as they were written.
"""

import difflib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from harness.engine.wanted import UNRECORDED
from harness.errors import CouldNotTell
from harness.gherkin.grammar import QUOTES
from harness.gherkin.scenarios import KNOWN_BUG, Scenario
from harness.report.words import one_line, printable
from harness.running.jobs import Execute
from harness.running.suite import Suite
from harness.textfiles import decode_file, write_atomically
from harness.timeline import Timeline, Verdict
from harness.tools.record.notes import notes_for
from harness.tools.record.places import lines_of
from harness.tools.record.source import Place, Source
from harness.tools.record.trial import Sighting, Trial, run_trials


@dataclass(frozen=True)
class Refusal:
    line: int
    text: str
    verdict: Verdict = "could not tell"


@dataclass
class Recorded:
    file: str
    diff: str = ""
    recorded: int = 0
    problems: list[Refusal] = field(default_factory=list)


def record(suite: Suite, recordings: Sequence["Recording"], execute: Execute) -> Iterator[Recorded]:
    """The files go through each run together, so that workers have all their scenarios to share."""
    for plan in (Recording.first_run, Recording.wider_run, Recording.second_run):
        run_trials(suite, [plan(recording) for recording in recordings], execute)
    return (recording.finish() for recording in recordings)


class Recording:
    def __init__(self, suite: Suite, scenarios: Sequence[Scenario], *, update: bool, annotate: bool) -> None:
        """`scenarios` are all of one file."""
        self._suite, self._update, self._annotate = suite, update, annotate
        self._path = Path(scenarios[0].file)
        self._file = decode_file(self._path)
        self._source = Source(self._file.text)
        self._chosen = {scenario.line for scenario in scenarios}
        self._outcome = Recorded(scenarios[0].path)
        self._first = Trial(suite, self._outcome.file, self._source)
        self._wrong: dict[Place, list[Sighting]] = {}
        self._values: dict[Place, str] = {}
        self._second: Trial | None = None
        if not self._chosen <= self._first.scenarios.keys():
            raise self._changed()

    def first_run(self) -> tuple[Trial, Collection[int]]:
        return self._first, self._chosen

    def wider_run(self) -> tuple[Trial, Collection[int]]:
        """The first again, if a value to be changed is shared with scenarios that were not chosen."""
        wrong = [place for place in self._mismatches() if isinstance(place, Place)]
        sharers = {line for place in wrong if self._may_change(place) for line in self._sharers(place)}
        return self._first, () if sharers <= self._chosen else sharers | self._chosen

    def second_run(self) -> tuple[Trial, Collection[int]]:
        self._wrong = self._wrong_places()
        self._values = {
            place: value
            for place, found in self._wrong.items()
            if (value := self._value(place, found)) is not None
        }
        if not (self._values or self._annotate):
            return self._first, ()
        self._second = Trial(self._suite, self._outcome.file, self._source.with_values(self._values))
        return self._second, self._first.timelines

    def finish(self) -> Recorded:
        if second := self._second:
            self._report_failures(second, "With its new values it did not pass a second run")
            values = {
                place: value
                for place, value in self._values.items()
                if self._repeats(place, self._wrong[place], second)
            }
            notes = self._notes(second) if self._annotate else {}
            self._write(self._source.with_values(values).with_notes(notes))
            self._outcome.recorded = len(values)
        self._outcome.problems.sort(key=lambda problem: problem.line)
        return self._outcome

    def _wrong_places(self) -> dict[Place, list[Sighting]]:
        """The places of the chosen scenarios that do not hold what was found."""
        self._report_failures(self._first, "It does not pass for another reason")
        sightings = {}
        for place, found in self._mismatches().items():
            if isinstance(place, Place):
                sightings[place] = found
            elif self._trusted(found):
                self._refuse(
                    place, "No one value in this step stands for what it expects. Write it yourself."
                )
        return sightings

    def _mismatches(self) -> dict[Place | int, list[Sighting]]:
        first = self._first
        return {
            place: found
            for place, found in first.sightings().items()
            if any(sighting.scenario in self._chosen for sighting in found)
            and any((seen := sighting.seen_in(first.timelines)) and not seen.passed for sighting in found)
        }

    def _value(self, place: Place, found: list[Sighting]) -> str | None:
        """What to write there, or None, after saying why not where that is news."""
        old, trusted = self._source.at(place), self._trusted(found)
        if old == UNRECORDED and all(self._is_known_bug(sighting.scenario) for sighting in found):
            self._refuse(
                place.line,
                f"This is tagged @{KNOWN_BUG}, so the game's value may be the bug's. Write it yourself.",
            )
        seen = [seen for sighting in trusted if (seen := sighting.seen_in(self._first.timelines))]
        if all(each.passed for each in seen):
            return None
        actuals = list(dict.fromkeys(each.actual for each in seen))
        if not self._may_change(place):
            actual = next(each.actual for each in seen if not each.passed)
            self._refuse(
                place.line, f'The game gave "{actual}", not "{old}". --update rewrites it.', "failed"
            )
        elif obstacle := self._obstacle(place, trusted, actuals):
            self._refuse(place.line, obstacle)
        else:
            return actuals[0]
        return None

    def _obstacle(self, place: Place, trusted: list[Sighting], actuals: list[str]) -> str | None:
        if silent := self._sharers(place) - {sighting.scenario for sighting in trusted}:
            return f"The scenario on line {min(silent)} shares this value, and gave none."
        if len(actuals) > 1:
            listed = " and ".join(f'"{actual}"' for actual in actuals)
            return f"This value is shared, and the game gave {listed}. Give each use a value of its own."
        if self._first.uses(trusted[0].scenario, place) > len(trusted):
            return (
                "This cell also feeds something that is not an expected value. Give each a column of its own."
            )
        value = actuals[0]
        if (
            value != one_line(value)
            or value != self._encodable(value)
            or any(mark in value for mark in QUOTES)
        ):
            return f'The game gave "{value}", which a step in this file ({self._file.encoding}) cannot hold.'
        return None

    def _repeats(self, place: Place, found: list[Sighting], second: Trial) -> bool:
        for sighting in self._trusted(found):
            if not _passed(second.timelines[sighting.scenario]):
                return False
            before, after = sighting.seen_in(self._first.timelines), sighting.seen_in(second.timelines)
            assert before is not None
            if after and after.actual != before.actual:
                self._refuse(
                    place.line, f'The game gave "{before.actual}", then "{after.actual}" on a second run.'
                )
                return False
            if not (after and after.passed):
                self._refuse(
                    place.line, f'The game gave "{before.actual}", and the step does not pass with it here.'
                )
                return False
        return True

    def _notes(self, second: Trial) -> dict[int, list[str]]:
        notes: dict[int, list[str]] = {}
        for line in self._chosen:
            runs = [self._first.timelines[line], second.timelines[line]]
            if self._is_known_bug(line) or not all(map(_passed, runs)):
                continue
            before, after = (notes_for(self._first.scenarios[line], timeline) for timeline in runs)
            if before == after:
                notes |= {number: [*map(self._encodable, texts)] for number, texts in before.items()}
            else:
                self._refuse(line, "The causes differed between two runs, so it was not annotated.")
        return notes

    def _write(self, new: Source) -> None:
        if new.text == self._source.text:
            return
        if decode_file(self._path) != self._file:
            raise self._changed()
        write_atomically(self._path, self._file.encode(new.text))
        name, lines = self._outcome.file, [source.text.splitlines() for source in (self._source, new)]
        self._outcome.diff = printable(
            "\n".join(difflib.unified_diff(lines[0], lines[1], name, name, n=1, lineterm=""))
        )

    def _report_failures(self, trial: Trial, reason: str) -> None:
        for line, timeline in trial.timelines.items():
            told = trial is not self._first and not _passed(self._first.timelines[line])
            if not _passed(timeline) and not self._is_known_bug(line) and not told:
                text = f"{reason}, so nothing in it was recorded.\n\n{timeline.message}\n"
                self._outcome.problems.append(Refusal(line, text, timeline.verdict))

    def _trusted(self, found: list[Sighting]) -> list[Sighting]:
        timelines = self._first.timelines
        return [
            each
            for each in found
            if _passed(timelines[each.scenario]) and not self._is_known_bug(each.scenario)
        ]

    def _sharers(self, place: Place) -> set[int]:
        scenarios = self._first.scenarios
        return {
            line
            for line in scenarios
            if place.line in lines_of(scenarios[line]) and not self._is_known_bug(line)
        }

    def _is_known_bug(self, line: int) -> bool:
        return KNOWN_BUG in self._first.scenarios[line].tags

    def _may_change(self, place: Place) -> bool:
        return self._update or self._source.at(place) == UNRECORDED

    def _encodable(self, text: str) -> str:
        return text.encode(self._file.encoding, "replace").decode(self._file.encoding)

    def _refuse(self, line: int, text: str, verdict: Verdict = "could not tell") -> None:
        self._outcome.problems.append(Refusal(line, f"Not recorded. {one_line(text)}", verdict))

    def _changed(self) -> CouldNotTell:
        return CouldNotTell(
            f"{self._outcome.file} changed while its scenarios ran, so it was left as it is. Record again."
        )


def _passed(timeline: Timeline) -> bool:
    return timeline.verdict == "passed"
